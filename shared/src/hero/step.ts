import { type Input, NO_INPUT, roundToWire } from '../movement/body.ts';
import { directionOf } from '../movement/direction.ts';
import { platformer } from '../movement/platformer.ts';
import type { Solid } from '../movement/solids.ts';
import { heroSize, Space, type Step } from '../movement/space.ts';
import { topDown } from '../movement/top-down.ts';
import { type Rules, waitTicks } from '../rules.ts';
import { firesOnTouch, type Gate } from '../world/gate.ts';
import { boxAt, overlaps, type Rect } from '../world/geometry.ts';
import { findGate, type Scene, touchGateAt } from '../world/scene.ts';
import { type Hero, Phase } from './hero.ts';
import { Path } from './path.ts';
import { startLeaving, stepPhase } from './phases.ts';
import { wallAt } from './seam.ts';

export interface Surroundings {
  scene: Scene;
  rules: Rules;
  /** Ids of the gates that are locked for this hero, or have just refused it. */
  closed: ReadonlySet<string>;
  /** The game's own step, if it has one. */
  step?: Step;
  /** The room's solid entities, if it has any. */
  solids?: readonly Solid[] | undefined;
}

/** After `gate` and `hazard` the hero is leaving. `pushed` is a try at a closed gate. */
export type Contact = { type: 'gate' | 'pushed'; gate: Gate } | { type: 'hazard' };

/**
 * One tick of a hero, in any phase: the one rule that the server, prediction and bots all run.
 * `frame` is absent when the client sent nothing for this tick.
 */
export function stepHero(
  hero: Hero,
  frame: Input | undefined,
  surroundings: Surroundings,
): Contact | undefined {
  if (hero.phase !== Phase.playing) {
    stepPhase(hero, surroundings.scene, surroundings.rules, surroundings.solids);
    return undefined;
  }
  const ignored = hero.locked > 0 || surroundings.scene.kind === 'cutscene';
  if (hero.locked > 0) hero.locked--;
  return play(hero, ignored ? undefined : frame, surroundings);
}

/** The door that `interact` would try. */
export function doorInRange(hero: Hero, scene: Scene, rules: Rules): Gate | undefined {
  const box = boxAt(hero, heroSize(scene, rules));
  const offCentre = ({ area }: Gate) => Math.abs(area.x + area.width / 2 - hero.x);
  return scene.gates
    .filter((gate) => gate.to !== null && gate.side === 'door' && !gate.onTouch)
    .filter((gate) => overlaps(box, gate.area))
    .sort((a, b) => offCentre(a) - offCentre(b))[0];
}

/** The closed gates that are walls to a hero in `box`, each with where it is one. */
export function barriersOf(scene: Scene, box: Rect, isClosed: (gate: Gate) => boolean) {
  return scene.gates
    .filter((gate) => (gate.seam || firesOnTouch(gate)) && isClosed(gate))
    .map((gate) => ({ gate, area: gate.seam ? wallAt(scene, gate, box) : gate.area }));
}

function play(
  hero: Hero,
  frame: Input | undefined,
  surroundings: Surroundings,
): Contact | undefined {
  const { scene, rules, closed, step, solids } = surroundings;
  const input = frame ?? NO_INPUT;
  const size = heroSize(scene, rules);
  const barriers =
    closed.size > 0 ? barriersOf(scene, boxAt(hero, size), (gate) => closed.has(gate.id)) : [];
  const path = new Path(surroundings, size, hero, input);
  const space = new Space(scene, rules, {
    size,
    walls: barriers.length > 0 ? barriers.map(({ area }) => area) : undefined,
    solids,
    edges: 'hero',
    onMoved: (at) => path.extend(at),
  });
  const rising = hero.vy < 0;
  (step ?? (rules.view === 'platformer' ? platformer : topDown))(hero, input, space);
  if (rules.view === 'platformer') hero.direction = directionOf(hero.facing, 0);
  roundToWire(hero);
  path.extend(hero);

  if (hero.quiet) hero.quiet = staysQuiet(hero, scene, boxAt(hero, size), frame);
  if (path.met === 'hazard') {
    startLeaving(hero, waitTicks(rules, rules.timing.respawn));
    return { type: 'hazard' };
  }
  const knocks = input.interact && !(hero.quiet && hero.side === 'door');
  const gate = path.met ?? (knocks ? doorInRange(hero, scene, rules) : undefined);
  if (gate && !closed.has(gate.id)) {
    startLeaving(hero, waitTicks(rules, rules.timing.leaving), gate);
    return { type: 'gate', gate };
  }
  const pushed =
    gate ??
    barriers.find(({ area }) => pushes(boxAt(hero, size), input, rising, rules, area))?.gate;
  return pushed && { type: 'pushed', gate: pushed };
}

function staysQuiet(hero: Hero, scene: Scene, box: Rect, frame: Input | undefined): boolean {
  if (touchGateAt(scene, box)) return true;
  const gate = findGate(scene, hero.gate);
  if (!gate || gate.seam || !overlaps(box, gate.area)) return false;
  // A door wants a fresh press, or the key held from the other side would send the hero back.
  return firesOnTouch(gate) || frame === undefined || frame.interact;
}

function pushes(box: Rect, input: Input, rising: boolean, rules: Rules, area: Rect): boolean {
  const dy = rules.view === 'top-down' ? input.moveY : rising ? -1 : 1;
  return (
    overlaps({ ...box, x: box.x + input.moveX }, area) || overlaps({ ...box, y: box.y + dy }, area)
  );
}
