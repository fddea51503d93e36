import { CompiledQuery, type Kysely, sql } from 'kysely';
import type { Limits } from '#shared/limits';
import { merge } from '#shared/shapes';
import type { EntityRows } from '../ports/entities.ts';
import type { Failed } from '../ports/mail.ts';
import type { ClusterView, Store } from '../ports/ports.ts';
import {
  FORMAT,
  type Letter,
  type Mailbox,
  type NodeRecord,
  type PlayerRecord,
  type RoomKey,
  type RoomRecord,
  type RoomWrite,
  type SavedData,
  type Stamp,
} from '../ports/records.ts';
import type { Database } from './database.ts';
import { GroupCommit } from './group-commit.ts';
import { forwardMail, playerFor } from './sql-accounts.ts';
import { roomsOwnedBy, unlessErased } from './sql-erasures.ts';
import {
  addLetter,
  claimMail,
  failMail,
  holdMail,
  readGlobal,
  readMail,
  releaseMail,
  resendKinds,
  surveyMail,
} from './sql-mail.ts';
import { addMaps, readMaps } from './sql-maps.ts';
import { markSeen, partySize, readParties } from './sql-parties.ts';
import { isInhabited, lifeOf, reapRooms } from './sql-private-rooms.ts';
import { movesIn, placed, playerRow, type Tables } from './tables.ts';
import { takeRoom } from './take-room.ts';
import { hasExtras, writeRooms } from './write-rooms.ts';

const READ_PLAYER = `
  select id, name, room, crossing, session, visit, players.format, whereabouts, data, moves,
    (select accounts.id from accounts where player = players.id) as account
  from players join player_data using (id) left join rooms on key = room where id = $1`;

/** The store, on SQLite and PostgreSQL alike. */
export class SqlStore implements Store {
  readonly #database: Database;
  readonly #db: Kysely<Tables>;
  readonly #commits: GroupCommit;
  /** On PostgreSQL these take several round trips, for which no crossing should wait. */
  readonly #slowCommits: GroupCommit;
  readonly #retryMs: number;

  constructor(database: Database, limits: Limits) {
    this.#database = database;
    this.#db = database.db;
    this.#retryMs = limits.mailRetryMs;
    const postmark = { now: database.now.compile(database.db).sql, retryMs: this.#retryMs };
    const commits = () =>
      new GroupCommit((writes) => writeRooms(database, writes, postmark), limits.batchRooms);
    this.#commits = commits();
    this.#slowCommits = database.kind === 'postgres' ? commits() : this.#commits;
  }

  async addPlayer(record: PlayerRecord): Promise<void> {
    const data = { id: record.id, data: JSON.stringify(record.data) };
    const player = this.#db.insertInto('players').values(playerRow(record));
    const itsData = this.#db.insertInto('player_data').values(data);
    await this.#database.batch([
      player.onConflict((conflict) => conflict.doNothing()).compile(),
      itsData.onConflict((conflict) => conflict.doNothing()).compile(),
      ...unlessErased(this.#database, record.id),
    ]);
  }

  async readPlayer(id: string): Promise<PlayerRecord | undefined> {
    const database = this.#database;
    const found = (
      database.kind === 'postgres'
        ? await database.pool.query('player', READ_PLAYER, [id])
        : (await this.#db.executeQuery(CompiledQuery.raw(READ_PLAYER.replace('$1', '?'), [id])))
            .rows
    )[0] as
      | (Tables['players'] & { data: string; moves: string | null; account: string | null })
      | undefined;
    if (!found) return undefined;
    const { data, moves, account, ...row } = found;
    return merge(placed(row, movesIn(moves)), {
      ...(account !== null && { account }),
      data: JSON.parse(data) as SavedData,
    });
  }

  async readEntities(key: RoomKey): Promise<EntityRows> {
    const query = this.#db.selectFrom('entities').select(['id', 'record']).where('room', '=', key);
    return (await query.orderBy('id').execute()).map(({ id, record }) => [id, record]);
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

  takeRoom(
    key: RoomKey,
    node: string,
    evictBy: number,
    above = 0,
  ): Promise<RoomRecord | undefined> {
    return takeRoom(this.#database, { key, node, evictBy, above });
  }

  write(write: RoomWrite): Promise<'landed' | 'fenced'> {
    return (hasExtras(write) ? this.#slowCommits : this.#commits).write(write);
  }

  async nextCopies(scene: string, after: number, count: number): Promise<number[]> {
    const copies = (full: number) =>
      this.#db
        .selectFrom('rooms')
        .select('copy')
        .where('scene', '=', scene)
        .where('is_full', '=', full)
        .where('copy', '>', after);
    const [open, [lastFull]] = await Promise.all([
      copies(0).orderBy('copy').limit(count).execute(),
      copies(1).orderBy('copy', 'desc').limit(1).execute(),
    ]);
    // Copies are opened in order, so those after the last are new.
    const last = Math.max(after, lastFull?.copy ?? 0, open.at(-1)?.copy ?? 0);
    return Array.from({ length: count }, (_, i) => open[i]?.copy ?? last + i - open.length + 1);
  }

  async renew(node: NodeRecord, leaseMs: number): Promise<ClusterView> {
    const { db, heartbeat, kind, now } = this.#database;
    const lease = { lease_until: sql<number>`${now} + ${leaseMs}`, format: FORMAT };
    const row = { ...node, closed: Number(node.closed), ...lease };
    // As one text: a driver takes several times as long to hand over a row for each room.
    const fences =
      kind === 'postgres'
        ? sql`json_build_array(array_agg(key), array_agg(epoch), array_agg(seq))::text`
        : sql`json_array(json_group_array(key), json_group_array(epoch), json_group_array(seq))`;
    const queries = [
      db
        .insertInto('nodes')
        .values(row)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
        .returning('lease_until'),
      db
        .selectFrom('nodes')
        .select(['id', 'address', 'protocol', 'world', 'players', 'rooms', 'closed'])
        .select(sql<number>`lease_until - ${now}`.as('leaseLeftMs'))
        .where('lease_until', '>', now)
        .orderBy('id'),
      db.selectFrom('closed_gates').selectAll(),
      db.selectFrom('rooms').select(fences.as('fences')).where('node', '=', node.id),
    ];
    const [[own], nodes, closedGates, [rooms]] = (await heartbeat(
      queries.map((query) => query.compile()),
    )) as [[Tables['nodes']], ClusterView['nodes'], Tables['closed_gates'][], [{ fences: string }]];
    const [keys, epochs, seqs] = JSON.parse(rooms.fences) as [string[] | null, number[], number[]];
    return {
      now: own.lease_until - leaseMs,
      held: (keys ?? []).map((key, i) => ({
        key,
        epoch: epochs[i] as number,
        seq: seqs[i] as number,
      })),
      nodes: nodes.map((other) => ({ ...other, closed: Boolean(other.closed) })),
      closedGates,
    };
  }

  async retire(node: string): Promise<void> {
    await this.#db
      .transaction()
      .execute((trx) => trx.deleteFrom('nodes').where('id', '=', node).execute());
  }

  roomsOwnedBy(player: string) {
    return roomsOwnedBy(this.#database, player);
  }

  playerFor(id: string) {
    return playerFor(this.#database, id);
  }

  forwardMail(id: string) {
    return forwardMail(this.#database, id);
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

  lifeOf(key: RoomKey) {
    return lifeOf(this.#database, key);
  }

  readMaps(keys: RoomKey[]) {
    return readMaps(this.#database, keys);
  }

  addMaps(maps: [RoomKey, string][], unusedMs: number) {
    return addMaps(this.#database, maps, unusedMs);
  }

  reapRooms(limit: number) {
    return reapRooms(this.#database, limit);
  }

  readMail(mailbox: Mailbox, limit: number) {
    return readMail(this.#database, mailbox, limit);
  }

  claimMail(limit: number) {
    return claimMail(this.#database, limit, this.#retryMs);
  }

  failMail(failures: Failed[]) {
    return failMail(this.#database, failures);
  }

  addLetter(letter: Letter) {
    return addLetter(this.#database, letter, this.#retryMs);
  }

  holdMail(mailbox: Mailbox, ms: number) {
    return holdMail(this.#database, mailbox, ms);
  }

  releaseMail(mailbox: Mailbox) {
    return releaseMail(this.#database, mailbox);
  }

  resendKinds(kinds: string[]) {
    return resendKinds(this.#database, kinds);
  }

  surveyMail(fullAt: number) {
    return surveyMail(this.#database, fullAt, this.#retryMs);
  }

  readGlobal(known?: Stamp) {
    return readGlobal(this.#database, known);
  }
}
