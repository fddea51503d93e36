import { type Body, snap } from '../movement/body.ts';
import { directionOf } from '../movement/direction.ts';
import { keepShapeOf } from '../shapes.ts';
import type { Side } from '../world/gate.ts';
import type { Point } from '../world/geometry.ts';

export const Phase = { playing: 0, leaving: 1, waiting: 2, entering: 3, dropping: 4 } as const;
export type Phase = (typeof Phase)[keyof typeof Phase];

/** How an entry's drop ends. */
export const Landing = {
  /** When its time is up. */
  timed: 0,
  /** On the ground. */
  ledge: 1,
  /** On the ground, with a stun. */
  hard: 2,
  /** There is no drop: control returns at the top of the launch. */
  none: 3,
  /** There is no entry at all: the hero goes on at the speed that it came with. */
  kept: 4,
} as const;
export type Landing = (typeof Landing)[keyof typeof Landing];

/** A player's body in a room: all that the shared step reads and changes. */
export interface Hero extends Body {
  visit: number;
  phase: Phase;
  /** Ticks left of this phase. */
  countdown: number;
  /** The gate being left or last entered, and its side. Both are empty if there was none. */
  gate: string;
  side: Side | '';
  /** The gate of arrival does not fire yet, nor any other that the hero was put down in. */
  quiet: boolean;
  /** Waiting: the countdown runs once the client is ready and no leaving ticks are left. */
  ready: boolean;
  leavingLeft: number;
  /** Waiting: the fade-in starts when the countdown is down to this. */
  fadeIn: number;
  landing: Landing;
  /** Dropping: the hero has landed hard, and the countdown is its stun. */
  stunned: boolean;
  /** Ticks of `playing` for which input is still ignored. */
  locked: number;
}

export function waitingHero(at: Point, facing: number, visit: number): Hero {
  // One literal with no spread, so that every hero has one shape: the step is several times faster.
  return {
    x: snap(at.x),
    y: snap(at.y),
    vx: 0,
    vy: 0,
    facing,
    direction: directionOf(facing, 0),
    grounded: false,
    climbing: false,
    coyote: 0,
    jumpBuffer: 0,
    jumpHeld: false,
    pushed: false,
    extra: {},
    visit,
    phase: Phase.waiting,
    countdown: 0,
    gate: '',
    side: '',
    quiet: false,
    ready: false,
    leavingLeft: 0,
    fadeIn: 0,
    landing: Landing.timed,
    stunned: false,
    locked: 0,
  };
}

keepShapeOf(Object.assign(waitingHero({ x: 0.5, y: 0.5 }, 0.5, 0), { vx: 0.5, vy: 0.5 }));

/** A hero's plain fields, with the looser types that the schema gives them. */
export type Fields = {
  [K in Exclude<keyof Hero, 'extra'>]: Hero[K] extends number
    ? number
    : Hero[K] extends string
      ? string
      : boolean;
};

/** Copies between a hero and its synchronized form. Spelled out, since it runs for every patch. */
export function copyFields(from: Fields, to: Fields): void {
  to.x = from.x;
  to.y = from.y;
  to.visit = from.visit;
  to.phase = from.phase;
  to.vx = from.vx;
  to.vy = from.vy;
  to.facing = from.facing;
  to.direction = from.direction;
  to.grounded = from.grounded;
  to.climbing = from.climbing;
  to.coyote = from.coyote;
  to.jumpBuffer = from.jumpBuffer;
  to.jumpHeld = from.jumpHeld;
  to.pushed = from.pushed;
  to.countdown = from.countdown;
  to.gate = from.gate;
  to.side = from.side;
  to.quiet = from.quiet;
  to.ready = from.ready;
  to.leavingLeft = from.leavingLeft;
  to.fadeIn = from.fadeIn;
  to.landing = from.landing;
  to.stunned = from.stunned;
  to.locked = from.locked;
}

export function cloneHero(hero: Hero): Hero {
  const clone = waitingHero(hero, hero.facing, hero.visit);
  copyFields(hero, clone);
  clone.extra = { ...hero.extra };
  return clone;
}

/** Whether the fade-in has started, or is over. */
export function isRevealed(hero: Hero): boolean {
  if (hero.phase !== Phase.waiting) return hero.phase !== Phase.leaving;
  return hero.ready && hero.leavingLeft === 0 && hero.countdown <= hero.fadeIn;
}
