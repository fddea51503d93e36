// The fence, and the rooms and players behind it. Every save and crossing runs this, so it is
// prepared SQL, written for each database.
import { FORMAT, type RoomWrite } from '../ports/records.ts';
import type { Prepare } from './database.ts';
import { entitiesInPostgres, writeEntitiesInSqlite } from './fence-entities.ts';
import { mailInPostgres, mailIsIntact, type Postmark, writeMailInSqlite } from './fence-mail.ts';
import { PLAYER_COLUMNS, playerRow } from './tables.ts';

/** `repeated` is a write that had landed before. */
export type Verdict = 'applied' | 'repeated' | 'fenced';

/** A room's row as a write found it. */
export interface Found {
  key: string;
  node: string | null;
  epoch: number;
  seq: number;
  /** Whether a write to it was applied. */
  passed?: boolean;
}

const COLUMNS = [...PLAYER_COLUMNS, 'whereabouts'] as const;
const upsertPlayers = (rows: string, changed: readonly string[]) => `
  insert into players (${COLUMNS.join()}) ${rows}
  on conflict (id) do update set ${changed.map((column) => `${column} = excluded.${column}`).join()}`;
const upsertData = (table: string, key: string, rows: string) =>
  `insert into ${table} (${key}, data) ${rows} on conflict (${key}) do update set data = excluded.data`;
/** The value of `rooms.moves`, for a write that gives this one. */
const movesAfter = (given: string) => `nullif(coalesce(${given}, rooms.moves), '[]')`;

const FIND_ROOM = 'select node, epoch, seq from rooms where key = ?';
const FIND_LOADED = 'select 1 from players where id = ? and room = ? and crossing is ?';
const UPDATE_ROOM = `
  update rooms set seq = seq + 1, format = iif(?5, ${FORMAT}, format), moves = ${movesAfter('?6')}
  where key = ?1 and node = ?2 and epoch = ?3 and seq = ?4`;
const UPSERT_PLAYER = upsertPlayers(`values (${COLUMNS.map(() => '?').join()})`, COLUMNS.slice(2));
const UPSERT_ROOM_DATA = upsertData('room_data', 'key', 'values (?, ?)');
const UPSERT_PLAYER_DATA = upsertData('player_data', 'id', 'values (?, ?)');
// Apart, since SQLite writes an index again whenever its column is set, even to the same value.
const SET_FULL = 'update rooms set is_full = ?2 where key = ?1 and is_full != ?2';
const SET_NAME = 'update players set name = ?2 where id = ?1 and name != ?2';
const RELEASE = 'update rooms set node = null where key = ?';

/** Call inside a transaction, which on SQLite locks the whole file. */
export function fenceInSqlite(prepare: Prepare, write: RoomWrite, postmark: Postmark): Verdict {
  const intact = write.loaded.every(({ id, crossing = null }) =>
    prepare(FIND_LOADED).get([id, write.key, crossing]),
  );
  const { key, node, epoch, seq, data } = write;
  const values = [key, node, epoch, seq, Number(data !== undefined), jsonOf(write.moves)];
  if (!intact || !mailIsIntact(prepare, write) || prepare(UPDATE_ROOM).run(values).changes === 0) {
    return verdictOf(write, prepare(FIND_ROOM).get([key]) as Found | undefined);
  }
  prepare(SET_FULL).run([key, Number(write.full)]);
  if (write.release) prepare(RELEASE).run([key]);
  if (data) prepare(UPSERT_ROOM_DATA).run([key, jsonOf(data)]);
  for (const player of write.players) {
    const row = playerRow(player);
    prepare(UPSERT_PLAYER).run(COLUMNS.map((column) => row[column]));
    prepare(SET_NAME).run([row.id, row.name]);
    if (player.data) prepare(UPSERT_PLAYER_DATA).run([row.id, jsonOf(player.data)]);
  }
  writeMailInSqlite(prepare, write, postmark);
  writeEntitiesInSqlite(prepare, write);
  return 'applied';
}

/** How many `postgresValues` gives. Those of the mail follow, and then the entities'. */
const PARAMETERS = 21;

/**
 * One statement for many rooms, and so one round trip. It locks their rows in key order before it
 * compares them, and returns them as it found them. It sets its own timeout, having no `begin`.
 * Without a postmark it leaves out all that concerns mail and entities.
 */
export function fenceInPostgres(lockMs: number, postmark?: Postmark): string {
  if (!postmark) return fenceText(lockMs);
  const { goneBack, writes, next } = mailInPostgres(PARAMETERS + 1, postmark);
  return fenceText(lockMs, { goneBack, writes: writes + entitiesInPostgres(next) });
}

const fenceText = (lockMs: number, mail = { goneBack: '', writes: '' }) => `
  with found as materialized (
    select key, node, epoch, seq from rooms
    where key = any($1) and (select set_config('lock_timeout', '${lockMs}', true)) is not null
    order by key for update
  ), gone_back as (
    select number from unnest($9::int[], $10::text[], $11::text[]) as l (number, id, crossing)
    where (
      select p.room = ($1::text[])[number] and p.crossing is not distinct from l.crossing
      from players p where p.id = l.id
    ) is not true ${mail.goneBack}
  ), passed as (
    update rooms set seq = w.seq + 1, is_full = w.is_full,
      node = case when w.release = 1 then null else rooms.node end,
      format = case when w.data is null then rooms.format else ${FORMAT} end,
      moves = ${movesAfter('w.moves')}
    from unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::int[], $6::int[],
        $7::text[], $8::text[])
      with ordinality as w (key, node, epoch, seq, is_full, release, data, moves, number)
      join found using (key, node, epoch, seq)
    where rooms.key = w.key and rooms.key = any($1) and number not in (select * from gone_back)
    returning w.key, w.data, number
  ), changed as (
    select * from unnest($12::int[], $13::text[], $14::text[], $15::text[], $16::text[], $17::int[],
      $18::int[], $19::int[], $20::text[], $21::text[]) as p (number, ${COLUMNS.join()}, data)
    where number in (select number from passed)
  ),
  a as (${upsertData('room_data', 'key', 'select key, data from passed where data is not null')}),
  b as (${upsertPlayers(`select ${COLUMNS.join()} from changed`, COLUMNS.slice(1))}),
  c as (${upsertData('player_data', 'id', 'select id, data from changed where data is not null')})
  ${mail.writes}
  select *, key in (select key from passed) as passed from found`;

/** The parameters of that statement: one array for each column. */
export function postgresValues(writes: RoomWrite[]): unknown[][] {
  const rooms = writes.map(roomValues);
  const loaded = writes.flatMap((write) => write.loaded);
  const players = writes.flatMap((write) => write.players.map(playerRow));
  const numbers = (list: 'loaded' | 'players') =>
    writes.flatMap((write, i) => write[list].map(() => i + 1));
  return [
    ...(rooms[0] ?? []).map((_, column) => rooms.map((values) => values[column])),
    numbers('loaded'),
    loaded.map(({ id }) => id),
    loaded.map(({ crossing }) => crossing ?? null),
    numbers('players'),
    ...COLUMNS.map((column) => players.map((row) => row[column])),
    writes.flatMap((write) => write.players.map(({ data }) => jsonOf(data))),
  ];
}

export function verdictOf(write: RoomWrite, found: Found | undefined): Verdict {
  const { node, epoch, seq, release } = write;
  if (found?.epoch !== epoch) return 'fenced';
  if (found.seq === seq) return found.passed && found.node === node ? 'applied' : 'fenced';
  return found.seq === seq + 1 && found.node === (release ? null : node) ? 'repeated' : 'fenced';
}

function roomValues({ key, node, epoch, seq, full, release, data, moves }: RoomWrite): unknown[] {
  return [key, node, epoch, seq, Number(full), Number(release), jsonOf(data), jsonOf(moves)];
}

function jsonOf(value: object | undefined): string | null {
  return value ? JSON.stringify(value) : null;
}
