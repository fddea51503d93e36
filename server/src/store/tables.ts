// The database's tables, and how records lie in them.
import { messageOf } from '#shared/errors';
import { merge } from '#shared/shapes';
import {
  afterMoves,
  type Mailbox,
  type Move,
  type PlayerRecord,
  type RoomRecord,
  type SavedData,
} from '../ports/records.ts';

/** Booleans are 0 or 1 throughout: libsql aborts the process when one is bound. */
export interface Tables {
  nodes: {
    id: string;
    address: string;
    protocol: number;
    world: string;
    players: number;
    rooms: number;
    closed: number;
    /** Milliseconds since 1970, on the database's clock. */
    lease_until: number;
    /** Of the records that it writes. */
    format: number;
  };
  rooms: {
    key: string;
    scene: string;
    copy: number;
    node: string | null;
    epoch: number;
    seq: number;
    is_full: number;
    format: number;
    /** JSON: a list of `Move`, or null for none. */
    moves: string | null;
  };
  room_data: { key: string; data: string };
  /** A room's saved entities, and its notes on them. */
  entities: { room: string; id: string; record: string };
  players: {
    id: string;
    name: string;
    room: string;
    crossing: string | null;
    session: number;
    visit: number;
    format: number;
    /** JSON: the record's other fields, such as its place and checkpoint. */
    whereabouts: string;
  };
  player_data: { id: string; data: string };
  guest_tokens: { player: string; hash: string };
  /** `id` is the one that the game's `signIn` gives. */
  accounts: { id: string; player: string };
  /** Of each id that was erased. */
  erased: { hash: string };
  /** What operators have done. `details` is JSON. */
  actions: {
    id: string;
    at: number;
    action: string;
    target: string;
    address: string;
    details: string | null;
    outcome: string;
  };
  gifts: { player: string; key: string };
  closed_gates: { scene: string; gate: string };
  settings: { name: string; value: string };
  parties: { id: string; code: string; lead: string };
  /** `seen_at` is when a node last had the member online. */
  party_members: { player: string; party: string; ordinal: number; seen_at: number };
  /** `expires_at` is set only while the room is empty and nobody holds it. */
  private_rooms: {
    key: string;
    party: string | null;
    expires_at: number | null;
    life: number | null;
  };
  /** `map` is a scene's JSON. `expires_at` is set until its room has been opened. */
  maps: { key: string; map: string; expires_at: number | null };
  letters: {
    id: string;
    sender: string;
    mailbox: Mailbox;
    kind: string;
    body: string;
    due: number;
    key: string | null;
    /** Its place among the letters with the same mailbox and `due`. */
    ordinal: number;
    sent_at: number;
    /** When any node may see to it. Null if it is set aside. */
    wake_at: number | null;
    failed_at: number | null;
    cause: string | null;
    /** The reason for which it is set aside. */
    aside: string | null;
  };
  /** How far each of the latest holders of the world's data has written. */
  global_writers: { writer: string; seq: number };
}

type Placed = Omit<PlayerRecord, 'data'>;

/** The fields of a player's record that have columns of their own. */
export const PLAYER_COLUMNS = [
  'id',
  'name',
  'room',
  'crossing',
  'session',
  'visit',
  'format',
] as const;

/** What `whereabouts` leaves out. */
const STORED_APART = Object.fromEntries(
  [...PLAYER_COLUMNS, 'data'].map((field) => [field, undefined]),
);

export function playerRow(record: Placed): Tables['players'] {
  const { id, name, room, crossing = null, session, visit, format } = record;
  const whereabouts = JSON.stringify(merge(record, STORED_APART));
  return { id, name, room, crossing, session, visit, format, whereabouts };
}

export function placed({ whereabouts, ...columns }: Tables['players'], moves: Move[]): Placed {
  const record = {
    ...JSON.parse(whereabouts),
    ...columns,
    crossing: columns.crossing ?? undefined,
  };
  return afterMoves(record as Placed, moves);
}

/** If they are damaged, each hero is where its player's own row has it. */
export function movesIn(json: string | null): Move[] {
  try {
    return (JSON.parse(json ?? '[]') as Move[]).filter(([, , ...at]) => at.length === 3);
  } catch {
    return [];
  }
}

export function roomRecord(
  row: Tables['rooms'] & { node: string; data: string | null },
): RoomRecord {
  const { key, node, format, epoch, seq } = row;
  const record = { key, node, format, epoch, seq, data: null };
  if (row.data === null) return record;
  try {
    const data = JSON.parse(row.data) as SavedData | null;
    if (!Number.isInteger(data?.version)) throw new Error('it has no version');
    return { ...record, data };
  } catch (error) {
    return { ...record, damage: `room data is damaged: ${messageOf(error)}` };
  }
}
