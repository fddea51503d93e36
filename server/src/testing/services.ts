// Real PostgreSQL, Redis and Caddy for tests: on loopback, in temporary folders.
import { type ChildProcess, execFile, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { packageRoot } from '../package-paths.ts';
import { cleanUp, tempFolder } from './nodes.ts';

type Program = 'POSTGRES' | 'REDIS' | 'CADDY' | 'CHROMIUM' | 'PROMTOOL' | 'COMPOSE';

const NOBODY = 65_534;
/** Below the ports that the system hands out, so none is taken while its server restarts. */
const PORTS = { first: 20_000, count: 12_000 };
const givenPorts = new Set<number>();

/** `npm test` finds the programs, and says which it could not. */
export function pathOf(program: Program): string {
  return process.env[`WAYGATE_TEST_${program}`] ?? '';
}

/** A `describe` that is skipped without these programs. */
export function describeWith(programs: Program[], name: string, body: () => void): void {
  (programs.every(pathOf) ? describe : describe.skip)(name, body);
}

export async function freePort(): Promise<number> {
  for (;;) {
    const port = PORTS.first + Math.floor(Math.random() * PORTS.count);
    if (givenPorts.has(port)) continue;
    givenPorts.add(port);
    const server = createServer().listen(port, '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => {}))) continue;
    await once(server.close(), 'close');
    return port;
  }
}

/** A server that can be stopped and started again. It is up once it has printed `ready`. */
function service(
  path: string,
  args: string[],
  { ready, signal, ...options }: SpawnOptions & { ready: RegExp; signal: NodeJS.Signals },
) {
  let running: { child: ChildProcess; closed: Promise<unknown> } | undefined;
  async function stop(how = signal) {
    const { child, closed } = running ?? {};
    running = undefined;
    child?.kill(how);
    await closed;
  }
  async function start() {
    if (running) return;
    const child = spawn(path, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const closed = once(child, 'close');
    running = { child, closed };
    let output = '';
    await new Promise<void>((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (data) => {
          output = output.slice(-10_000) + data;
          if (ready.test(output)) resolve();
        });
      }
      closed.then(() => reject(new Error(`${path} ended: ${output}`)), reject);
    });
  }
  cleanUp(() => stop());
  return { start, stop };
}

/** `initdb`, `pg_dump` and the like, of the same version as the server. */
export function postgresTool(name: string): string {
  return join(dirname(realpathSync(pathOf('POSTGRES'))), name);
}

/** `stop()` is a fast shutdown; `stop('SIGQUIT')` is a crash, with recovery at the next start. */
export async function startPostgres() {
  const folder = tempFolder();
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const init = ['-D', folder, '-U', 'waygate', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'];
  await promisify(execFile)(postgresTool('initdb'), init, options);
  const port = await freePort();
  // Without fsync a commit still outlives the server, though not the machine.
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
  const server = service(pathOf('POSTGRES'), args, {
    ...options,
    ready: /ready to accept connections/,
    signal: 'SIGINT',
  });
  await server.start();
  const urlOf = (database: string) => `postgres://waygate@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    ...server,
    url: urlOf('postgres'),
    /** The URL of a new, empty database. */
    async newDatabase() {
      const name = `test${++databases}`;
      const client = new pg.Client(urlOf('postgres'));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
  };
}

/** It keeps nothing on disk, so it starts again empty. */
export async function startRedis() {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--appendonly', 'no'];
  const server = service(pathOf('REDIS'), args, {
    cwd: tempFolder(),
    ready: /Ready to accept connections/,
    signal: 'SIGKILL',
  });
  await server.start();
  return { ...server, url: `redis://127.0.0.1:${port}` };
}

/**
 * The committed Caddyfile, in front of up to three nodes, which need not be up yet. Start each with
 * `--public-url URL/n1 --trust-proxy 1`. Caddy takes up to a second to notice that one has come up.
 */
export async function startCaddy(nodePorts: (number | string)[]) {
  const folder = tempFolder();
  const port = await freePort();
  const env = {
    HOME: folder,
    XDG_CONFIG_HOME: folder,
    XDG_DATA_HOME: folder,
    SITE_ADDRESS: `:${port}`,
    SITE_BIND: '127.0.0.1',
    // With fewer than three nodes, the other prefixes lead to the first.
    ...Object.fromEntries(
      [0, 1, 2].map((i) => [`NODE_${i + 1}`, `127.0.0.1:${nodePorts[i] ?? nodePorts[0]}`]),
    ),
  };
  const args = ['run', '--config', join(packageRoot, 'deploy/Caddyfile'), '--adapter', 'caddyfile'];
  const server = service(pathOf('CADDY'), args, {
    env,
    cwd: folder,
    ready: /serving initial configuration/,
    signal: 'SIGKILL',
  });
  await server.start();
  return { ...server, url: `http://127.0.0.1:${port}` };
}
