// All that a session's core is handed. It reaches nothing else, so it can run in memory.
import type { Fields } from '#shared/hero/hero';
import type { Input } from '#shared/movement/body';
import type { Party, PartyRequest } from '#shared/party';
import type {
  EnterResponse,
  ErrorResponse,
  GameMessage,
  LinkMessage,
  SceneResponse,
  ServerMessages,
  UnstickTo,
} from '#shared/protocol';
import type { Point, Size } from '#shared/world/geometry';

export interface Ports {
  network: Network;
  clock: Clock;
  /** From 0 up to 1. */
  random(): number;
}

export interface Clock {
  /** Milliseconds that never go back. */
  now(): number;
  /** Returns a function that cancels the call. */
  after(ms: number, call: () => void): () => void;
}

/** Every request settles. A refusal is an `ApiError`, and any other error means no answer. */
export interface Network {
  /** A new login, or with `session` a recovery of that one. */
  enter(token: string | undefined, session: number | undefined): Promise<EnterResponse>;
  party(token: string | undefined, request: PartyRequest): Promise<Party | undefined>;
  unstick(token: string | undefined, to: UnstickTo): Promise<unknown>;
  scene(link: LinkMessage): Promise<SceneResponse>;
  /** Takes the link's seat. The listener is told nothing before this has returned. */
  open(link: LinkMessage, listener: ChannelListener): Channel;
}

/** The way to one room. What is sent arrives in order. */
export interface Channel {
  /** The room's node with `/api/worlds/HASH`, for a page that wants its images. */
  readonly worldUrl: string;
  /** Perhaps before the channel has connected. The rest wait for the first patch. */
  ready(): void;
  /** One tick's buttons. A field that is missing is at rest. The object never changes. */
  frame(input: Input): void;
  /** Says which of the player's frames the next one is. */
  number(next: number): void;
  send(message: GameMessage): void;
  close(): void;
}

/** It ignores what it is told after a close, from either end. */
export interface ChannelListener {
  /**
   * `state` is the whole room, and may be one object that changes in place. `time` is the room's
   * clock in ms, and `taken` counts this channel's frames that the room has used or dropped.
   */
  patched(state: SyncedRoom, time: number, taken: number): void;
  received<K extends keyof ServerMessages>(type: K, message: ServerMessages[K]): void;
  /** `cause` is the close code, or the error that kept the channel from connecting. */
  closed(cause: number | Error): void;
}

/** A room's synchronized state, as docs/reference/protocol.md describes it. `data`, `global` and `cue` are JSON. */
export interface SyncedRoom {
  scene: string;
  copy: number;
  variant: string;
  data: string;
  global: string;
  heroes: ReadonlyMap<string, SyncedHero>;
  entities: ReadonlyMap<string, SyncedEntity>;
}

export interface SyncedHero extends Fields {
  extra?: ReadonlyMap<string, number>;
  name: string;
  cue: string;
  data: string;
}

interface SyncedEntity extends Point, Size {
  kind: string;
  facing: number;
  /** A `Solidity`. */
  solid: number;
  data: string;
  visit: number;
  carrier: string;
}

/** The server answered, and said no. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly status: number;
  readonly reason: string;
  readonly retryMs: number | undefined;
  /** When a ban or a kick ends, in milliseconds since 1970. */
  readonly until: number | undefined;

  constructor(
    status: number,
    { reason = 'unavailable', message, retryMs, until }: Partial<ErrorResponse>,
  ) {
    super(message ?? `the server answered ${status} (${reason})`);
    this.status = status;
    this.reason = reason;
    this.retryMs = retryMs;
    this.until = until;
  }
}
