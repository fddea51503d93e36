import type { Point } from '../world/geometry.ts';
import { Cell } from '../world/grid.ts';
import type { Space } from './space.ts';

/** In tiles: how far off a gap a body may be and still be led into it. */
const REACH = 0.5;

/**
 * Slides a body that pushes straight at a corner around it, by at most `distance`. A gap of one
 * tile leaves the hero a pixel or two of play, which nobody can steer into unaided.
 */
export function slip(
  body: Point,
  space: Space,
  pushX: number,
  pushY: number,
  distance: number,
): void {
  if ((pushX === 0) === (pushY === 0)) return;
  const blocked = (aside: number) => {
    const x = body.x + (pushX || aside);
    return space.touches({ x, y: body.y + (pushY || aside) }, Cell.solid);
  };
  if (!blocked(0)) return;
  for (let gap = 1; gap <= REACH * space.scene.tile; gap++) {
    const way = [-1, 1].find((side) => !blocked(side * gap));
    if (way === undefined) continue;
    const move = way * Math.min(gap, distance);
    if (pushX === 0) space.moveX(body, move);
    else space.moveY(body, move, true);
    return;
  }
}
