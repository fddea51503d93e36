// PostgreSQL and Redis from this machine's programs: on loopback, and thrown away afterwards.
import { execFile } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { InputError } from '#shared/errors';
import { LOAD_LIMITS } from '../limits.ts';
import { freePort, type Service, service } from './service.ts';

export interface OwnService extends Service {
  url: string;
  /** Stops it, and removes its files. */
  close(): Promise<void>;
}

export interface OwnPostgres extends OwnService {
  /** The URL of a new, empty database. */
  newDatabase(): Promise<string>;
}

const NOBODY = 65_534;
/** Debian keeps PostgreSQL's server programs off PATH. */
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

function findProgram(names: string[], flag: string): string {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
  ];
  const path = names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!path) throw new InputError(`${names[0]} is not on PATH: install it, or give ${flag} URL`);
  return path;
}

/**
 * `stop()` is a fast shutdown; `stop('SIGQUIT')` is a crash, with recovery at the next start.
 * Without `fsync` a commit still outlives the server, though not the machine.
 */
export async function startPostgres({
  program = findProgram(['postgres'], '--database'),
  fsync = true,
} = {}): Promise<OwnPostgres> {
  const folder = mkdtempSync(join(tmpdir(), 'waygate-postgres-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const options = { ...user, cwd: folder };
  const port = await freePort();
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-N', '200'];
  const server = service(program, fsync ? args : [...args, '-F'], {
    ...options,
    ready: /ready to accept connections/,
    signal: 'SIGINT',
  });
  const close = async () => {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    if (user) chownSync(folder, user.uid, user.gid);
    const init = ['-D', folder, '-U', 'waygate', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'];
    const initdb = join(dirname(realpathSync(program)), 'initdb');
    await promisify(execFile)(initdb, init, { ...options, timeout: LOAD_LIMITS.startMs });
    await server.start();
  } catch (error) {
    await close();
    throw error;
  }
  const urlOf = (database: string) => `postgres://waygate@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return Object.assign(server, {
    url: urlOf('postgres'),
    close,
    async newDatabase() {
      const name = `test${++databases}`;
      const client = new pg.Client(urlOf('postgres'));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
  });
}

/** It keeps nothing on disk, so it starts again empty. */
export async function startRedis({
  program = findProgram(['redis-server', 'valkey-server'], '--redis'),
} = {}): Promise<OwnService> {
  const folder = mkdtempSync(join(tmpdir(), 'waygate-redis-'));
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--appendonly', 'no'];
  const server = service(program, args, {
    cwd: folder,
    ready: /Ready to accept connections/,
    signal: 'SIGKILL',
  });
  const close = async () => {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  };
  await server.start().catch((error: unknown) => close().then(() => Promise.reject(error)));
  return Object.assign(server, { url: `redis://127.0.0.1:${port}`, close });
}
