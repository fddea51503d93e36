// The fence, and the rooms and players behind it. Every save and crossing runs this, so it is
// prepared SQL, written for each database.
import { FORMAT, type RoomWrite } from '../crossing/records.ts';
import type { Prepare } from './database.ts';
import { playerRow } from './tables.ts';

/** `repeated` is a write that had landed before. */
export type Verdict = 'applied' | 'repeated' | 'fenced';

/** A room's row as a write found it. */
export interface Found {
  key: string;
  epoch: number;
  seq: number;
}

const COLUMNS = [
  'id',
  'name',
  'room',
  'session',
  'visit',
  'format',
  'whereabouts',
  'data',
] as const;
const CHANGES = COLUMNS.slice(1).map((column) => `${column} = excluded.${column}`);
const upsertPlayers = (rows: string) =>
  `insert into players (${COLUMNS.join()}) ${rows} on conflict (id) do update set ${CHANGES.join()}`;

const FIND_ROOM = 'select epoch, seq from rooms where key = ?';
const UPDATE_ROOM = `
  update rooms set seq = seq + 1, is_full = ?4, node = iif(?5, null, node),
    format = iif(?6 is null, format, ${FORMAT}), data = coalesce(?6, data)
  where key = ?1 and epoch = ?2 and seq = ?3`;
const UPSERT_PLAYER = upsertPlayers(`values (${COLUMNS.map(() => '?').join()})`);

/** Call inside a transaction, which on SQLite locks the whole file. */
export function fenceInSqlite(prepare: Prepare, write: RoomWrite): Verdict {
  if (prepare(UPDATE_ROOM).run(roomValues(write)).changes === 0) {
    return verdictOf(write, prepare(FIND_ROOM).get([write.key]) as Found | undefined);
  }
  for (const row of write.players.map(playerRow)) {
    prepare(UPSERT_PLAYER).run(COLUMNS.map((column) => row[column]));
  }
  return 'applied';
}

/**
 * One statement for many rooms, and so one round trip. It locks their rows in key order before it
 * compares them, and returns them as it found them.
 */
export const FENCE_IN_POSTGRES = `
  with found as materialized (
    select key, epoch, seq from rooms where key = any($1) order by key for update
  ), passed as (
    update rooms set seq = w.seq + 1, is_full = w.is_full,
      node = case when w.release = 1 then null else rooms.node end,
      format = case when w.data is null then rooms.format else ${FORMAT} end,
      data = coalesce(w.data, rooms.data)
    from unnest($1::text[], $2::bigint[], $3::bigint[], $4::int[], $5::int[], $6::text[])
      with ordinality as w (key, epoch, seq, is_full, release, data, number)
      join found using (key, epoch, seq)
    where rooms.key = w.key and rooms.key = any($1)
    returning w.number
  ), saved as (${upsertPlayers(`
    select ${COLUMNS.join()}
    from unnest($7::int[], $8::text[], $9::text[], $10::text[], $11::int[], $12::int[], $13::int[],
      $14::text[], $15::text[]) as p (number, ${COLUMNS.join()})
    where number in (select number from passed)`)}
  )
  select * from found`;

/** The parameters of that statement: one array for each column. */
export function postgresValues(writes: RoomWrite[]): unknown[][] {
  const rooms = writes.map(roomValues);
  const players = writes.flatMap((write) => write.players.map(playerRow));
  return [
    ...(rooms[0] ?? []).map((_, column) => rooms.map((values) => values[column])),
    writes.flatMap((write, i) => write.players.map(() => i + 1)),
    ...COLUMNS.map((column) => players.map((row) => row[column])),
  ];
}

export function verdictOf({ epoch, seq }: RoomWrite, found: Found | undefined): Verdict {
  if (found?.epoch !== epoch) return 'fenced';
  if (found.seq === seq) return 'applied';
  return found.seq === seq + 1 ? 'repeated' : 'fenced';
}

function roomValues({ key, epoch, seq, full, release, data }: RoomWrite): unknown[] {
  return [key, epoch, seq, Number(full), Number(release), data ? JSON.stringify(data) : null];
}
