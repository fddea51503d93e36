// What nodes ask of each other's rooms. Each is plain JSON, and safe to deliver late or twice.
import type { CloseCode, Cue, LinkMessage, RefusalReason } from '#shared/protocol';
import type { Ending, PlayerRecord, RoomKey, Whereabouts } from './records.ts';

/** Where a crossing leads, and how it is played. */
export interface Trip extends Whereabouts, Ending {
  /** The gate left, if any. */
  gate?: string;
  /** Seconds for which input stays locked after the entry. */
  lock?: number;
}

export interface Traveller
  extends Pick<PlayerRecord, 'id' | 'name' | 'session' | 'format' | 'data'> {
  /** Whether it needs a link. */
  online: boolean;
}

/** What a hero takes along besides its record. */
export interface Arrival {
  leavingLeft: number;
  credit: number;
  /** The room whose link stays as a spare. */
  from?: RoomKey;
}

export type Entry =
  /** A new session. It only follows session `after`, so a late copy of the call replaces nobody. */
  | { mode: 'login'; after: number; name?: string }
  /** `recover` is asked by a client that has closed its links; `resume` by a node, on its behalf. */
  | { mode: 'recover' | 'resume'; session: number };

/** Each call's arguments, and the fields of its answer when all goes well. */
interface RoomCalls {
  enter: [{ player: string; entry: Entry }, { session: number; link?: LinkMessage }];
  link: [{ player: string; session: number }, { link?: LinkMessage }];
  unlink: [{ player: string; session: number; code: CloseCode }, object];
  hold: [
    { crossing: string; node: string; cause: Cue['cause']; travellers: Traveller[] },
    { hold: string; links: (LinkMessage | null)[] },
  ];
  arrive: [
    {
      hold: string;
      crossing: string;
      arrivals: { record: PlayerRecord; arrival: Arrival; connected: boolean }[];
    },
    { links: (LinkMessage | null)[] },
  ];
  give: [{ player: string; key: string; gift: unknown }, { repeated: boolean }];
  /** `visit` is as the caller last read it: a copy of the call that comes after the move is stale. */
  move: [{ player: string; trip: Trip | 'unstick'; visit: number }, { room: RoomKey }];
  kick: [{ player: string; session: number }, object];
}

export type CallType = keyof RoomCalls;
export type Call<T extends CallType = CallType> = { [K in T]: { type: K } & RoomCalls[K][0] }[T];

export type Reason =
  | RefusalReason
  /** This node does not hold the room: look its holder up again. */
  | 'elsewhere'
  /** The player's record is not as the caller read it: read it again. */
  | 'stale'
  | 'no-hold'
  | 'replaced'
  | 'unknown-player'
  | 'invalid'
  // A game's rules have reasons of their own.
  | (string & {});

export interface Refusal {
  ok: false;
  reason: Reason;
  message?: string;
}

export type Answer<T extends CallType = CallType> = ({ ok: true } & RoomCalls[T][1]) | Refusal;

export interface Request {
  room: RoomKey;
  call: Call;
}

export function refuse(reason: Reason, message?: string): Refusal {
  return message === undefined ? { ok: false, reason } : { ok: false, reason, message };
}
