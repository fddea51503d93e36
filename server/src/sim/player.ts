// A player's life in a room, as one state machine.
import { type Hero, Phase } from '#shared/hero/hero';
import { type Input, NO_INPUT } from '#shared/movement/body';
import { merge } from '#shared/shapes';
import type { Point } from '#shared/world/geometry';
import type { Passage } from '../ports/calls.ts';
import type { Move, Place, PlayerRecord } from '../ports/records.ts';
import type { PartyRecord } from '../ports/roster.ts';

type Settled =
  /** Only its record is here: for a gift, a login, or its last save. */
  | { is: 'offline'; visit?: undefined }
  /** Its hero waits, enters or plays, as the hero's phase says. */
  | { is: 'online'; visit: Visit }
  /** Its client went away at this tick. The hero plays on for a while, with no buttons down. */
  | { is: 'lingering'; visit: Visit; since: number };

export type PlayerState =
  | Settled
  /** Its record is frozen until the crossing has settled. Then it is `gone`, or as `before`. */
  | { is: 'leaving'; visit: Visit | undefined; before: Settled }
  /** It is another room's now. The visit is a ghost, which plays out the exit. */
  | { is: 'gone'; visit: Visit | undefined };

export type PlayerEvent =
  /** A client has come for its hero: by arriving, or by entering. */
  | { type: 'appeared'; visit: Visit }
  /** Its hero is put somewhere else in this room. */
  | { type: 'placed'; visit: Visit }
  | { type: 'dropped'; tick: number }
  /** Its hero, or its ghost, is taken out. */
  | { type: 'removed' }
  | { type: 'left' }
  /** The crossing was refused, or led back into this room. */
  | { type: 'stayed' }
  | { type: 'crossed' };

const OFFLINE = { is: 'offline', visit: undefined } as const;

/** Throws on an event that the state does not allow: that is a mistake in Waygate. */
function transition(state: PlayerState, event: PlayerEvent): PlayerState {
  const { visit } = state;
  switch (state.is) {
    case 'offline':
    case 'online':
    case 'lingering':
      if (event.type === 'left') return { is: 'leaving', visit, before: state };
      if (event.type === 'appeared') return { is: 'online', visit: event.visit };
      if (event.type === 'placed' && state.visit) return { ...state, visit: event.visit };
      if (event.type === 'removed') return OFFLINE;
      if (event.type !== 'dropped') break;
      return state.is === 'online'
        ? { is: 'lingering', visit: state.visit, since: event.tick }
        : state;
    case 'leaving':
      if (event.type === 'stayed') return state.before;
      if (event.type === 'crossed') return { is: 'gone', visit };
      if (event.type !== 'dropped') break;
      // A crossing goes on without its client.
      return { ...state, before: transition(state.before, event) as Settled };
    case 'gone':
      if (event.type === 'removed') return { is: 'gone', visit: undefined };
  }
  throw new Error(`a player who is ${state.is} cannot have ${event.type}`);
}

// Shared, since most heroes never meet a shut gate, and an empty set for each adds up.
const NO_GATES: ReadonlySet<string> = new Set();
const NOTHING_BESIDE: ReadonlyMap<string, string> = new Map();
const NO_REFUSALS: ReadonlyMap<string, { until: number; reason: string }> = new Map();

/** One visit of a hero to a room. */
export class Visit {
  readonly player: LoadedPlayer;
  readonly hero: Hero;
  /** JSON of the `Cue` that clients are shown. */
  cue: string;
  /** Steps that the hero may take ahead of the room's ticks. */
  credit = 0;
  /** After a seam, until its first tick: when that credit was counted. */
  creditAt: number | undefined;
  /** The buttons of its last step. */
  input: Readonly<Input> = NO_INPUT;
  /** Where a refusal returns the hero. */
  safe: Point;
  /** The gates that are shut to this hero. */
  closed = NO_GATES;
  /** When each gate that refused this hero opens again, and its reason. */
  refusals = NO_REFUSALS;
  /** By scene, of the rooms across seams: why one cannot be entered now, and the variant that it is in. */
  walls = NOTHING_BESIDE;
  variants = NOTHING_BESIDE;
  /** It has gone through a seam. It moves on, with no effects, until its new room has it. */
  passing: Passage | undefined;
  /** It came through a seam. */
  bySeam = false;

  constructor(player: LoadedPlayer, hero: Hero, cue: string, safe: Point) {
    this.player = player;
    this.hero = hero;
    this.cue = cue;
    this.safe = safe;
  }

  get ghost(): boolean {
    return this.player.state.is === 'gone';
  }
}

/**
 * A player whose record a room has in memory. It stays until its last change is on disk, so the
 * database is only ever read for a player of whom the room knows nothing newer.
 */
export class LoadedPlayer {
  readonly id: string;
  /** Changed by `Players.apply` alone. */
  state: PlayerState = OFFLINE;
  /** Replaced, never changed in place: a write in flight keeps the one it took. */
  record: PlayerRecord;
  /** The record as the last write that landed had it. */
  saved: PlayerRecord;
  /** Where it had walked to from there, by its room's saved moves. */
  savedMove: Point | undefined;
  /** As last read. */
  party: PartyRecord | undefined;
  #movedTo: Point | undefined;
  #facing = 1;

  constructor(record: PlayerRecord) {
    this.id = record.id;
    this.record = record;
    this.saved = record;
  }

  /** Of its live hero. */
  get visit(): Visit | undefined {
    return this.state.is === 'gone' ? undefined : this.state.visit;
  }

  get leaving(): boolean {
    return this.state.is === 'leaving';
  }

  /** Its hero takes input, and can be hurt. */
  get playing(): boolean {
    return !this.leaving && this.visit?.hero.phase === Phase.playing;
  }

  get dirty(): boolean {
    if (this.record !== this.saved || this.#movedTo !== this.savedMove) return true;
    // A room keeps the moves of its live heroes only.
    return this.#movedTo !== undefined && !this.visit;
  }

  /** Where it has walked to since its record last changed. */
  get movedTo(): Point | undefined {
    return this.#movedTo;
  }

  get move(): Move | undefined {
    const to = this.#movedTo;
    return to && [this.id, this.record.visit, to.x, to.y, this.#facing];
  }

  /** The record's place, or the one that its next change will bring in. */
  get place(): Place {
    return this.#movedTo ?? this.record.place;
  }

  /** A hero moves at every step, which is too often to replace its record. */
  moveTo(place: Point, facing: number): void {
    this.#movedTo = place;
    this.#facing = facing;
  }

  /** Brings the last move into the record. */
  settle(): void {
    if (this.#movedTo) this.change({});
  }

  change(fields: Partial<PlayerRecord>): void {
    const place = this.#movedTo;
    const all = place ? { place, facing: this.#facing, ...fields } : fields;
    this.record = merge(this.record, all);
    this.#movedTo = undefined;
  }
}

/** The players of one room. */
export class Players {
  /** All but those who are gone. */
  readonly loaded = new Map<string, LoadedPlayer>();
  /** What clients are shown: the live heroes, and the ghosts. */
  readonly shown = new Map<string, Visit>();

  /** The number of live heroes. */
  get online(): number {
    let count = 0;
    for (const visit of this.shown.values()) if (!visit.ghost) count++;
    return count;
  }

  visitOf(id: string): Visit | undefined {
    return this.loaded.get(id)?.visit;
  }

  has(player: LoadedPlayer): boolean {
    return this.loaded.get(player.id) === player;
  }

  apply(player: LoadedPlayer, event: PlayerEvent): void {
    const { id } = player;
    const { is, visit } = (player.state = transition(player.state, event));
    if (is === 'gone' && this.has(player)) this.loaded.delete(id);
    if (visit) this.shown.set(id, visit);
    else if (this.shown.get(id)?.player === player) this.shown.delete(id);
  }
}
