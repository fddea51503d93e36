import type { Socket } from 'node:net';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import type { Limits } from '#shared/limits';
import type { Database } from './database.ts';
import type { Tables } from './tables.ts';

/** A stalled node's transaction must end well within its lease, or it blocks its own takeover. */
const IDLE_SHARE_OF_LEASE = 1 / 2;
const LOCK_SHARE_OF_LEASE = 2 / 3;

export function openPostgres(url: string, limits: Limits): Database {
  const connect = (max: number) => {
    const pool = new pg.Pool({
      connectionString: url,
      max,
      application_name: 'waygate',
      keepAlive: true,
      connectionTimeoutMillis: limits.writeMs,
      idle_in_transaction_session_timeout: Math.round(limits.leaseMs * IDLE_SHARE_OF_LEASE),
      lock_timeout: Math.round(limits.leaseMs * LOCK_SHARE_OF_LEASE),
      types: { getTypeParser: parserFor as typeof pg.types.getTypeParser },
    });
    // A lost connection fails the query that uses it, and is reported there.
    pool.on('error', () => {});
    pool.on('connect', (client) => client.on('error', () => {}));
    dropSilentConnections(pool, limits.writeMs);
    return { pool, db: new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }) };
  };
  const { pool, db } = connect(limits.databaseConnections);
  const heartbeat = connect(1).db;
  return {
    kind: 'postgres',
    pool,
    db,
    heartbeat,
    now: sql`(extract(epoch from clock_timestamp()) * 1000)::bigint`,
    async close() {
      await Promise.all([db.destroy(), heartbeat.destroy()]);
    },
  };
}

/** Our bigints are times and counts, all of which a number holds exactly. */
function parserFor(type: number): (text: string) => unknown {
  return type === (pg.types.builtins.INT8 as number) ? Number : pg.types.getTypeParser(type);
}

/**
 * Cuts a connection that is in use and has been silent for `ms`. pg's own `query_timeout` would
 * hand it back to the pool with its transaction still open.
 */
function dropSilentConnections(pool: pg.Pool, ms: number): void {
  const socketOf = (client: pg.PoolClient) =>
    (client as unknown as { connection: { stream: Socket } }).connection.stream;
  pool.on('connect', (client) => {
    const socket = socketOf(client);
    socket.on('timeout', () => socket.destroy(new Error(`no answer within ${ms} ms`)));
  });
  pool.on('acquire', (client) => socketOf(client).setTimeout(ms));
  pool.on('release', (_error, client) => socketOf(client).setTimeout(0));
}
