// Explores one scene with the real movement step.
import { cloneHero, type Hero } from '#shared/hero/hero';
import { doorInRange, type Surroundings, stepHero } from '#shared/hero/step';
import type { Input } from '#shared/movement/body';
import { heroSize } from '#shared/movement/space';
import { toTicks } from '#shared/rules';
import { firesOnTouch, type Gate } from '#shared/world/gate';
import { boxAt, overlaps, type Point, type Rect } from '#shared/world/geometry';
import { Cell, hasCell } from '#shared/world/grid';
import { LIMITS } from '../limits.ts';
import { closure } from './links.ts';

/** What a hero can do after one entry. */
export interface Prospect {
  /** By their places in the scene's list. */
  gates: Set<number>;
  /** The lowest place that it can get to and then never leave. */
  pit?: Point;
}

/** Heroes that are nearly in the same place at nearly the same speed count as one. */
interface State {
  hero: Hero;
  next: State[];
  previous: State[];
  gates?: Set<Gate>;
  /** A hazard is a way out too: it returns the hero to where it came in. */
  hurts?: boolean;
}

/** Seconds for which buttons are held. Short on the ground, to line up a jump or a ladder. */
const HOLD = { supported: 1 / 15, loose: 2 / 15 };
const DIRECTIONS = [-1, 0, 1];

/** A prospect for each entry, given as the heroes it may end with; none if the scene is too large. */
export function roam(entries: Hero[][], surroundings: Surroundings): Prospect[] | undefined {
  const explorer = new Explorer(surroundings);
  const firsts = entries.map((heroes) => heroes.map((hero) => explorer.stateOf(hero)));
  const states = explorer.explore();
  if (!states) return undefined;
  const ways = states.filter(({ gates, hurts }) => gates ?? hurts);
  const free = closure(ways, (state) => state.previous);
  return firsts.map((first) => {
    const prospect: Prospect = { gates: new Set() };
    for (const state of closure(first, ({ next }) => next)) {
      for (const gate of state.gates ?? [])
        prospect.gates.add(surroundings.scene.gates.indexOf(gate));
      const { hero } = state;
      const lower = hero.y > (prospect.pit?.y ?? -Infinity);
      if (lower && hero.grounded && !free.has(state)) prospect.pit = hero;
    }
    return prospect;
  });
}

class Explorer {
  readonly #states = new Map<string, State>();
  readonly #all: Surroundings;
  /** Most steps are far from every gate, and much faster without them. */
  readonly #gateless: Surroundings;

  constructor(surroundings: Surroundings) {
    this.#all = surroundings;
    this.#gateless = { ...surroundings, scene: { ...surroundings.scene, gates: [] } };
  }

  stateOf(hero: Hero): State {
    const key = this.#keyOf(hero);
    let state = this.#states.get(key);
    if (!state) this.#states.set(key, (state = { hero, next: [], previous: [] }));
    return state;
  }

  explore(): State[] | undefined {
    const { scene, rules, step } = this.#all;
    const fastest = Math.max(rules.tuning.fallSpeed, rules.tuning.runSpeed);
    for (const state of this.#states.values()) {
      if (this.#states.size > LIMITS.searchStates) return undefined;
      const range = this.#around(state.hero, 1 + fastest * HOLD.loose);
      const near = step || scene.gates.some(({ area }) => overlaps(area, range));
      for (const input of this.#choices(state.hero)) {
        const hero = this.#hold(state, input, near ? this.#all : this.#gateless);
        const next = hero && this.stateOf(hero);
        if (!next || state.next.includes(next)) continue;
        state.next.push(next);
        next.previous.push(state);
      }
    }
    return [...this.#states.values()];
  }

  /** The hero after holding the buttons for a moment, unless that took it out of play. */
  #hold(state: State, input: Input, surroundings: Surroundings): Hero | undefined {
    const { scene, rules } = surroundings;
    const hero = cloneHero(state.hero);
    const floats = this.#floats(hero);
    if (floats) [hero.vx, hero.vy] = [0, 0];
    const supported = !floats && (hero.grounded || hero.climbing);
    const ticks = Math.max(1, toTicks(rules, supported ? HOLD.supported : HOLD.loose));
    const hasDoors = scene.gates.some((gate) => !firesOnTouch(gate));
    for (let tick = 0; tick < ticks; tick++) {
      const contact = stepHero(hero, input, surroundings);
      if (contact?.type === 'hazard') state.hurts = true;
      const gate =
        contact?.type === 'gate' ? contact.gate : hasDoors && doorInRange(hero, scene, rules);
      if (gate) (state.gates ??= new Set()).add(gate);
      if (contact) return undefined;
      if (!floats && hero.grounded && !state.hero.grounded) break;
    }
    return hero;
  }

  /** Only the buttons that could make a difference here. */
  #choices(hero: Hero): Input[] {
    const { scene, step } = this.#all;
    const near = (cell: Cell, tiles: number) =>
      hasCell(scene.grid, this.#around(hero, tiles), cell);
    // Pairs of `moveY` and `jump`.
    const vertical: [number, boolean][] = [[0, false]];
    const floats = this.#floats(hero);
    const swims = !floats && near(Cell.water, 0);
    const supported = hero.grounded || hero.climbing;
    const rises = hero.jumpHeld && hero.vy < 0;
    if (step || (!floats && (supported || swims || rises || hero.coyote > 1)))
      vertical.push([0, true]);
    if (step || floats || near(Cell.ladder, 1)) vertical.push([-1, false]);
    if (step || floats || swims || (supported && near(Cell.ladder, 1))) vertical.push([1, false]);
    if (!floats && hero.grounded && near(Cell.oneWay, 1)) vertical.push([1, true]);
    return DIRECTIONS.flatMap((moveX) =>
      vertical.map(([moveY, jump]) => ({ moveX, moveY, jump, interact: false })),
    );
  }

  /** Seen from above or deep in water, a hero can stop anywhere, so only its place matters. */
  #floats({ x, y }: Hero): boolean {
    const { scene, rules, step } = this.#all;
    if (step) return false;
    if (rules.view === 'top-down') return true;
    const wet = (tiles: number) =>
      hasCell(scene.grid, { x, y: y - tiles * scene.tile, width: 1, height: 1 }, Cell.water);
    return wet(rules.tuning.height / 2) && wet(rules.tuning.height + 0.5);
  }

  #around(hero: Hero, tiles: number): Rect {
    const { scene, rules } = this.#all;
    const { x, y, width, height } = boxAt(hero, heroSize(scene, rules));
    const margin = tiles * scene.tile;
    return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  }

  #keyOf(hero: Hero): string {
    const { scene, rules } = this.#all;
    const { tile } = scene;
    const quiet = hero.quiet ? hero.gate : '';
    const [x, y] = [hero.x / tile, hero.y / tile];
    if (this.#floats(hero)) return `${Math.floor(x * 2)} ${Math.floor(y * 2)} ${quiet}`;
    const supported = hero.grounded || hero.climbing;
    // A rise is told apart finely, since the last bit of a jump decides; a fall hardly at all.
    const falls = !supported && hero.vy > 8 * tile;
    const vy = falls ? 1 : Math.min(0, Math.floor(hero.vy / (4 * tile)));
    const vx = Math.round(hero.vx / (rules.tuning.runSpeed * tile));
    const held = hero.jumpHeld && (supported || hero.vy < 0);
    const flags = +hero.grounded + 2 * +hero.climbing + 4 * +held;
    const place = `${Math.floor(x * (supported ? 4 : 2))} ${Math.floor(y * (falls ? 1 : 2))}`;
    return `${place} ${vx} ${vy} ${flags} ${quiet}`;
  }
}
