import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '#shared/errors';
import { packageRoot } from '#server/package-paths';

const START_MS = 60_000;
const STOP_MS = 20_000;
/** Of the node's output, kept to explain a failed start. */
const KEPT_CHARACTERS = 4096;

export interface OwnNode {
  url: string;
  database: string;
  /** Ends the node and removes its database. */
  stop(): Promise<void>;
}

/** `waygate serve` in a process of its own, on loopback and a database that is thrown away. */
export async function startOwnNode(world: string | undefined, flags: string[]): Promise<OwnNode> {
  const folder = mkdtempSync(join(tmpdir(), 'waygate-load-'));
  const database = join(folder, 'load.db');
  // The operator's settings are for their real nodes, and may name their real database.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('WAYGATE_')),
  );
  const own = ['--port', '0', '--database', database, '--log-level', 'warn'];
  const args = ['serve', ...own, ...flags, ...(world === undefined ? [] : ['--', world])];
  const child = fork(join(packageRoot, 'bin/waygate.js'), args, {
    env,
    silent: true,
    execArgv: [],
  });
  const closed = once(child, 'close');
  const stop = async () => {
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
    child.kill('SIGTERM');
    await closed;
    clearTimeout(timer);
    rmSync(folder, { recursive: true, force: true });
  };

  let output = '';
  const keep = (data: Buffer) => {
    output = (output + data.toString()).slice(-KEPT_CHARACTERS);
  };
  child.stderr?.on('data', keep);
  const timer = setTimeout(() => child.kill('SIGKILL'), START_MS);
  const url = await new Promise<string | undefined>((resolve) => {
    child.stdout?.on('data', (data: Buffer) => {
      keep(data);
      const found = /running at (\S+)\n/.exec(output);
      if (found) resolve(found[1]);
    });
    void closed.then(() => resolve(undefined));
  });
  clearTimeout(timer);
  if (url === undefined) {
    await stop();
    throw new InputError(output.trim().replace(/^waygate: /, '') || 'the node did not start');
  }
  child.stderr?.off('data', keep).pipe(process.stderr);
  return { url, database, stop };
}
