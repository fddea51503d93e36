// Finds the buttons that take a hero somewhere, by searching with the real movement step.
import { cloneHero, type Hero, Phase } from '#shared/hero/hero';
import { Moves } from '#shared/hero/moves';
import { doorInRange, type Surroundings, stepHero } from '#shared/hero/step';
import { type Input, NO_INPUT } from '#shared/movement/body';
import { heroSize } from '#shared/movement/space';
import { firesOnTouch } from '#shared/world/gate';
import { boxAt, overlaps, type Rect } from '#shared/world/geometry';
import { findGate } from '#shared/world/scene';
import { LOAD_LIMITS } from '../limits.ts';
import { type Chart, chartOf } from './chart.ts';

/** To go through a gate; or to touch an area, and with `rest` to stand still in it. */
export type Goal = { gate: string } | { area: Rect; rest?: boolean };

export interface Terrain extends Surroundings {
  /** The game's own buttons that its step reads. */
  buttons?: readonly string[];
}

/** Yields after each state that it has tried. */
export type Search = Generator<void, Input[] | undefined>;

interface State {
  hero: Hero;
  key: string;
  /** From the start, of which the last `held` ticks were of `input`. */
  ticks: number;
  input: Input;
  held: number;
  previous: State | undefined;
}

/** How much a short search is preferred to a short path. */
const GREED = 2;
/** A move is held for up to this many times its length, until it has changed something. */
const PATIENCE = 3;

/**
 * One frame for each tick, which `stepHero` takes from exactly this hero to the goal, through no
 * hazard and no other gate. None if no way is found. The hero is left as it is.
 */
export function findPath(hero: Hero, goal: Goal, terrain: Terrain): Input[] | undefined {
  const search = searchPath(hero, goal, terrain);
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}

/** `findPath`, a little at a time. */
export function* searchPath(hero: Hero, goal: Goal, terrain: Terrain): Search {
  const { scene, rules, closed, step, buttons } = terrain;
  const gate = 'gate' in goal && !closed.has(goal.gate) ? findGate(scene, goal.gate) : undefined;
  const area = 'area' in goal ? goal.area : gate?.to && gate.area;
  if (!area || hero.phase !== Phase.playing || scene.kind !== 'gameplay') return undefined;
  const start = cloneHero(hero);
  const wait = Array<Input>(start.locked).fill(NO_INPUT);
  if (wait.some((frame) => stepHero(start, frame, terrain))) return undefined;
  const { tickRate, view, tuning } = rules;
  const key = JSON.stringify([goal, area, [...closed], tickRate, view, tuning, !step, buttons]);
  const frames = yield* new Searcher(goal, terrain, chartOf(scene, area, key)).search(start);
  return frames && wait.concat(frames);
}

class Searcher {
  readonly #goal: Goal;
  readonly #terrain: Terrain;
  readonly #chart: Chart;
  readonly #moves: Moves;

  constructor(goal: Goal, terrain: Terrain, chart: Chart) {
    this.#goal = goal;
    this.#terrain = terrain;
    this.#chart = chart;
    this.#moves = new Moves(terrain);
  }

  /** Weighted A*. Every state keeps an exact hero, so the frames that led to it are exact too. */
  *search(hero: Hero): Search {
    const { tickRate, tuning } = this.#terrain.rules;
    const ticksPerTile = (GREED * tickRate) / Math.max(1, tuning.runSpeed);
    const key = this.#keyOf(hero);
    const here = this.#finish(hero, NO_INPUT);
    if (here || this.#chart.trailAt(key) === null) return here;
    const seen = new Set([key]);
    // Lists of states, by their estimated ticks in all.
    const open: State[][] = [
      [{ hero, key, ticks: 0, input: NO_INPUT, held: 0, previous: undefined }],
    ];
    for (let best = 0; best < open.length && seen.size < LOAD_LIMITS.searchStates; ) {
      const state = open[best]?.pop();
      if (!state) {
        best++;
        continue;
      }
      const rest = this.#followTrail(state);
      if (rest) return this.#blaze(state, rest);
      for (const input of this.#choices(state.hero)) {
        const next = this.#hold(state, input);
        if (Array.isArray(next)) return this.#blaze(state, next);
        if (!next || seen.has(next.key)) continue;
        seen.add(next.key);
        const estimate = Math.round(
          next.ticks + ticksPerTile * this.#chart.distanceFrom(next.hero),
        );
        (open[estimate] ??= []).push(next);
        best = Math.min(best, estimate);
      }
      yield;
    }
    for (const dead of seen) this.#chart.note(dead, null);
    return undefined;
  }

  #choices(hero: Hero): Input[] {
    const plain = this.#moves.choices(hero);
    const level = plain.filter(({ moveY }) => moveY === 0);
    const own = this.#terrain.buttons?.flatMap((name) =>
      level.map((i) => ({ ...i, [name]: true })),
    );
    return own ? [...plain, ...own] : plain;
  }

  /** The state after holding the buttons for a moment; or the last frames, if they get there. */
  #hold(previous: State, input: Input): State | Input[] | undefined {
    const hero = cloneHero(previous.hero);
    const ticks = this.#moves.holdTicks(hero);
    for (let held = 1; held <= ticks * PATIENCE; held++) {
      const rest = this.#step(hero, input);
      if (rest === null) return undefined;
      if (rest) return Array<Input>(held).fill(input).concat(rest);
      if (held < ticks && (previous.hero.grounded || !hero.grounded)) continue;
      const key = this.#keyOf(hero);
      if (key !== previous.key)
        return { hero, key, ticks: previous.ticks + held, input, held, previous };
    }
    return undefined;
  }

  /** A trail was made by a hero that was only nearly here, so it is played through to be sure. */
  #followTrail(state: State): Input[] | undefined {
    const trail = this.#chart.trailAt(state.key);
    if (!trail) return undefined;
    const hero = cloneHero(state.hero);
    const frames = trail.frames.slice(trail.from);
    for (const [index, frame] of frames.entries()) {
      const rest = this.#step(hero, frame);
      if (rest !== undefined) return rest ? frames.slice(0, index + 1).concat(rest) : undefined;
    }
    return undefined;
  }

  /** The whole path, which is kept as a trail for later searches. */
  #blaze(last: State, rest: Input[]): Input[] {
    const frames = Array<Input>(last.ticks).concat(rest);
    for (let state: State | undefined = last; state; state = state.previous) {
      frames.fill(state.input, state.ticks - state.held, state.ticks);
      this.#chart.note(state.key, { frames, from: state.ticks });
    }
    return frames;
  }

  /** One tick. Returns the frames still needed if the goal is at hand, and `null` if it is lost. */
  #step(hero: Hero, input: Input): Input[] | null | undefined {
    const contact = stepHero(hero, input, this.#terrain);
    if (!contact || contact.type === 'pushed') return this.#finish(hero, input);
    const goal = this.#goal;
    return contact.type === 'gate' && 'gate' in goal && contact.gate.id === goal.gate ? [] : null;
  }

  #finish(hero: Hero, input: Input): Input[] | undefined {
    const { scene, rules } = this.#terrain;
    const goal = this.#goal;
    if ('gate' in goal) {
      const gate = findGate(scene, goal.gate);
      if (!gate || firesOnTouch(gate) || doorInRange(hero, scene, rules) !== gate) return undefined;
      const knock = { ...input, interact: true };
      const contact = stepHero(cloneHero(hero), knock, this.#terrain);
      return contact?.type === 'gate' && contact.gate === gate ? [knock] : undefined;
    }
    const inside = (body: Hero) => overlaps(boxAt(body, heroSize(scene, rules)), goal.area);
    if (!inside(hero)) return undefined;
    if (!goal.rest) return [];
    const slowing = cloneHero(hero);
    for (let ticks = 0; ticks < rules.tickRate && inside(slowing); ticks++) {
      if (isAtRest(slowing)) return Array<Input>(ticks).fill(NO_INPUT);
      if (stepHero(slowing, NO_INPUT, this.#terrain)) break;
    }
    return undefined;
  }

  /** Of a game's own numbers, such as a dash's timer, only zero is told from the rest. */
  #keyOf(hero: Hero): string {
    const key = this.#moves.keyOf(hero);
    if (!this.#terrain.step) return key;
    return (
      key +
      Object.entries(hero.extra)
        .map(([name, value]) => (value ? name : ''))
        .join('')
    );
  }
}

function isAtRest({ vx, vy, grounded, climbing }: Hero): boolean {
  return vx === 0 && vy === 0 && (grounded || climbing);
}
