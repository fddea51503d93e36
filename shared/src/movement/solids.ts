// Entities that heroes cannot pass, as the step meets them.
import { boxAt, type Point, type Rect, type Size } from '../world/geometry.ts';
import { stopAt } from './sweep.ts';

/** How an entity stops heroes: not at all, as a one-way platform, or on every side. */
export const Solidity = { none: 0, top: 1, full: 2 } as const;

export interface Solid extends Rect {
  id: string;
  /** Only its top stops a hero, and only from above. */
  oneWay: boolean;
}

/** A solid lies on a grid of this many steps a pixel, so that a hero against it is exactly so. */
export const SOLID_STEPS = 16;

/** The same from the server's entity and from its synchronized form. */
export function solidOf(id: string, entity: Point & Size & { solid: number }): Solid {
  const snap = (value: number) => Math.round(Math.fround(value) * SOLID_STEPS) / SOLID_STEPS;
  const { x, y, width, height } = boxAt({ x: snap(entity.x), y: snap(entity.y) }, entity);
  return { x, y, width, height, id, oneWay: entity.solid === Solidity.top };
}

/** How far toward `goal` the solids let the feet of a box at `at` move. */
export function limitX(solids: readonly Solid[], size: Size, at: Point, goal: number): number {
  const lead = (Math.sign(goal - at.x) * size.width) / 2;
  let to = goal + lead;
  for (const solid of solids) {
    if (!solid.oneWay && sharesRows(solid, size, at)) {
      to = stopAt(at.x + lead, to, lead > 0 ? solid.x : solid.x + solid.width);
    }
  }
  return to - lead;
}

/** As `limitX`. With `through`, the box passes down through one-way solids. */
export function limitY(
  solids: readonly Solid[],
  size: Size,
  at: Point,
  goal: number,
  through: boolean,
): number {
  const down = goal > at.y;
  const lead = down ? 0 : -size.height;
  let to = goal + lead;
  for (const solid of solids) {
    if ((!solid.oneWay || (down && !through)) && sharesColumns(solid, size, at)) {
      to = stopAt(at.y + lead, to, down ? solid.y : solid.y + solid.height);
    }
  }
  return to - lead;
}

export function standsOn(solid: Solid, size: Size, at: Point): boolean {
  return at.y === solid.y && sharesColumns(solid, size, at);
}

/** Whether the solid is right against the box on the side of `way`, which is −1, 0 or 1. */
export function abuts(solid: Solid, size: Size, at: Point, axis: 'x' | 'y', way: number): boolean {
  if (solid.oneWay || way === 0) return false;
  if (axis === 'x') {
    const face = way > 0 ? solid.x : solid.x + solid.width;
    return at.x + (way * size.width) / 2 === face && sharesRows(solid, size, at);
  }
  const face = way > 0 ? solid.y : solid.y + solid.height + size.height;
  return at.y === face && sharesColumns(solid, size, at);
}

function sharesRows(solid: Rect, size: Size, at: Point): boolean {
  return at.y - size.height < solid.y + solid.height && solid.y < at.y;
}

function sharesColumns(solid: Rect, size: Size, at: Point): boolean {
  return at.x - size.width / 2 < solid.x + solid.width && solid.x < at.x + size.width / 2;
}
