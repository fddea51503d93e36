import type { Hero } from './hero.ts';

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
