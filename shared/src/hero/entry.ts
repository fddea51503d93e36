// Where a hero is placed on arrival, and how long it waits there.
import { type Body, bodyOf } from '../movement/body.ts';
import { type Direction, directionOf } from '../movement/direction.ts';
import { Space } from '../movement/space.ts';
import { groundUnder, isSafe, nearestFreeSpot } from '../movement/spots.ts';
import { type Rules, waitTicks } from '../rules.ts';
import { type Gate, OUTWARD } from '../world/gate.ts';
import { boxAt, clamp, footOf, type Point } from '../world/geometry.ts';
import { type Scene, touchGateAt } from '../world/scene.ts';
import { cloneHero, type Hero, Landing, Phase, waitingHero } from './hero.ts';
import { stepPhase } from './phases.ts';

const BOTTOM_ENTRY_TILES = 3;
const playedRules = new WeakMap<Rules, Rules>();

/** What a hero brings to a gate from the scene it left. */
export interface Approach {
  visit: number;
  facing: number;
  /** Top-down only. */
  direction?: Direction;
  /** Between adjoining scenes: how far along the edge it was, from the start of the gate. */
  along?: number;
  /** The entry delay of the gate left, or of a script, in seconds. */
  delay?: number;
  /** Its body as it was, if it keeps its speed. */
  body?: Body;
}

export function placeAlong(gate: Gate, at: Point): number {
  return OUTWARD[gate.side].x === 0 ? at.x - gate.area.x : at.y - gate.area.y;
}

/** A waiting hero at a gate; none if it fits nowhere in the scene. */
export function heroAtGate(
  scene: Scene,
  rules: Rules,
  gate: Gate,
  approach: Approach,
): Hero | undefined {
  const space = new Space(scene, rules);
  const at = entrySpot(space, gate, approach);
  if (!at) return undefined;
  const hero = waitingHero(at, entryFacing(gate, approach.facing), approach.visit);
  if (rules.view === 'top-down') hero.direction = entryDirection(gate, approach) ?? hero.direction;
  hero.gate = gate.id;
  hero.side = gate.side;
  hero.quiet = true;
  hero.grounded = rules.view === 'top-down' || space.onGround(hero);
  if (approach.body) {
    const { x, y, grounded } = hero;
    Object.assign(hero, bodyOf(approach.body), { x, y, grounded, landing: Landing.kept });
    // The button was let go of in the wait, perhaps, and that is not to cut the rise.
    hero.pushed = hero.vy < 0;
  } else if (gate.side === 'top' && gate.hardLanding) hero.landing = Landing.hard;
  else if (gate.side === 'bottom' && rules.view === 'platformer') aimAtLedge(hero, space);

  if (rules.timing.instant) {
    const { x, y, grounded } = endOfEntry(hero, scene, rules);
    return Object.assign(hero, { x, y, grounded });
  }
  const wait = waitTicks(rules, (approach.delay ?? 0) + (gate.delay ?? 0) + rules.timing.wait);
  const fadesInLast = gate.side === 'door' || (gate.side === 'bottom' && rules.view !== 'top-down');
  hero.countdown = wait + (gate.side === 'door' ? 0 : waitTicks(rules, rules.timing.covered));
  hero.fadeIn = fadesInLast ? 0 : wait;
  return hero;
}

/** A waiting hero at the free spot nearest to `at`, which it stands on for `seconds`. */
export function heroAtPoint(
  scene: Scene,
  rules: Rules,
  at: Point,
  approach: Approach,
  seconds: number,
): Hero | undefined {
  const space = new Space(scene, rules);
  const spot = nearestFreeSpot(space, at);
  if (!spot) return undefined;
  const hero = waitingHero(spot, approach.facing, approach.visit);
  if (rules.view === 'top-down') hero.direction = approach.direction ?? hero.direction;
  hero.quiet = touchGateAt(scene, boxAt(spot, space.size)) !== undefined;
  hero.grounded = rules.view === 'top-down' || space.onGround(hero);
  hero.countdown = waitTicks(rules, (approach.delay ?? 0) + seconds);
  hero.fadeIn = waitTicks(rules, seconds);
  return hero;
}

/** A waiting hero as it will be when control returns. */
export function endOfEntry(waiting: Hero, scene: Scene, rules: Rules): Hero {
  const played = rules.timing.instant ? playedOut(rules) : rules;
  const hero = cloneHero(waiting);
  hero.ready = true;
  hero.leavingLeft = hero.countdown = 0;
  while (hero.phase !== Phase.playing) stepPhase(hero, scene, played);
  return hero;
}

function playedOut(rules: Rules): Rules {
  let played = playedRules.get(rules);
  if (!played)
    playedRules.set(rules, (played = { ...rules, timing: { ...rules.timing, instant: false } }));
  return played;
}

function entrySpot(space: Space, gate: Gate, { along, body }: Approach): Point | undefined {
  const { area, side } = gate;
  const { width, height } = space.size;
  const at = footOf(area);
  if (along !== undefined && OUTWARD[side].x !== 0) {
    at.y = area.y + clamp(along, Math.min(height, area.height), area.height);
  } else if (along !== undefined && OUTWARD[side].y !== 0) {
    const half = Math.min(width, area.width) / 2;
    at.x = area.x + clamp(along, half, area.width - half);
  }
  const offset = gate.offset ?? { x: 0, y: 0 };
  const spot = nearestFreeSpot(space, { x: at.x + offset.x, y: at.y + offset.y });
  if (!spot || body || space.rules.view === 'top-down' || side === 'top') return spot;
  if (side !== 'bottom') return groundUnder(space, spot) ?? spot;
  // Swept up from the gate, so that a low ceiling does not leave the hero on its far side.
  const goal = area.y + offset.y - BOTTOM_ENTRY_TILES * space.scene.tile;
  space.moveY(spot, Math.min(0, goal - spot.y));
  return spot;
}

function entryFacing(gate: Gate, facing: number): number {
  const inward = -OUTWARD[gate.side].x;
  if (inward !== 0) return inward;
  if (gate.side === 'top' || gate.facing === undefined) return facing;
  return gate.facing === 'left' ? -1 : 1;
}

/** It walks in from an edge, and comes out of a door as it went in. */
function entryDirection({ side, facing }: Gate, { direction }: Approach): Direction | undefined {
  if (side !== 'door') return directionOf(-OUTWARD[side].x, -OUTWARD[side].y);
  return facing === undefined ? direction : undefined;
}

/** Tries the launch toward the hero's facing, then away from it. */
function aimAtLedge(hero: Hero, space: Space): void {
  hero.landing = Landing.ledge;
  for (const facing of [hero.facing, -hero.facing]) {
    if (isSafe(space, endOfEntry({ ...hero, facing }, space.scene, space.rules))) {
      hero.facing = facing;
      hero.direction = directionOf(facing, 0);
      return;
    }
  }
  hero.landing = Landing.none;
}
