import { type Body, PrismaticJoint, PulleyJoint } from 'planck';
import { clamp, type Point } from '#shared/world/geometry';
import { toMetres } from './boxes.ts';

/** The straight line that a sliding body keeps to, in pixels. */
export class Track {
  readonly from: Point;
  readonly to: Point;
  readonly #body: Body;
  /** In metres. */
  readonly #length: number;

  constructor(frame: Body, body: Body, from: Point, by: Point) {
    this.from = from;
    this.to = { x: from.x + by.x, y: from.y + by.y };
    this.#body = body;
    this.#length = distance(toMetres(from), toMetres(this.to));
    const limits = { enableLimit: true, lowerTranslation: 0, upperTranslation: this.#length };
    const way = { x: by.x / Math.hypot(by.x, by.y), y: by.y / Math.hypot(by.x, by.y) };
    frame.getWorld().createJoint(new PrismaticJoint(limits, frame, body, toMetres(from), way));
  }

  /** From 0 to 1. */
  shareAt({ x, y }: Point): number {
    const { from, to } = this;
    const dot = (x - from.x) * (to.x - from.x) + (y - from.y) * (to.y - from.y);
    return clamp(dot / distance(from, to) ** 2, 0, 1);
  }

  /** Box2D lets a body overshoot an end, and then eases it back. This hides that. */
  keep(axis: 'x' | 'y', value: number): number {
    const [from, to] = [this.from[axis], this.to[axis]];
    return clamp(value, Math.min(from, to), Math.max(from, to));
  }

  /** The rope runs over a wheel behind this track, and one ahead of the other. */
  ropeTo(other: Track): PulleyJoint {
    return new PulleyJoint({
      bodyA: this.#body,
      bodyB: other.#body,
      groundAnchorA: this.#metresAt(-1),
      groundAnchorB: other.#metresAt(2),
      localAnchorA: { x: 0, y: 0 },
      localAnchorB: { x: 0, y: 0 },
      lengthA: this.#length,
      lengthB: 2 * other.#length,
      ratio: this.#length / other.#length,
    });
  }

  #metresAt(share: number): Point {
    const { from, to } = this;
    return toMetres({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  }
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
