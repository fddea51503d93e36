import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  type Dialect,
  Kysely,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  sql,
} from 'kysely';
import Libsql from 'libsql';
import AsyncLibsql from 'libsql/promise';
import { InputError } from '#shared/errors';
import type { Database, Prepare } from './database.ts';
import type { Tables } from './tables.ts';

/** How long a write waits for another program, such as a backup, to let go of the file. */
const BUSY_MS = 1000;
/** Prepared statements kept. Batches of different sizes are different statements. */
const CACHED_STATEMENTS = 256;

/** With `owner`, no second node can open the file until this process ends, however it ends. */
export function openSqlite(path: string, owner: boolean): Database {
  if (!owner && !existsSync(path)) throw new InputError('there is no such file');
  mkdirSync(dirname(path), { recursive: true });
  const lock = owner ? takeLock(`${path}.lock`) : undefined;
  try {
    const file = new Libsql(path);
    file.exec(`pragma busy_timeout = ${BUSY_MS}`);
    file.exec('pragma journal_mode = wal');
    file.exec('pragma synchronous = full');
    const prepare = statementsOf(file);
    const db = new Kysely<Tables>({ dialect: dialectFor(file, prepare) });
    return {
      kind: 'sqlite',
      prepare,
      db,
      heartbeat: db,
      now: sql`cast((julianday('now') - 2440587.5) * 86400000 as integer)`,
      async close() {
        await db.destroy();
        release(lock);
      },
    };
  } catch (error) {
    release(lock);
    throw error;
  }
}

/** On a file of its own, so that backups and audits can still read the database. */
function takeLock(path: string): Libsql.Database {
  const lock = new Libsql(path);
  try {
    lock.exec('pragma journal_mode = off; begin exclusive');
    return lock;
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new InputError('another Waygate process is using it');
  }
}

function release(lock: Libsql.Database | undefined): void {
  lock?.exec('commit');
  lock?.close();
}

function statementsOf(file: Libsql.Database): Prepare {
  const statements = new Map<string, Libsql.Statement>();
  return (text) => {
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    const statement = statements.get(text) ?? file.prepare(text);
    statements.set(text, statement);
    return statement;
  };
}

function dialectFor(file: Libsql.Database, prepare: Prepare): Dialect {
  const database = { close: () => file.close(), prepare } as SqliteDatabase;

  // After a prepared statement has met SQLITE_BUSY, libsql reports later writes as done and drops
  // them. So the lock is taken by `exec`, and every write of the store is in a transaction.
  class Driver extends SqliteDriver {
    override async beginTransaction() {
      file.exec('begin immediate');
    }
    override async commitTransaction() {
      // On libsql's own thread, so that no tick waits for the disk. Both classes wrap one handle.
      await AsyncLibsql.prototype.exec.call(file, 'commit');
    }
    override async rollbackTransaction() {
      if (file.inTransaction) file.exec('rollback');
    }
  }
  // Kysely takes SQLite for unable to migrate in a transaction. It is able.
  class Adapter extends SqliteAdapter {
    override get supportsTransactionalDdl() {
      return true;
    }
  }
  const stock = new SqliteDialect({ database });
  return {
    createDriver: () => new Driver({ database }),
    createAdapter: () => new Adapter(),
    createQueryCompiler: () => stock.createQueryCompiler(),
    createIntrospector: (db) => stock.createIntrospector(db),
  };
}
