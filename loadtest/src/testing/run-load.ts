import { existsSync, readdirSync, readFileSync, chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runWaygate, tempFolder } from '#server/testing/nodes';

/** Runs `waygate load`, and sees that it leaves nothing behind. */
export function runLoad(flags: string, files: Record<string, string> = {}) {
  const [cwd, temp] = [tempFolder(), tempFolder()];
  // PostgreSQL runs as another user than root.
  chmodSync(temp, 0o755);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { WAYGATE_DATABASE: join(cwd, 'real.db'), TMPDIR: temp };
  const reports = ['--json', 'out.json', '--html', 'out.html'];
  // On a busy machine, a tick can be kept waiting for longer than a hook may run.
  const limits = flags.includes('--url') ? [] : ['--limits', 'hookMs=60000'];
  const run = runWaygate(['load', ...reports, ...limits, ...flags.split(' ')], { cwd, env });
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '');
  // Nodes and workers hold its standard error, so `exited` also waits for every one of them.
  const done = run.exited.then((result) => {
    expect([existsSync(env.WAYGATE_DATABASE), readdirSync(temp)]).toEqual([false, []]);
    return { ...result, report: JSON.parse(read('out.json') || '{}'), html: read('out.html') };
  });
  return { ...run, done };
}

export const SOUND = { passed: true, duplicated: 0, lost: 0, stranded: 0, rosters: 0, coins: 0 };
