import type { ChatChannel } from '#shared/chat';
import type { Input } from '#shared/movement/body';
import type { Step } from '#shared/movement/space';
import type { Cue, UnstickTo } from '#shared/protocol';
import type { Rules, Timing, TimingName, Tuning } from '#shared/rules';
import type { SceneDefinition } from '#shared/world/define-world';
import type { Gate } from '#shared/world/gate';
import type { World } from '#shared/world/world';
import type { WorldOptions } from './world-options.ts';
import type {
  Edit,
  Entity,
  Frozen,
  GameRoom,
  GameServer,
  Player,
  PlayerParty,
  StoredPlayer,
} from './api.ts';
import type { Gait } from './gait.ts';
import type { MailTypes, Sender } from './mail-api.ts';
import { withOrigin } from './origin.ts';
import type { BodyOptions, Physics } from './physics.ts';
import type { Routes } from './routes.ts';

/** Any Standard Schema: zod, Valibot, ArkType. It must validate without waiting. */
export interface Schema<T> {
  readonly '~standard': {
    validate(value: unknown): SchemaResult<T> | Promise<SchemaResult<T>>;
    readonly types?: { readonly output: T } | undefined;
  };
}

type SchemaResult<T> =
  | { readonly value: T; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

export interface DataDefinition<T, Who> {
  /** Of an object of plain JSON. Every field needs a default. */
  schema: Schema<T>;
  /** Which fields clients are sent, and who gets them. The others stay on the server. */
  sync?: { [K in keyof NoInfer<T>]?: Who };
  /** Each takes the data from one version to the next. Only ever add to the end. */
  migrations?: ((old: Record<string, unknown>) => Record<string, unknown>)[];
}

/** A hook may be async. Nothing waits for it. */
type Hook<Context> = (context: Context) => unknown;

interface InRoom<P, R, G, T extends MailTypes> {
  room: GameRoom<P, R, G, T>;
}

interface WithPlayer<P, R, G, T extends MailTypes> extends InRoom<P, R, G, T> {
  player: Player<P>;
}

/** `true` passes. A string refuses with that reason, and `false` with `locked`. */
type RuleAnswer = boolean | string;

/** A kind without a schema may have any data. */
type EntityOf<D> = NoInfer<unknown extends D ? Entity : Entity<D>>;

export interface EntityDefinition<
  P = unknown,
  R = unknown,
  G = unknown,
  T extends MailTypes = MailTypes,
  D = unknown,
> {
  /** In tiles. By default its marker's size, or one tile. */
  size?: { width: number; height: number };
  /** Heroes cannot pass it, and ride it when it moves. `top` is a one-way platform. */
  solid?: boolean | 'top';
  /** It has weight, and is solid by default. The game needs `physics` for it. */
  body?: BodyOptions<P, R, G, T>;
  /** How it gets about by `walkTo`. */
  gait?: Gait;
  /** It is saved with its room. A marker then places it only once. */
  saved?: boolean;
  /** It goes through gates and seams by itself: with `true`, through those that have no lock. */
  crosses?:
    | boolean
    | ((context: InRoom<P, R, G, T> & { entity: EntityOf<D>; gate: Gate }) => boolean);
  /** Of its data. For one that markers place, every field needs a default. */
  schema?: Schema<D>;
  migrations?: DataDefinition<unknown, never>['migrations'];
  /** In tiles: how far it stays behind a hero that it follows; 2 by default. With 0 it is carried. */
  leash?: number;
  /** Every client in the room is sent it, however far away it is. */
  seenFromAfar?: boolean;
  /** For entities from markers: asked when the room opens, and whenever its data has changed. */
  exists?(context: InRoom<P, R, G, T> & { id: string }): boolean;
  onTick?: Hook<InRoom<P, R, G, T> & { entity: EntityOf<D> }>;
  /** It has come into the room by itself. */
  onArrive?: Hook<InRoom<P, R, G, T> & { entity: EntityOf<D>; gate: Gate | undefined }>;
  /** At each step in which a playing hero overlaps it or, if it is solid, is against it. */
  onTouch?: Hook<WithPlayer<P, R, G, T> & { entity: EntityOf<D> }>;
  /** When a playing hero that touches it presses `interact`. */
  onInteract?: Hook<WithPlayer<P, R, G, T> & { entity: EntityOf<D> }>;
}

export type GeneratedMap = Pick<SceneDefinition, 'map' | 'name' | 'gates' | 'markers'>;

/**
 * `W` is the type of the world's data, and `C` of a change to it. `L` has the type of each kind of
 * letter, and `E` that of each kind of entity's data.
 */
export type GameDefinition<
  P = unknown,
  R = unknown,
  M = unknown,
  G = unknown,
  W = unknown,
  C = unknown,
  L = unknown,
  E = ByName,
> = Definition<P, R, M, G, W, C, L, E, MailTypes<W, C, L>>;

interface Definition<P, R, M, G, W, C, L, E, T extends MailTypes> {
  /** A map file, relative to the game's module; the same with options; or `defineWorld(...)`. */
  world: World | string | URL | ({ file: string | URL } & WorldOptions);
  /** Online heroes in one copy of a scene; 16 by default. */
  capacity?: number;
  /** 30 by default. */
  tickRate?: number;
  timing?: TimingName | Partial<Timing>;
  movement?: {
    view?: Rules['view'];
    /** The ways that a top-down hero can look; 8 by default. */
    directions?: Rules['directions'];
    tuning?: Partial<Tuning>;
    /** Replaces the built-in step. The browser module must give the same one. */
    step?: Step;
  };
  /** Further fields of each input frame: a boolean, or a whole number within −128 to 127. */
  inputs?: Record<string, 'button' | readonly [min: number, max: number]>;
  /**
   * The module that is bundled into the page. Its default export is `defineBrowserGame(...)`.
   * `false` serves `page` as it is, for a game with a renderer of its own.
   */
  browser?: string | URL | false;
  /** An HTML file to serve at `/`. Waygate puts its canvas and menus into it. */
  page?: string | URL;
  /** A folder to serve under `/assets`. */
  assets?: string | URL;
  /** HTTP routes of the game's own, by method and path: `'POST /shop'`. */
  routes?: NoInfer<Routes<G>>;

  player?: DataDefinition<P, 'owner' | 'room'>;
  room?: DataDefinition<R, 'room'>;
  /** One record for the whole world. `apply` changes a draft of it, for one change at a time. */
  global?: DataDefinition<W, 'room'> & {
    changes: {
      schema: Schema<C>;
      apply(data: NoInfer<W>, change: NoInfer<C>, send: NoInfer<Sender<G, T>>): void;
    };
  };

  /** By the names that gates give as `requires`. Asked every tick, so keep them cheap. */
  rules?: Record<string, (context: NoInfer<WithPlayer<P, R, G, T>> & { gate: Gate }) => RuleAnswer>;
  /** By the names that gates give as `keyBy`. With no key the gate is locked. Asked every tick. */
  keys?: Record<
    string,
    (context: NoInfer<WithPlayer<P, R, G, T>> & { gate: Gate }) => string | undefined
  >;
  /** By the ids of scenes with `copies: 'key'`. `random` gives the same numbers for the same key. */
  generate?: Record<string, (context: { key: string; random: () => number }) => GeneratedMap>;
  /** By the types of the markers that place them. */
  entities?: {
    [K in keyof E]: EntityDefinition<NoInfer<P>, NoInfer<R>, NoInfer<G>, NoInfer<T>, E[K]>;
  };
  /** `physics` from `waygate/physics`, if any entity has a `body`. */
  physics?: Physics;
  /** What clients may send. */
  messages?: {
    [K in keyof M]: {
      schema: Schema<M[K]>;
      /** Handled in every phase of the sender's hero, and not only while that is playing. */
      anytime?: boolean;
      handle: Hook<NoInfer<WithPlayer<P, R, G, T>> & { payload: M[K] }>;
    };
  };
  /** Turns the built-in page's chat box on. */
  chat?:
    | boolean
    | {
        /** By default, all three. */
        channels?: readonly ChatChannel[];
        /** Returns the text that is said, or `false` to refuse the line. */
        filter?(
          context: NoInfer<WithPlayer<P, R, G, T>> & { channel: ChatChannel; text: string },
        ): string | false;
      };
  /** What rooms may be sent. All that `handle` changes before it returns is saved with the receipt. */
  mail?: {
    [K in keyof L]: {
      schema: Schema<L[K]>;
      handle: Hook<NoInfer<InRoom<P, R, G, T>> & { payload: L[K] }>;
    };
  };
  /** What `edit.give` and `server.give` do. `apply` changes a draft of the player's data. */
  gifts?: { schema: Schema<G>; apply(data: NoInfer<P>, gift: NoInfer<G>): void };

  /** Which account is making this request? Nothing means nobody we know. */
  signIn?(request: Request): Promise<SignedIn | undefined> | SignedIn | undefined;
  /** Whether guests may play. By default, only in a game with no `signIn`. */
  guests?: boolean;
  /** Asked when a player wants another name. A string refuses with that reason. */
  mayRename?(context: {
    player: StoredPlayer<NoInfer<P>>;
    name: string;
  }): RuleAnswer | Promise<RuleAnswer>;
  /** Returns what the game keeps of a player outside Waygate, for its export. */
  onExport?(context: { player: StoredPlayer<NoInfer<P>>; server: NoInfer<GameServer<G>> }): unknown;
  /** Before a player is erased. It may run more than once, but what it sends takes effect once. */
  onErase?(context: {
    player: StoredPlayer<NoInfer<P>>;
    server: NoInfer<GameServer<G>>;
    send: NoInfer<Sender<G, T>>;
  }): unknown;
  /** Asked of the target room before players come in by a gate or a script, or join a friend. */
  admit?(
    context: NoInfer<
      InRoom<P, R, G, T> & {
        players: { id: string; name: string; data: Frozen<P>; party?: PlayerParty }[];
      }
    >,
  ): RuleAnswer;
  /** Asked of the player's own room, once a route to the friend is found. It enters `scenes`. */
  mayJoin?(
    context: NoInfer<WithPlayer<P, R, G, T>> & { friend: string; scenes: string[] },
  ): RuleAnswer;
  /** Asked of the room of a player who says that it is stuck, once no lock is found in its way. */
  mayUnstick?(context: NoInfer<WithPlayer<P, R, G, T>> & { to: UnstickTo }): RuleAnswer;
  /** Asked when a private copy or a room by key has emptied: the seconds until it is reset. By default, never. */
  keep?(context: NoInfer<InRoom<P, R, G, T>>): number;
  /** Which of its scene's variants the room is in. Asked every tick. */
  variant?(context: NoInfer<InRoom<P, R, G, T>>): string | undefined;

  /** Once on each node, when it is ready. `signal` ends when it stops, or reloads the game's code. */
  onStart?: Hook<{ server: NoInfer<GameServer<G>>; signal: AbortSignal }>;
  /** The room has opened, after `closedFor` seconds or for the `first` time. Its entities are there. */
  onOpen?: Hook<NoInfer<InRoom<P, R, G, T>> & { closedFor: number; first: boolean }>;
  /** Every tick, while a hero is in the room or sees it across a seam. */
  onTick?: Hook<NoInfer<InRoom<P, R, G, T>>>;
  /** For each frame that a playing hero takes. `pressed` is true in the first frame of a press. */
  onInput?: Hook<
    NoInfer<WithPlayer<P, R, G, T>> & {
      input: Readonly<Input>;
      pressed: (button: string) => boolean;
    }
  >;
  /** What it edits is saved with the crossing, or not at all. A string refuses with that reason. */
  onCross?: Hook<
    NoInfer<WithPlayer<P, R, G, T> & { edit: Edit<P, R, G, T> }> & {
      cause: 'gate' | 'script' | 'friend';
      gate: Gate | undefined;
      to: string;
      /** Of the room ahead, if that is a room by key. */
      key: string | undefined;
    }
  >;
  /** The hero has been placed, and is waiting. */
  onArrive?: Hook<
    NoInfer<WithPlayer<P, R, G, T>> & { cause: Cue['cause']; gate: Gate | undefined }
  >;
  /** The player has crossed to the scene `to`, or has gone offline. */
  onDepart?: Hook<NoInfer<WithPlayer<P, R, G, T>> & { to: string | undefined }>;
  onRefuse?: Hook<NoInfer<WithPlayer<P, R, G, T>> & { gate: Gate | undefined; reason: string }>;
}

export interface SignedIn {
  /** The same for ever: the player's progress is saved under it. */
  id: string;
  name?: string;
}

/** A definition with its data types forgotten, as the server runs it. */
export type AnyGame = Definition<
  unknown,
  unknown,
  ByName,
  unknown,
  unknown,
  unknown,
  ByName,
  ByName,
  MailTypes
>;

/** Of one type of message from clients. */
export type Handler = NonNullable<AnyGame['messages']>[string];
type ByName = Record<string, unknown>;

/** Infers the types of a game's data for its hooks. Make the result your module's default export. */
export function defineGame<P, R, M, G, W, C, L, E>(
  game: GameDefinition<P, R, M, G, W, C, L, E>,
): GameDefinition<P, R, M, G, W, C, L, E> {
  return withOrigin(game, defineGame);
}
