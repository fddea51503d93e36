// Steers a hero along found paths, and searches again when it is not where it should be.
import { cloneHero, type Hero, Phase } from '#shared/hero/hero';
import { stepHero } from '#shared/hero/step';
import { type Input, NO_INPUT } from '#shared/movement/body';
import { LOAD_LIMITS } from '../limits.ts';
import { type Goal, type Search, searchPath, type Terrain } from './find-path.ts';

/** Where to go next, best first. The first goal that has a path is taken; with none, it waits. */
export type Wishes = (hero: Hero, terrain: Terrain) => Goal[];

export class Navigator {
  /** The goal that it is on its way to. */
  goal: Goal | undefined;
  readonly #wishes: Wishes;
  #goals: Goal[] = [];
  #search: Search | undefined;
  #frames: Input[] = [];
  #next = 0;
  /** The hero as it should be at the next tick. */
  #expected: Hero | undefined;
  #idleTicks = 0;

  constructor(wishes: Wishes) {
    this.#wishes = wishes;
  }

  /** Drops the present goal, and asks for wishes again. */
  reset(): void {
    this.goal = this.#search = this.#expected = undefined;
    this.#goals = [];
    this.#frames = [];
    this.#next = this.#idleTicks = 0;
  }

  /** This tick's buttons. `hero` is as predicted, with every frame sent so far. */
  steer(hero: Hero, terrain: Terrain): Input {
    if (hero.visit !== this.#expected?.visit || hero.phase !== Phase.playing) this.reset();
    if (hero.phase !== Phase.playing) return NO_INPUT;
    if (!this.#expected || hero.x !== this.#expected.x || hero.y !== this.#expected.y) {
      this.#expected = cloneHero(hero);
      this.#frames = [];
      // A search under way goes on: what it learns makes the next one short.
      if (!this.#search && this.goal) this.#goals.unshift(this.goal);
      this.goal = undefined;
    }
    if (this.#next >= this.#frames.length) this.#plan(hero, terrain);
    const frame = this.#frames[this.#next++] ?? NO_INPUT;
    stepHero(this.#expected, frame, terrain);
    return frame;
  }

  #plan(hero: Hero, terrain: Terrain): void {
    if (this.goal) this.#goals = [];
    this.goal = undefined;
    if (this.#goals.length === 0 && this.#idleTicks-- <= 0) {
      this.#goals = this.#wishes(hero, terrain);
      this.#idleTicks = terrain.rules.tickRate / 4;
    }
    let fresh = false;
    for (let states = 0; states < LOAD_LIMITS.statesPerTick; states++) {
      const [goal] = this.#goals;
      if (!goal) return;
      fresh ||= !this.#search;
      const { done, value } = (this.#search ??= searchPath(hero, goal, terrain)).next();
      if (!done) continue;
      this.#search = undefined;
      // The hero may have moved since an earlier tick, so that path only serves as a trail.
      if (value && !fresh) continue;
      this.#goals.shift();
      if (!value) continue;
      [this.goal, this.#frames, this.#next, this.#idleTicks] = [goal, value, 0, 0];
      return;
    }
  }
}

/** Any open gate at random; the one just entered by comes last. */
export function anyGate(hero: Hero, { scene, closed }: Terrain, random = Math.random): Goal[] {
  return scene.gates
    .filter(({ id, to }) => to && !closed.has(id))
    .map(({ id }) => ({ id, rank: id === hero.gate ? 1 : random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ id }) => ({ gate: id }));
}
