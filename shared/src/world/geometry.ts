import { keepShapeOf } from '../shapes.ts';

/** Pixels, with y growing downward. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are the top left corner. */
export interface Rect extends Point, Size {}

keepShapeOf({ x: 0.5, y: 0.5 });
keepShapeOf({ x: 0.5, y: 0.5, width: 0.5, height: 0.5 });

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

/** A body's position is the middle of its feet; this is that point of a rectangle. */
export function footOf(area: Rect): Point {
  return { x: area.x + area.width / 2, y: area.y + area.height };
}

export function boxAt(foot: Point, { width, height }: Size): Rect {
  return { x: foot.x - width / 2, y: foot.y - height, width, height };
}

/** Rectangles that only share an edge do not overlap. */
export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function distanceTo(area: Rect, point: Point): number {
  const dx = point.x - clamp(point.x, area.x, area.x + area.width);
  const dy = point.y - clamp(point.y, area.y, area.y + area.height);
  return Math.sqrt(dx * dx + dy * dy);
}

/** How far apart two rectangles are, on the axis on which they are farther. */
export function gapBetween(a: Rect, b: Rect): number {
  const dx = Math.max(a.x - b.x - b.width, b.x - a.x - a.width);
  return Math.max(0, dx, a.y - b.y - b.height, b.y - a.y - a.height);
}

/** The share of a move by (dx, dy) after which `box` first overlaps `area`; Infinity if never. */
export function timeOfTouch(box: Rect, dx: number, dy: number, area: Rect): number {
  // The moves along each axis between which the two overlap.
  const left = area.x - box.x - box.width;
  const right = area.x + area.width - box.x;
  const up = area.y - box.y - box.height;
  const down = area.y + area.height - box.y;
  if (left >= Math.max(0, dx) || right <= Math.min(0, dx)) return Infinity;
  if (up >= Math.max(0, dy) || down <= Math.min(0, dy)) return Infinity;
  const enter = Math.max(0, dx && (dx > 0 ? left : right) / dx, dy && (dy > 0 ? up : down) / dy);
  const exitX = dx === 0 ? 1 : (dx > 0 ? right : left) / dx;
  const exitY = dy === 0 ? 1 : (dy > 0 ? down : up) / dy;
  return enter < Math.min(exitX, exitY) ? enter : Infinity;
}
