// Finds the buttons that take a hero somewhere, by searching with the real movement step.
import { cloneHero, type Hero, Phase } from '#shared/hero/hero';
import { stepHero } from '#shared/hero/step';
import { type Input, NO_INPUT } from '#shared/movement/body';
import { findGate } from '#shared/world/scene';
import { chartOf } from './chart.ts';
import { type Goal, type Search, Searcher, type Terrain } from './searcher.ts';

export type { Goal, Search, Terrain };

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
