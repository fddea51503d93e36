import { type Kysely, type SelectQueryBuilder, sql, type Transaction } from 'kysely';
import type { Limits } from '#shared/limits';
import type { ClusterView, Store } from '../crossing/ports.ts';
import {
  copyOf,
  FORMAT,
  type NodeRecord,
  ownerOf,
  type PlayerRecord,
  type RoomKey,
  type RoomRecord,
  type RoomWrite,
  sceneOf,
} from '../crossing/records.ts';
import type { Database } from './database.ts';
import { GroupCommit } from './group-commit.ts';
import { changeParties, markSeen, partySize, readParties } from './sql-parties.ts';
import { isInhabited, keepPrivateRoom, reapRooms, takePrivateRoom } from './sql-private-rooms.ts';
import { playerRecord, playerRow, roomRecord, type Tables } from './tables.ts';

/** Rows in one statement, well under either database's limit on parameters. */
const ROWS_PER_STATEMENT = 1000;

/** The store, on SQLite and PostgreSQL alike. */
export class SqlStore implements Store {
  readonly #database: Database;
  readonly #db: Kysely<Tables>;
  readonly #commits: GroupCommit;

  constructor(database: Database, limits: Limits) {
    this.#database = database;
    this.#db = database.db;
    this.#commits = new GroupCommit(
      (writes) => this.#db.transaction().execute((trx) => this.#writeAll(trx, writes)),
      limits.batchRooms,
    );
  }

  async addPlayer(record: PlayerRecord): Promise<void> {
    await this.#db.transaction().execute((trx) =>
      trx
        .insertInto('players')
        .values(playerRow(record))
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }

  async readPlayer(id: string): Promise<PlayerRecord | undefined> {
    const query = this.#db.selectFrom('players').selectAll().where('id', '=', id);
    const row = await query.executeTakeFirst();
    return row && playerRecord(row);
  }

  async hasGift(player: string, key: string): Promise<boolean> {
    const query = this.#db.selectFrom('gifts').select('key').where('player', '=', player);
    return (await query.where('key', '=', key).executeTakeFirst()) !== undefined;
  }

  async findHolder(key: RoomKey): Promise<string | undefined> {
    const row = await this.#db
      .selectFrom('rooms')
      .innerJoin('nodes', 'nodes.id', 'rooms.node')
      .select('nodes.id')
      .where('rooms.key', '=', key)
      .where('nodes.lease_until', '>', this.#database.now)
      .executeTakeFirst();
    return row?.id;
  }

  takeRoom(key: RoomKey, node: string, evict: boolean): Promise<RoomRecord | undefined> {
    return this.#db.transaction().execute(async (trx) => {
      const fresh = { key, scene: sceneOf(key), copy: copyOf(key), epoch: 0, seq: 0, is_full: 0 };
      await trx
        .insertInto('rooms')
        .values({ ...fresh, format: FORMAT })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      const query = trx.selectFrom('rooms').selectAll().where('key', '=', key);
      const row = await this.#locking(query).executeTakeFirst();
      // A private copy that was deleted in this very moment. The caller tries again.
      if (!row) return undefined;
      if (row.node !== null && row.node !== node) {
        if (!evict || (await this.#isAlive(trx, row.node))) return undefined;
      }
      const taken = { node, epoch: row.epoch + 1, is_full: 0 };
      await trx.updateTable('rooms').set(taken).where('key', '=', key).execute();
      const record = roomRecord({ ...row, ...taken });
      return ownerOf(key) ? takePrivateRoom(trx, this.#database, record) : record;
    });
  }

  write(write: RoomWrite): Promise<'landed' | 'fenced'> {
    return this.#commits.write(write);
  }

  async nextCopy(scene: string, after: number): Promise<number> {
    const copies = (full: number) =>
      this.#db
        .selectFrom('rooms')
        .where('scene', '=', scene)
        .where('is_full', '=', full)
        .where('copy', '>', after);
    // Copies are opened in order, so with none to spare the one after the last is new.
    const { open, last } = await this.#db
      .selectNoFrom([
        copies(0).select(sql<number | null>`min(copy)`.as('copy')).as('open'),
        copies(1).select(sql<number | null>`max(copy)`.as('copy')).as('last'),
      ])
      .executeTakeFirstOrThrow();
    return open ?? (last ?? after) + 1;
  }

  async renew(node: NodeRecord, leaseMs: number): Promise<ClusterView> {
    const { heartbeat, now } = this.#database;
    const row = {
      ...node,
      closed: Number(node.closed),
      lease_until: sql<number>`${now} + ${leaseMs}`,
    };
    return heartbeat.transaction().execute(async (trx) => {
      await trx
        .insertInto('nodes')
        .values(row)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
        .execute();
      const nodes = await trx
        .selectFrom('nodes')
        .select(['id', 'address', 'protocol', 'world', 'players', 'rooms', 'closed'])
        .select(sql<number>`lease_until - ${now}`.as('leaseLeftMs'))
        .where('lease_until', '>', now)
        .orderBy('id')
        .execute();
      const closedGates = await trx.selectFrom('closed_gates').selectAll().execute();
      return {
        nodes: nodes.map((other) => ({ ...other, closed: other.closed === 1 })),
        closedGates,
      };
    });
  }

  async heldRooms(node: string): Promise<Map<RoomKey, number>> {
    const query = this.#database.heartbeat.selectFrom('rooms').select(['key', 'epoch']);
    const rows = await query.where('node', '=', node).execute();
    return new Map(rows.map(({ key, epoch }) => [key, epoch]));
  }

  async retire(node: string): Promise<void> {
    await this.#db
      .transaction()
      .execute((trx) => trx.deleteFrom('nodes').where('id', '=', node).execute());
  }

  readParties(players: string[]) {
    return readParties(this.#database, players);
  }

  partySize(code: string) {
    return partySize(this.#database, code);
  }

  markSeen(players: string[]) {
    return markSeen(this.#database, players);
  }

  isInhabited(key: RoomKey) {
    return isInhabited(this.#database, key);
  }

  reapRooms(limit: number) {
    return reapRooms(this.#database, limit);
  }

  /** SQLite has no row locks, and needs none: a transaction there locks the whole file. */
  #locking<T extends keyof Tables, Row>(query: SelectQueryBuilder<Tables, T, Row>) {
    return this.#database.kind === 'postgres' ? query.forUpdate() : query;
  }

  /** Locks the node's row, so that its next renewal comes after this takeover and finds it. */
  async #isAlive(trx: Transaction<Tables>, node: string): Promise<boolean> {
    const query = trx
      .selectFrom('nodes')
      .select(sql<number>`lease_until - ${this.#database.now}`.as('left'))
      .where('id', '=', node);
    return ((await this.#locking(query).executeTakeFirst())?.left ?? 0) > 0;
  }

  /** The fence: each room's own row is locked first, in key order, and its epoch and seq compared. */
  async #writeAll(trx: Transaction<Tables>, writes: RoomWrite[]): Promise<('landed' | 'fenced')[]> {
    const keys = writes.map(({ key }) => key);
    const query = trx.selectFrom('rooms').select(['key', 'node', 'epoch', 'seq']);
    const rows = await this.#locking(query.where('key', 'in', keys).orderBy('key')).execute();
    const byKey = new Map(rows.map((row) => [row.key, row]));
    const rooms: Tables['rooms'][] = [];
    const passed: RoomWrite[] = [];
    const outcomes = writes.map((write) => {
      const { key, epoch, seq } = write;
      const row = byKey.get(key);
      if (row?.epoch !== epoch) return 'fenced';
      if (row.seq !== seq) return row.seq === seq + 1 ? 'landed' : 'fenced';
      passed.push(write);
      rooms.push({
        key,
        scene: sceneOf(key),
        copy: copyOf(key),
        node: write.release ? null : row.node,
        epoch,
        seq: seq + 1,
        is_full: Number(write.full),
        format: FORMAT,
        data: write.data ? JSON.stringify(write.data) : null,
      });
      return 'landed';
    });
    if (passed.length > 0) await this.#apply(trx, rooms, passed);
    return outcomes;
  }

  /** Upserts, since that is the one update of many rows that both databases spell alike. */
  async #apply(trx: Transaction<Tables>, rooms: Tables['rooms'][], writes: RoomWrite[]) {
    await trx
      .insertInto('rooms')
      .values(rooms)
      .onConflict((conflict) =>
        conflict.column('key').doUpdateSet({
          ...excluded('node', 'seq', 'is_full'),
          format: sql`case when excluded.data is null then rooms.format else excluded.format end`,
          data: sql`coalesce(excluded.data, rooms.data)`,
        }),
      )
      .execute();
    const columns = excluded('name', 'room', 'session', 'visit', 'format', 'whereabouts', 'data');
    for (const players of chunks(writes.flatMap((write) => write.players))) {
      await trx
        .insertInto('players')
        .values(players.map(playerRow))
        .onConflict((conflict) => conflict.column('id').doUpdateSet(columns))
        .execute();
    }
    for (const gifts of chunks(writes.flatMap((write) => write.gifts))) {
      await trx.insertInto('gifts').values(gifts).execute();
    }
    for (const { key, keepMs } of writes) {
      if (keepMs !== undefined) await keepPrivateRoom(trx, this.#database, key, keepMs);
    }
    const changes = writes.flatMap((write) => write.parties ?? []);
    if (changes.length > 0) await changeParties(trx, this.#database, changes);
  }
}

function excluded(...columns: string[]) {
  return Object.fromEntries(columns.map((column) => [column, sql.ref(`excluded.${column}`)]));
}

function* chunks<T>(rows: T[]): Iterable<T[]> {
  for (let i = 0; i < rows.length; i += ROWS_PER_STATEMENT)
    yield rows.slice(i, i + ROWS_PER_STATEMENT);
}
