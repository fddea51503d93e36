// Backups, restores and moves between SQLite and PostgreSQL, which are all one kind of copy.
import { chmodSync, existsSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Kysely, sql } from 'kysely';
import { InputError, messageOf } from '#shared/errors';
import { DEFAULT_LIMITS } from '#shared/limits';
import { type Database, describe } from '../store/database.ts';
import { openDatabase } from '../store/open.ts';
import type { Tables } from '../store/tables.ts';

type Table = Exclude<keyof Tables, 'nodes'>;
type Row = Record<string, unknown>;
export type Counts = Record<Table, number>;

/** Each table that is copied, and its primary key. */
const KEYS: { [T in Table]: (keyof Tables[T] & string)[] } = {
  rooms: ['key'],
  players: ['id'],
  gifts: ['player', 'key'],
  closed_gates: ['scene', 'gate'],
  settings: ['name'],
  parties: ['id'],
  party_members: ['player'],
  private_rooms: ['key'],
};
const TABLES = Object.keys(KEYS) as Table[];
const ROWS_AT_ONCE = 500;
/** A node's timeouts follow from these two, and are too short for a copy's one long transaction. */
const PATIENT = { ...DEFAULT_LIMITS, leaseMs: 600_000, writeMs: 600_000 };

/** Writes one instant of a database, which may be in use, to a new SQLite file. */
export async function backUp(location: string, file: string): Promise<Counts> {
  if (file.includes('://')) throw new InputError('a backup is written to a file: give its path');
  if (existsSync(file)) throw new InputError(`${file}: it exists already`);
  let folder: string;
  try {
    // Made aside and then renamed, so that a file with this name is always whole.
    folder = mkdtempSync(join(dirname(file), '.waygate-backup-'));
  } catch (error) {
    throw new InputError(`${file}: cannot write there: ${messageOf(error)}`);
  }
  try {
    const draft = join(folder, 'backup.db');
    const counts = await withDatabase(location, 'reader', (source) =>
      withDatabase(draft, 'owner', (target) => copy(source, target)),
    );
    // It holds the secret that signs tokens.
    chmodSync(draft, 0o600);
    renameSync(draft, file);
    return counts;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Fills the database at `location` from another, wholly or not at all. Neither may be in use. */
export async function restore(from: string, location: string, replace: boolean): Promise<Counts> {
  if (sameDatabase(from, location)) throw new InputError('that is the same database twice');
  return withDatabase(from, 'reader', async (source) => {
    await assertUnused(source, from);
    return withDatabase(location, 'owner', async (target) => {
      await assertUnused(target, location);
      const anyone = await target.db.selectFrom('players').select('id').limit(1).executeTakeFirst();
      if (anyone && !replace) {
        throw new InputError(`${describe(location)} has players already; --replace deletes them`);
      }
      return copy(source, target);
    });
  });
}

function sameDatabase(a: string, b: string): boolean {
  const [first, second] = [a, b].map((at) => (existsSync(at) ? realpathSync(at) : describe(at)));
  return first === second;
}

async function withDatabase<T>(
  location: string,
  role: 'owner' | 'reader',
  use: (database: Database) => Promise<T>,
): Promise<T> {
  const database = await openDatabase(location, PATIENT, role);
  return use(database).finally(() => database.close());
}

async function assertUnused({ db, now }: Database, location: string): Promise<void> {
  const query = db.selectFrom('nodes').select('address').where('lease_until', '>', now);
  const node = await query.executeTakeFirst();
  if (node)
    throw new InputError(`stop every node first: ${node.address} is using ${describe(location)}`);
}

async function copy(source: Database, target: Database): Promise<Counts> {
  if ((await versionOf(source)) !== (await versionOf(target))) {
    throw new InputError(
      'it is from another version of Waygate; serve it once with this one first',
    );
  }
  const counts = await inSnapshot(source, (from) =>
    target.db.transaction().execute(async (to) => {
      const copied: Partial<Counts> = {};
      for (const table of TABLES) copied[table] = await copyTable(table, from, to);
      // The nodes that held rooms are no part of the copy.
      await to.updateTable('rooms').set({ node: null, is_full: 0 }).execute();
      return copied as Counts;
    }),
  );
  // Else the newest rows would be in a second file.
  if (target.kind === 'sqlite') await sql`pragma wal_checkpoint(truncate)`.execute(target.db);
  return counts;
}

async function versionOf({ db }: Database): Promise<unknown> {
  return (await sql<Row>`select max(name) as name from kysely_migration`.execute(db)).rows[0]?.name;
}

/** Not a Kysely transaction, which on SQLite would keep a running node from writing. */
function inSnapshot<T>(
  { db, kind }: Database,
  read: (db: Kysely<Tables>) => Promise<T>,
): Promise<T> {
  return db.connection().execute(async (connection) => {
    const begin =
      kind === 'sqlite' ? sql`begin` : sql`begin isolation level repeatable read read only`;
    await begin.execute(connection);
    return read(connection).finally(() => sql`rollback`.execute(connection));
  });
}

async function copyTable(table: Table, from: Kysely<Tables>, to: Kysely<Tables>): Promise<number> {
  const key = sql.join(KEYS[table].map((column) => sql.ref(column)));
  await to.deleteFrom(table).execute();
  let after = sql``;
  for (let count = 0; ; ) {
    const page = sql<Row>`select * from ${sql.table(table)} ${after} order by ${key} limit ${ROWS_AT_ONCE}`;
    const { rows } = await page.execute(from);
    const last = rows.at(-1);
    if (!last) return count;
    await to.insertInto(table).values(rows).execute();
    count += rows.length;
    after = sql`where (${key}) > (${sql.join(KEYS[table].map((column) => last[column]))})`;
  }
}
