import { Phase } from '#shared/hero/hero';
import type { Limits } from '#shared/limits';
import { clamp, type Point, type Rect } from '#shared/world/geometry';
import { drawnId } from '#shared/world/keys';
import { findGate } from '#shared/world/scene';
import type { Goal, Progress } from '../../game/api.ts';
import { DataError } from '../../game/data.ts';
import type { Gait } from '../../game/gait.ts';
import type { Game } from '../../game/prepare.ts';
import type { RoomKey } from '../../ports/records.ts';
import type { Players } from '../player.ts';
import type { SceneState } from '../scene-state.ts';
import type { Trails } from '../trails.ts';
import { type Mover, Paths } from './paths.ts';
import { type Aim, Walker } from './walker.ts';

interface Given {
  key: RoomKey;
  game: Game;
  limits: Limits;
  state: SceneState;
  players: Players;
  trails: Trails;
  solidsWithin(area: Rect): readonly Mover[];
}

/** The entities of one room that have been told to walk somewhere. */
export class Walkers {
  readonly #given: Given;
  readonly #paths: Paths;
  readonly #walkers = new Map<Mover, Walker>();

  constructor(given: Given) {
    this.#given = given;
    this.#paths = new Paths(given);
  }

  of(mover: Mover): Walker | undefined {
    return this.#walkers.get(mover);
  }

  walk(mover: Mover, gait: Gait, goal: Goal, speed: number): Progress {
    const { state } = this.#given;
    if (!(speed >= 0 && speed < Infinity)) {
      throw new RangeError(`${mover.id} cannot walk at ${speed} tiles a second`);
    }
    const aim = this.#aimAt(goal);
    let walker = this.#walkers.get(mover);
    if (!walker) this.#walkers.set(mover, (walker = new Walker(mover, gait, this.#paths, state)));
    if (typeof aim !== 'string') return walker.walk(aim, speed * state.scene.tile * state.space.dt);
    walker.walk(undefined, 0);
    return aim;
  }

  remove(mover: Mover): void {
    this.#walkers.get(mover)?.stop();
    this.#walkers.delete(mover);
  }

  startTick(): void {
    this.#paths.searches.tick();
  }

  endTick(): void {
    for (const walker of this.#walkers.values()) walker.land();
  }

  /** Or the answer, if there is nowhere to walk to. */
  #aimAt(goal: Goal): Aim | Progress {
    const { game, state } = this.#given;
    const { x, y, scene, gate, player } = goal as Partial<Point & Record<string, string>>;
    if (typeof player === 'string' && x === undefined) return this.#aimAtPlayer(player);
    if (typeof scene === 'string' && scene !== drawnId(state.scene.id)) {
      if (game.world.scenes.has(scene)) return { scene, gate: undefined };
      throw new DataError(`the world has no scene "${scene}"`);
    }
    if (typeof x === 'number' && typeof y === 'number' && Number.isFinite(x + y)) {
      return this.#aimAtPoint({ x, y });
    }
    if (typeof gate === 'string' && x === undefined) {
      const found = findGate(state.scene, gate);
      if (found) return { gate: found, scene: undefined };
      throw new DataError(`the scene "${state.scene.id}" has no gate "${gate}"`);
    }
    if (scene !== undefined && x === undefined) return 'arrived';
    throw new RangeError('a goal is a point, { gate }, { scene } or { player }');
  }

  #aimAtPoint({ x, y }: Point): Aim {
    const { width, height } = this.#given.state.scene;
    return { at: { x: clamp(x, 0, width), y: clamp(y, 1, height) } };
  }

  #aimAtPlayer(id: string): Aim | Progress {
    const { state, players, trails } = this.#given;
    const hero = players.visitOf(id)?.hero;
    const exit = hero?.phase === Phase.leaving ? findGate(state.scene, hero.gate) : undefined;
    if (exit) return { gate: exit, scene: exit.to?.scene };
    if (hero) return this.#aimAtPoint(hero);
    const { scene, gate } = trails.of(id);
    if (scene === undefined) return 'searching';
    // In this scene but not here, it is offline or in another copy.
    return scene === null || (scene === state.scene.id && !gate) ? 'no-way' : { scene, gate };
  }
}
