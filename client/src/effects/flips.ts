import type { Point } from '#shared/world/geometry';
import { type Effect, peak, roleAt } from './effect.ts';
import type { Corner, Frame, Role } from './frame.ts';

const LEFT = { x: -1, y: 0 };
const RIGHT = { x: 1, y: 0 };
const TOP = { x: 0, y: -1 };
const BOTTOM = { x: 0, y: 1 };

function between(a: Point, b: Point): Point {
  return { x: (a.x + b.x) * Math.SQRT1_2, y: (a.y + b.y) * Math.SQRT1_2 };
}

/** For each scene, the unit vector to the side that leans toward the viewer. */
const LEANS: ({ name: string; opposite: string } & Record<Role, Point>)[] = [
  { name: 'x-left', opposite: 'x-right', out: LEFT, in: RIGHT },
  { name: 'x-right', opposite: 'x-left', out: RIGHT, in: LEFT },
  { name: 'y-up', opposite: 'y-down', out: TOP, in: BOTTOM },
  { name: 'y-down', opposite: 'y-up', out: BOTTOM, in: TOP },
  {
    name: 'angular-left',
    opposite: 'angular-right',
    out: between(BOTTOM, LEFT),
    in: between(BOTTOM, RIGHT),
  },
  {
    name: 'angular-right',
    opposite: 'angular-left',
    out: between(TOP, RIGHT),
    in: between(TOP, LEFT),
  },
];

function drawTilted(frame: Frame, role: Role, near: Point, tilt: number, scale: number): void {
  const p = near.x * Math.sin(tilt);
  const q = near.y * Math.sin(tilt);
  const length = Math.hypot(p, Math.cos(tilt));
  const corner = (u: number, v: number): Corner => {
    const x = (u - 0.5) * frame.width * scale;
    const y = (v - 0.5) * frame.height * scale;
    return {
      x: frame.width / 2 + (x * Math.cos(tilt)) / length,
      y: frame.height / 2 + y * length - (x * p * q) / length,
      z: x * p + y * q,
      u,
      v,
    };
  };
  frame.patch(role, corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1));
}

function flips(family: string, scaleAt: (t: number) => number): Effect[] {
  return LEANS.map((lean) => ({
    id: `${family}-${lean.name}-over`,
    oneScene: true,
    reverse: `${family}-${lean.opposite}-over`,
    draw(frame, t) {
      // Edge on, there is nothing to see.
      if (t === 0.5) return;
      const role = roleAt(t);
      drawTilted(frame, role, lean[role], (Math.PI / 2) * peak(t), scaleAt(t));
    },
  }));
}

export const FLIPS = [...flips('flip', () => 1), ...flips('zoom-flip', (t) => Math.max(t, 1 - t))];
