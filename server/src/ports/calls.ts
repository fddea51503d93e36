// What nodes ask of each other's rooms. Each is plain JSON, and safe to deliver late or twice.
import type { Body, Input } from '#shared/movement/body';
import type { Party } from '#shared/party';
import type { CloseCode, Cue, LinkMessage, RefusalReason, UnstickTo } from '#shared/protocol';
import type { Point } from '#shared/world/geometry';
import type { AccountChange } from './accounts.ts';
import type { Migrant } from './entities.ts';
import type { Outgoing } from './mail.ts';
import type { Bookmark } from './news.ts';
import type { PartyChange, PartyFacts, PartyRecord } from './roster.ts';
import type { Ending, PlayerRecord, RoomKey, Whereabouts } from './records.ts';

/** Where a crossing leads, and how it is played. */
export interface Trip extends Whereabouts, Ending {
  /** The gate left, if any. */
  gate?: string;
  /** Seconds for which input stays locked after the entry. */
  lock?: number;
  /** This copy, or none. */
  room?: RoomKey;
  /** To another copy, even if the scene is the same. */
  leaves?: boolean;
  /** The player may not stay, so the game is not asked to admit it. */
  forced?: boolean;
  /** It takes the player's latest way back. */
  back?: boolean;
  /** Only for the trace. The game and the client are told of a script. */
  byOperator?: boolean;
}

export interface Traveller
  extends Pick<PlayerRecord, 'id' | 'name' | 'session' | 'format' | 'data'> {
  /** Whether it needs a link. */
  online: boolean;
  party?: PartyFacts;
}

/** What a room has heard of one of a client's early links to other rooms. */
export interface SpareFacts {
  /** Unknown until the first answer. */
  room: RoomKey | undefined;
  /** The client sees that room across a seam, and perhaps has a place there. */
  use: 'gate' | 'sight' | 'place';
  /** Why the hero could not go there now. */
  wall?: string;
  variant?: string;
}

/** The frames that a hero has played since the one that took it through a seam. */
export interface Passage {
  /** That frame's buttons, if they were heard, and those before. Its hooks have yet to run. */
  input?: Input;
  before?: Input;
  /** `null` for a step that was taken with no frame. */
  frames: (Input | null)[];
}

/** What a hero takes along besides its record. */
export interface Arrival {
  leavingLeft: number;
  credit: number;
  /** The room whose link stays as a spare. */
  from?: RoomKey;
  party?: PartyRecord;
  bookmark?: Bookmark;
  seam?: Passage & {
    /** The number of its last frame, if the client numbers them. */
    taken?: number;
    /** When its credit was counted, on the database's clock. */
    creditAt: number;
    /** The links that stay, by scene, each with the time until it is asked for again. */
    spares: [scene: string, SpareFacts, dueMs: number][];
  };
}

export type Entry =
  /** A new session. It only follows session `after`, so a late copy of the call replaces nobody. */
  | { mode: 'login'; after: number; name?: string; account?: string }
  /** `recover` is asked by a client that has closed its links; `resume` by a node, on its behalf. */
  | { mode: 'recover' | 'resume'; session: number; bookmark?: Bookmark };

/** Each call's arguments, and the fields of its answer when all goes well. */
interface RoomCalls {
  enter: [{ player: string; entry: Entry }, { session: number; link?: LinkMessage; party?: Party }];
  /** With a `viewpoint`, the client looks across a seam from there. With `place`, it is about to come. */
  link: [
    {
      player: string;
      session: number;
      viewpoint?: Point;
      place?: { node: string; traveller: Traveller };
      /** A room by key is shown only to one whom it would let in. */
      viewer?: Traveller;
      /** The hero is moving toward the gate. The refusal `crowded` says that the room is about to fill. */
      coming?: boolean;
      /** The player is one of a crowd, and has been dealt a place in this copy. */
      dealt?: boolean;
    },
    { link?: LinkMessage; wall?: string; variant?: string },
  ];
  unlink: [{ player: string; session: number; code: CloseCode }, object];
  /** Without a `cause`, the game is not asked. A `newcomer` is logging in, and has no hero yet. */
  hold: [
    {
      crossing: string;
      node: string;
      newcomer?: boolean;
      cause?: Cue['cause'];
      travellers: Traveller[];
      /** The gate of arrival, and the hero that has come through it. */
      seam?: { gate: string; body: Body };
      life?: number;
    },
    { hold: string; links: (LinkMessage | null)[]; life?: number },
  ];
  /** The crossing has been called off. */
  release: [{ hold: string; players: string[] }, object];
  /** To a scene's first copy. `after` is the copy last tried, and `full` that it had no place at all. */
  overflow: [{ places: number; after: number; full: boolean }, { copy: number }];
  arrive: [
    {
      hold: string;
      crossing: string;
      arrivals: { record: PlayerRecord; arrival: Arrival; connected: boolean }[];
    },
    { links: (LinkMessage | null)[] },
  ];
  /** `known` is the gift as the sender's version of the game reads it. */
  give: [{ player: string; key: string; gift: unknown; known?: unknown }, { repeated: boolean }];
  /** `visit` is as the caller last read it: a copy of the call that comes after the move is stale. */
  move: [{ player: string; trip: Trip | 'unstick'; visit: number }, { room: RoomKey }];
  unstick: [{ player: string; to: UnstickTo; visit: number }, { room: RoomKey }];
  /** The player cannot log in for `forMs`. `online` is whether it had a hero. */
  kick: [{ player: string; session: number; forMs: number }, { online: boolean }];
  /** `after` is the player's count of such changes, as the caller last read it. */
  account: [{ player: string; change: AccountChange; after: number }, object];
  /** Refused if the player has logged in since `session`. `mail` is saved with the erasure. */
  erase: [{ player: string; session: number; rooms: RoomKey[]; mail: Outgoing[] }, object];
  /** The room's owner has been erased. */
  disown: [object, object];
  /** `after` is the player's count of changes, as the caller last read it. */
  party: [{ change: PartyChange; after: number }, { party?: Party }];
  joinFriend: [{ player: string; friend: string; visit: number }, { party?: Party }];
  admit: [{ travellers: Traveller[] }, object];
  /** Another member has changed this player's party. */
  partyChanged: [{ player: string }, object];
  /**
   * There may be letters for the room, or for this player in it. `more` is that some are left, and
   * `unread` that one waits for another version of the game.
   */
  mail: [{ player?: string }, { more: boolean; unread: boolean }];
  /** An entity that is not saved comes in. The room takes it at most once. */
  migrate: [{ migrant: Migrant }, object];
  /** Ends this life of a room by key. */
  remove: [{ life: number }, object];
  /** Only opens the room. */
  open: [object, object];
}

export type CallType = keyof RoomCalls;
export type Call<T extends CallType = CallType> = { [K in T]: { type: K } & RoomCalls[K][0] }[T];

/** Why a party action, or a request to get unstuck, is refused. */
type PlayerReason =
  /** No party has this code, or the player is in none. */
  | 'no-party'
  /** The party has no place for another member. */
  | 'party-full'
  /** An invitation was not taken, because the player has company in its own party. */
  | 'in-party'
  /** Only the lead may do that. */
  | 'not-lead'
  /** That player is not another member of the party. */
  | 'not-member'
  /** The friend is offline. */
  | 'offline'
  /** No way leads to the friend or the checkpoint, and no lock is the cause. */
  | 'no-route'
  /** The player got unstuck within this room less than `unstickMs` ago. */
  | 'too-soon';

export type Reason =
  | RefusalReason
  | PlayerReason
  /** This node does not hold the room: look its holder up again. */
  | 'elsewhere'
  /** The player's record is not as the caller read it: read it again. */
  | 'stale'
  | 'no-hold'
  /** The room's stored data cannot be read: another copy has to do. */
  | 'unreadable-room'
  | 'replaced'
  | 'unknown-player'
  | 'invalid'
  // A game's rules have reasons of their own.
  | (string & {});

export interface Refusal {
  ok: false;
  reason: Reason;
  message?: string;
  /** With `elsewhere`: the node to which the room is moving, or one that may be able to read it. */
  node?: string;
  /** With `banned` and `kicked`: when that ends. */
  until?: number;
}

export type Answer<T extends CallType = CallType> = ({ ok: true } & RoomCalls[T][1]) | Refusal;

export interface Request {
  room: RoomKey;
  call: Call;
  /** Another node has failed to read the room already, so it is opened here, readable or not. */
  lastResort?: boolean;
}

export function refuse(reason: Reason, message?: string): Refusal {
  return message === undefined ? { ok: false, reason } : { ok: false, reason, message };
}
