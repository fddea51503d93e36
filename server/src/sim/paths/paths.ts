import type { Limits } from '#shared/limits';
import { Solidity } from '#shared/movement/solids';
import type { Space } from '#shared/movement/space';
import { RecentlyUsed } from '#shared/recently-used';
import { firesOnTouch, type Gate } from '#shared/world/gate';
import {
  boxAt,
  distanceTo,
  overlaps,
  type Point,
  type Rect,
  type Size,
} from '#shared/world/geometry';
import type { Scene } from '#shared/world/scene';
import type { Gait } from '../../game/gait.ts';
import type { Game } from '../../game/prepare.ts';
import { ownerOf, type RoomKey } from '../../ports/records.ts';
import type { SceneState } from '../scene-state.ts';
import { findExit } from './find-exit.ts';
import { findPath } from './find-path.ts';
import type { Ground, Leg } from './ground.ts';
import { OpenGround } from './open-ground.ts';
import { PlatformGround } from './platform-ground.ts';
import { type Search, Searches } from './searches.ts';

/** An entity, as paths see it. */
export interface Mover extends Point, Size {
  readonly id: string;
  readonly solid: number;
  readonly space: Space;
  /** It has been told to walk, so it is no obstacle that is worth going round. */
  readonly walks: boolean;
  facing: number;
}

interface Given {
  key: RoomKey;
  game: Game;
  limits: Limits;
  state: SceneState;
  /** The entities in an area, or at least the solid ones. */
  solidsWithin(area: Rect): readonly Mover[];
}

/** Of each, a room remembers this many. */
const GROUNDS = 16;
const EXITS = 64;

/** What one room knows of the ways through its scene, and out of it. */
export class Paths {
  readonly searches: Searches;
  readonly #given: Given;
  readonly #grounds = new RecentlyUsed<{ scene: Scene; ground: Ground }>(GROUNDS);
  readonly #exits = new RecentlyUsed<Gate | null>(EXITS);

  constructor(given: Given) {
    this.#given = given;
    this.searches = new Searches(given.limits.searchSteps);
  }

  groundFor({ width, height }: Size, gait: Gait): Ground {
    const { game, limits, state } = this.#given;
    const [{ rules }, { scene }] = [game, state];
    const key = [width, height, gait.flies, gait.jumpHeight, gait.climbs].join();
    const known = this.#grounds.get(key);
    if (known?.scene === scene && known.ground.size <= 2 * limits.pathSpots) return known.ground;
    const falls = rules.view === 'platformer' && rules.tuning.gravity > 0 && !gait.flies;
    const ground = falls
      ? new PlatformGround(scene, rules, { width, height }, gait)
      : new OpenGround(scene, rules, { width, height }, gait.flies ?? false);
    this.#grounds.set(key, { scene, ground });
    return ground;
  }

  find(ground: Ground, starts: Leg[], goal: Rect, isBarred: (leg: Leg) => boolean) {
    return findPath({ ground, starts, goal, isBarred, mostSpots: this.#given.limits.pathSpots });
  }

  /** The best gate toward another scene that has not been tried. Of equally good ones, the nearest. */
  *exitToward(goal: string, from: Point, tried: Gate[]): Search<Gate | undefined> {
    const { game, limits, state } = this.#given;
    const exits = state.scene.gates
      .filter((gate) => !tried.includes(gate))
      .sort((a, b) => distanceTo(a.area, from) - distanceTo(b.area, from));
    const key = JSON.stringify([goal, ...exits.map(({ id }) => id)]);
    let exit = this.#exits.get(key);
    if (exit === undefined) {
      const owner = ownerOf(this.#given.key);
      const asked = { game, from: state.scene, owner, exits, goal, mostGates: limits.routeGates };
      exit = (yield* findExit(asked)) ?? null;
      this.#exits.set(key, exit);
    }
    return exit ?? undefined;
  }

  /** Tells the legs that run into a gate or a solid entity. Those that it starts or ends in do not count. */
  barsFor(mover: Mover, goal: Rect): (leg: Leg) => boolean {
    const start = boxAt(mover, mover);
    const counts = (area: Rect) => !overlaps(area, start) && !overlaps(area, goal);
    const gates = this.#given.state.scene.gates.filter(
      (gate) => gate.to !== null && firesOnTouch(gate) && counts(gate.area),
    );
    const isObstacle = (other: Mover) =>
      other.solid === Solidity.full && !other.walks && counts(boxAt(other, other));
    const isBarredAt = (at: Point) => {
      const box = boxAt(at, mover);
      if (gates.some(({ area }) => overlaps(box, area))) return true;
      return this.#given.solidsWithin(box).some(isObstacle);
    };
    return ({ to, trail }) => (trail ? trail.some(isBarredAt) : isBarredAt(to));
  }
}
