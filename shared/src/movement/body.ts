import type { Point } from '../world/geometry.ts';

/** One tick's buttons. A game's own inputs are further fields. */
export interface Input {
  /** −1, 0 or 1; right is positive. */
  moveX: number;
  /** −1, 0 or 1; down is positive. */
  moveY: number;
  jump: boolean;
  interact: boolean;
  [own: string]: number | boolean | undefined;
}

export const NO_INPUT: Readonly<Input> = { moveX: 0, moveY: 0, jump: false, interact: false };

/** All that a step may read and change. `x` and `y` are the middle of the feet. */
export interface Body extends Point {
  /** Pixels a second. */
  vx: number;
  vy: number;
  /** −1 or 1. */
  facing: number;
  grounded: boolean;
  climbing: boolean;
  /** Ticks in which a jump still works after leaving the ground. */
  coyote: number;
  /** Ticks for which a pressed jump waits for the ground. */
  jumpBuffer: number;
  jumpHeld: boolean;
  /** For a game's own step: numbers that are synchronized and predicted, and reset on arrival. */
  extra: Record<string, number>;
}

/** The wire carries float32. Rounding to it keeps prediction equal to the server to the last bit. */
export function roundToWire(body: Body): void {
  body.x = Math.fround(body.x);
  body.y = Math.fround(body.y);
  // Adding 0 turns −0, which a patch would not tell from 0, into 0.
  body.vx = Math.fround(body.vx) + 0;
  body.vy = Math.fround(body.vy) + 0;
}

export function approach(value: number, target: number, most: number): number {
  return value < target ? Math.min(value + most, target) : Math.max(value - most, target);
}
