import { copyFields, type Hero, waitingHero } from '#shared/hero/hero';
import { merge } from '#shared/shapes';
import type { Point } from '#shared/world/geometry';
import type { SessionLimits } from './limits.ts';
import type { SyncedHero, SyncedRoom } from './ports.ts';

export interface ShownHero extends Hero {
  name: string;
  /** JSON, as in the room's state. */
  cue: string;
  data: string;
}

export interface ShownEntity extends Point {
  kind: string;
  width: number;
  height: number;
  facing: number;
  /** Heroes can stand on it. */
  solid: boolean;
  /** JSON. */
  data: string;
  /** Above 0 for one that can change rooms. */
  visit: number;
  /** The id of the player whose hero holds it, or nothing. */
  carrier: string;
}

/** A room at one moment. */
export interface Snapshot {
  heroes: Map<string, ShownHero>;
  entities: Map<string, ShownEntity>;
}

/** How fast the estimate of the delay may grow, in ms per patch, when the route gets slower. */
const DRIFT_MS = 0.5;
/** Faster than this, in tiles a second, a change of position is a jump and is not smoothed. */
const FASTEST = 60;

export function readHero(state: SyncedHero): Hero {
  const hero = waitingHero(state, state.facing, state.visit);
  copyFields(state, hero);
  state.extra?.forEach((value, key) => {
    hero.extra[key] = value;
  });
  return hero;
}

/** The last few patches of a room, played back a little late so that motion is smooth. */
export class Timeline {
  readonly #limits: SessionLimits;
  readonly #snapshots: (Snapshot & { time: number })[] = [];
  /** Our clock minus the room's, by the fastest recent patch. */
  #offset = Infinity;

  constructor(limits: SessionLimits) {
    this.#limits = limits;
  }

  record(state: SyncedRoom, time: number, now: number): void {
    this.#offset = Math.min(this.#offset + DRIFT_MS, now - time);
    const snapshot = { time, heroes: new Map(), entities: new Map() };
    state.heroes.forEach((hero, id) => {
      const { name, cue, data } = hero;
      snapshot.heroes.set(id, merge(readHero(hero), { name, cue, data }));
    });
    state.entities.forEach((entity, id) => {
      const { kind, x, y, width, height, facing, data, visit, carrier } = entity;
      const solid = entity.solid > 0;
      snapshot.entities.set(id, { kind, x, y, width, height, facing, solid, data, visit, carrier });
    });
    if (this.#snapshots.push(snapshot) > this.#limits.snapshots) this.#snapshots.shift();
  }

  sample(now: number, tile: number): Snapshot {
    const time = now - this.#offset - this.#limits.interpolationMs;
    const from = this.#snapshots.findLast((past) => past.time <= time) ?? this.#snapshots[0];
    const to = this.#snapshots.find((next) => next.time > time);
    if (!from || !to || to === from) return from ?? { heroes: new Map(), entities: new Map() };
    const share = (time - from.time) / (to.time - from.time);
    const reach = Math.max(2, (FASTEST * (to.time - from.time)) / 1000) * tile;
    const blend = <T extends Point & { visit?: number }>(a: Map<string, T>, b: Map<string, T>) =>
      new Map([...a].map(([id, start]) => [id, between(start, b.get(id), share, reach)]));
    return { heroes: blend(from.heroes, to.heroes), entities: blend(from.entities, to.entities) };
  }
}

function between<T extends Point & { visit?: number }>(
  start: T,
  end: T | undefined,
  share: number,
  reach: number,
): T {
  // Across an arrival there is nothing in between, and blending would draw a streak.
  if (!end || end.visit !== start.visit) return start;
  const dx = end.x - start.x;
  const dy = end.y - start.y;
  if (Math.hypot(dx, dy) > reach) return start;
  return { ...start, x: start.x + dx * share, y: start.y + dy * share };
}
