// What is saved.
import type { Ban } from '#shared/accounts';
import type { Body } from '#shared/movement/body';
import type { Direction } from '#shared/movement/direction';
import type { Cue } from '#shared/protocol';
import type { Point } from '#shared/world/geometry';
import { decodeKey, isGenerated } from '#shared/world/keys';
import type { EntityRecord, EntityRows } from './entities.ts';
import type { PartyChange, WaitNote } from './roster.ts';

/** Of the saved records. One with a higher number is never opened. */
export const FORMAT = 1;

export function assertKnownFormat(format: number): void {
  if (format > FORMAT) throw new Error(`format ${format} is newer than this server`);
}

/** A scene's id and a copy's number, as `town#0`; or its owner, as `arena#party:ID` or `house#key:KEY`. */
export type RoomKey = string;

export function roomKey(scene: string, copy: number): RoomKey {
  return `${scene}#${copy}`;
}

/** Whose a private copy is. A room by key is one too, and its key owns it. */
export interface Owner {
  kind: 'party' | 'player' | 'key';
  id: string;
}

/** Whether an entity in this owner's room can go on into that owner's copy of a private scene. */
export function hasOwnCopy(owner: Owner | undefined, copies: Owner['kind']): owner is Owner {
  return owner?.kind === copies || (owner?.kind === 'player' && copies === 'party');
}

/** The id is encoded, since a game's sign-in may put a `#` in it. */
export function privateKey(scene: string, { kind, id }: Owner): RoomKey {
  return `${scene}#${kind}:${encodeURIComponent(id)}`;
}

/** Where its owner plays while a private copy cannot be read. */
export function standInFor(key: RoomKey): RoomKey {
  const [kind, id, number = 0] = key.slice(key.lastIndexOf('#') + 1).split(':');
  return `${sceneOf(key)}#${kind}:${id}:${Number(number) + 1}`;
}

export function ownerOf(key: RoomKey): Owner | undefined {
  if (!key.includes(':')) return undefined;
  const [kind, id] = key.slice(key.lastIndexOf('#') + 1).split(':');
  if (id === undefined) return undefined;
  if (kind === 'party' || kind === 'player') return { kind, id: decodeURIComponent(id) };
  return { kind: 'key', id: decodeKey(id) };
}

/** The game's key, if it is a room by key. */
export function keyOf(room: RoomKey): string | undefined {
  const owner = ownerOf(room);
  return owner?.kind === 'key' ? owner.id : undefined;
}

/** A generated room is its own scene. */
export function sceneOf(key: RoomKey): string {
  return isGenerated(key) ? key : key.slice(0, key.lastIndexOf('#'));
}

/** 0 for a private copy. */
export function copyOf(key: RoomKey): number {
  return Number(key.slice(key.lastIndexOf('#') + 1)) || 0;
}

/** Where in its scene a hero appears: at an entry, or at its last safe position. */
export type Place = { gate: string; along?: number } | { marker: string } | Point;

export interface Whereabouts {
  scene: string;
  place: Place;
  /** Which room, if the scene has its rooms by key. */
  key?: string;
  /** Only this life of that room will do. */
  life?: number;
}

/** A room, as whereabouts name it. */
export type Here = Omit<Whereabouts, 'place'>;

/** Where a player came into a keyed scene from. With no `gate`, every way out leads there. */
export interface WayBack {
  scene: string;
  gate?: string;
  to: Whereabouts;
}

export type Data = Readonly<Record<string, unknown>>;

/** A game's data, with the number of its migrations that it has been through. */
export interface SavedData {
  version: number;
  value: Data;
}

/** Whether opening saved data left it as it was: no migration ran, and no default was made. */
export function isUnchanged(saved: SavedData | null, opened: SavedData): boolean {
  if (saved === opened) return true;
  return JSON.stringify(saved ?? { version: 0, value: {} }) === JSON.stringify(opened);
}

/** How a crossing ends. `delay` is extra seconds of waiting. */
export interface Ending {
  cue: Cue;
  delay?: number;
  /** What the hero brings through a seam, or a gate that keeps speed; in the target's pixels. */
  body?: Body;
  /** Of a top-down hero. */
  direction?: Direction;
}

export interface PlayerRecord {
  id: string;
  format: number;
  name: string;
  /** It has chosen its name, which the sign-in's then no longer replaces. */
  renamed?: true;
  /** Its id at the game's sign-in. */
  account?: string;
  ban?: Ban;
  /** On the database's clock. */
  kickedUntil?: number;
  /** Raised by each rename, ban and unban, so a late copy of the call changes nothing. */
  accountChanges?: number;
  /** Only the holder of this room may change the record. */
  room: RoomKey;
  /** The id of the crossing that brought it there, if one did. */
  crossing?: string;
  session: number;
  visit: number;
  place: Place;
  facing: number;
  /** From the commit until the hero is shown, so that no fault on the way changes how it arrives. */
  pending?: Ending;
  /** Ticks for which a script still keeps its input locked. */
  locked?: number;
  /** Where a hazard returns the hero. */
  respawn: Whereabouts | null;
  /** Where the last crossing put it. A hazard or a login changes nothing of that. */
  entry?: Whereabouts;
  /** Where death returns it. */
  checkpoint: Whereabouts | null;
  /** The rooms last left, newest first, one for each scene. */
  left: RoomKey[];
  /** The life of its room by key that has let it in. */
  life?: number;
  /** The latest is last. */
  back?: WayBack[];
  /** It may be in a party. Without this it is in none, and nothing asks. */
  inParty?: true;
  /** Raised by each change of party that it makes, so a late copy of the call changes nothing. */
  partyChanges?: number;
  wait?: WaitNote;
  followers?: EntityRecord[];
  data: SavedData;
}

/**
 * Where a hero has walked to since its player was last written. A room stores all of its moves
 * together, so walking writes no player. One counts only for this visit to this room.
 */
export type Move = [player: string, visit: number, x: number, y: number, facing: number];

/** The player as it is saved, given the moves that its room has stored. */
export function afterMoves<T extends Omit<PlayerRecord, 'data'>>(record: T, moves: Move[]): T {
  const move = moves.find(([player, visit]) => player === record.id && visit === record.visit);
  return move ? { ...record, place: { x: move[2], y: move[3] }, facing: move[4] } : record;
}

/** Who holds a room, and how far that holder has written. */
export interface Fence {
  key: RoomKey;
  node: string;
  /** Raised each time a node takes the room. */
  epoch: number;
  /** Raised by each write. */
  seq: number;
}

export interface RoomRecord extends Fence {
  format: number;
  data: SavedData | null;
  /** Why its stored data is not even JSON, if it is not. */
  damage?: string;
  /** The time that an empty private copy had left when it was taken. */
  keptMs?: number;
  /** Of a room by key: the epoch at which it was made. After a removal its key gets a new life. */
  life?: number;
}

export type Mailbox = `room:${RoomKey}` | `player:${string}`;

export interface Letter {
  id: string;
  from: RoomKey;
  to: Mailbox;
  kind: string;
  /** JSON of a `Body`. */
  body: string;
  /** For a timer, a time on the database's clock. 0 for any other letter. */
  due: number;
  /** Only a room's timer to itself has one, so nobody can cancel what another is handling. */
  key?: string;
}

/** One saved state of the world's data. No two share it, even if the database goes back in time. */
export interface Stamp {
  writer: string;
  seq: number;
}

/** A write's share of the mail. */
export interface Mail {
  /** The ids of the letters whose effects the write holds. If one is gone, the write is fenced. */
  receipts: string[];
  /** The keys of the room's stored timers that are cancelled or replaced. */
  cancelled: string[];
  posted: Letter[];
  /** The world's data as the room has read it. If the database has lost that, the write is fenced. */
  read?: Stamp;
}

/** It is part of a write of the player's room, and so is fenced, whole and applied once. */
export interface Erasure {
  player: string;
  /** Its private copies, and the rooms that have its id as their key. Each is deleted once nobody holds it. */
  rooms: RoomKey[];
}

/** Applied wholly or not at all, and only if the room's row still has this fence. */
export interface RoomWrite extends Fence {
  /**
   * The players taken into memory since the last write. Each must still be stored in this room, by
   * the same crossing. If one is not, the database has gone back in time, and the write is fenced.
   */
  loaded: Pick<PlayerRecord, 'id' | 'crossing'>[];
  /** Absent if unchanged. */
  data?: SavedData;
  /** Replaces all of the room's moves. Absent if unchanged. */
  moves?: Move[];
  /** A player's data too is absent if unchanged. */
  players: (Omit<PlayerRecord, 'data'> & { data?: SavedData })[];
  /** The keys of the gifts that the players' data now includes. */
  gifts: { player: string; key: string }[];
  /** A hint for the choice among copies. */
  full: boolean;
  /** Lets go of the room, so that any node may take it. */
  release: boolean;
  parties?: PartyChange[];
  erasures?: Erasure[];
  mail?: Mail;
  /** Those that have changed. */
  entities?: EntityRows;
  /** With the release of an empty private copy: the time until it is reset. */
  keepMs?: number;
}

export interface NodeRecord {
  /** New at each boot. */
  id: string;
  address: string;
  protocol: number;
  world: string;
  players: number;
  rooms: number;
  /** Takes no new rooms: it is draining, full, or cut off from the other nodes. */
  closed: boolean;
}
