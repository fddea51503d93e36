// What a hero does outside `playing`: it follows a script, and takes no input.
import { roundToWire } from '../movement/body.ts';
import { directionOf } from '../movement/direction.ts';
import { fall, jumpSpeed } from '../movement/platformer.ts';
import type { Solid } from '../movement/solids.ts';
import { Space } from '../movement/space.ts';
import { type Rules, toTicks } from '../rules.ts';
import { merge } from '../shapes.ts';
import { findGate, type Scene } from '../world/scene.ts';
import { type Gate, OUTWARD } from '../world/gate.ts';
import { type Hero, Landing, Phase } from './hero.ts';

export function startLeaving(hero: Hero, ticks: number, gate?: Gate): void {
  hero.phase = Phase.leaving;
  hero.countdown = ticks;
  hero.gate = gate?.id ?? '';
  hero.side = gate?.side ?? '';
  hero.climbing = false;
  hero.stunned = false;
}

export function stepPhase(hero: Hero, scene: Scene, rules: Rules, all?: readonly Solid[]): void {
  // A script stands on solids but passes their sides, so that none can block an entrance.
  const solids = all?.map((solid) => merge(solid, { oneWay: true }));
  if (hero.phase === Phase.leaving) {
    // At zero it stands frozen until the server moves it on or brings it back.
    if (hero.countdown === 0) return;
    hero.countdown--;
    leave(hero, new Space(scene, rules, { edges: 'open', solids }));
    roundToWire(hero);
    return;
  }
  const space = new Space(scene, rules, { solids });
  if (hero.phase === Phase.waiting) {
    if (hero.leavingLeft > 0) hero.leavingLeft--;
    else if (hero.ready && hero.countdown > 0) hero.countdown--;
  } else {
    hero.countdown--;
    if (hero.phase === Phase.entering) enter(hero, space);
    else drop(hero, space);
    roundToWire(hero);
  }
  passFinishedPhases(hero, space);
}

/** Moves on from every phase whose time is up, so that one of zero length never shows. */
export function passFinishedPhases(hero: Hero, space: Space): void {
  while (hero.countdown === 0 && hero.phase !== Phase.playing && hero.phase !== Phase.leaving) {
    if (hero.phase === Phase.waiting) {
      if (!hero.ready || hero.leavingLeft > 0) return;
      startEntry(hero, space);
    } else if (hero.phase === Phase.entering && isLaunch(hero, space)) {
      hero.vy = 0;
      if (hero.landing === Landing.none) finish(hero);
      else begin(hero, Phase.dropping, space, space.rules.timing.landing);
    } else {
      finish(hero);
    }
  }
}

function leave(hero: Hero, space: Space): void {
  if (hero.side === '' || hero.side === 'door') {
    hero.vx = 0;
    hero.vy = 0;
  } else if (isWalk(hero, space)) {
    walk(hero, space, 1);
  } else if (hero.side === 'top') {
    hero.vy = -space.rules.tuning.lowestJumpSpeed * space.scene.tile;
    hero.grounded = false;
    space.moveY(hero, hero.vy * space.dt);
  } else {
    fall(hero, space, true);
  }
}

function startEntry(hero: Hero, space: Space): void {
  const { timing, tuning } = space.rules;
  if (hero.side === '' || timing.instant || hero.landing === Landing.kept) {
    finish(hero);
  } else if (hero.side === 'door') {
    const stands = findGate(space.scene, hero.gate)?.noWalkOut;
    begin(hero, Phase.entering, space, stands ? timing.walk : timing.stepOut);
  } else if (isWalk(hero, space)) {
    begin(hero, Phase.entering, space, timing.walk);
  } else if (hero.side === 'top') {
    hero.vy = tuning.entrySpeed * space.scene.tile;
    begin(
      hero,
      Phase.dropping,
      space,
      hero.landing === Landing.hard ? timing.landing : timing.drop,
    );
  } else {
    hero.vx = hero.landing === Landing.none ? 0 : hero.facing * tuning.runSpeed * space.scene.tile;
    hero.vy = -jumpSpeed(space);
    begin(hero, Phase.entering, space, timing.launch);
  }
  roundToWire(hero);
}

function enter(hero: Hero, space: Space): void {
  if (isWalk(hero, space)) {
    walk(hero, space, -1);
  } else if (isLaunch(hero, space)) {
    // A wall does not take the speed away, so the hero slides up a shaft and over its lip.
    space.moveY(hero, hero.vy * space.dt);
    space.moveX(hero, hero.vx * space.dt);
  }
}

function drop(hero: Hero, space: Space): void {
  if (hero.stunned) return;
  space.moveX(hero, hero.vx * space.dt);
  fall(hero, space);
  if (!hero.grounded || hero.landing === Landing.timed) return;
  hero.vx = 0;
  hero.stunned = hero.landing === Landing.hard && space.onGround(hero);
  hero.countdown = hero.stunned ? toTicks(space.rules, space.rules.timing.stun) : 0;
}

/** Runs outward (1) or inward (−1) through the hero's side. */
function walk(hero: Hero, space: Space, way: 1 | -1): void {
  const outward = OUTWARD[hero.side || 'door'];
  const speed = way * space.rules.tuning.runSpeed * space.scene.tile;
  hero.vx = outward.x * speed;
  if (outward.x !== 0) hero.facing = outward.x * way;
  hero.direction = directionOf(outward.x * way, outward.y * way);
  space.moveX(hero, hero.vx * space.dt);
  if (space.rules.view === 'platformer') {
    fall(hero, space);
  } else {
    hero.vy = outward.y * speed;
    space.moveY(hero, hero.vy * space.dt, true);
  }
}

function isWalk({ side }: Hero, { rules }: Space): boolean {
  if (side === 'top' || side === 'bottom') return rules.view === 'top-down';
  return side === 'left' || side === 'right';
}

function isLaunch(hero: Hero, space: Space): boolean {
  return hero.side === 'bottom' && !isWalk(hero, space);
}

function begin(hero: Hero, phase: Phase, space: Space, seconds: number): void {
  hero.phase = phase;
  hero.countdown = toTicks(space.rules, seconds);
}

function finish(hero: Hero): void {
  hero.phase = Phase.playing;
  hero.stunned = false;
}
