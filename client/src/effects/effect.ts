import type { Frame, Role } from './frame.ts';

/** A transition effect: a function of progress, so that any frame can be drawn alone. */
export interface Effect {
  id: string;
  /** Paints one frame, back to front. `t` runs from 0 to 1. */
  draw(frame: Frame, t: number): void;
  /** Shows only `out` before t = 0.5, only `in` after it, and neither at 0.5, where it can wait. */
  oneScene?: boolean;
  /** The scenes that are frozen into stills at the start. The others stay live. */
  stills?: readonly Role[];
  /** The id of the effect for going back. Without one, this effect is played backward. */
  reverse?: string;
}

/** The scene that a one-scene effect shows at `t`. */
export function roleAt(t: number): Role {
  return t < 0.5 ? 'out' : 'in';
}

/** Rises from 0 to 1 in the first half and falls back in the second. */
export function peak(t: number): number {
  return 2 * Math.min(t, 1 - t);
}
