// Every shape here is an upright box. This turns pixels into Box2D's, and tidies their contacts.
import { type Body, Box, type Contact, type Fixture, type FixtureOpt } from 'planck';
import type { Point, Rect } from '#shared/world/geometry';

/** Box2D leaves 5 mm of play, which at this scale rounds away to whole pixels. */
export const PIXELS_PER_METRE = 32;
export const FRICTION = 0.5;
/** In metres. Box2D keeps shapes twice this far apart, so each is made that much smaller. */
const SKIN = 0.008;
/** In pixels. Boxes that share less of a side than this pass each other. */
export const GRAZE = 1;

/** Around its body's position. */
interface Shape extends Rect {
  oneWay: boolean;
}

export function toMetres({ x, y }: Point): Point {
  return { x: x / PIXELS_PER_METRE, y: y / PIXELS_PER_METRE };
}

export function toPixels({ x, y }: Point): Point {
  return { x: x * PIXELS_PER_METRE, y: y * PIXELS_PER_METRE };
}

export function addBox(body: Body, area: Rect, oneWay: boolean, options: FixtureOpt = {}): void {
  const half = toMetres({ x: area.width / 2, y: area.height / 2 });
  const centre = toMetres({ x: area.x + area.width / 2, y: area.y + area.height / 2 });
  const userData: Shape = { ...area, oneWay };
  const box = new Box(half.x - SKIN, half.y - SKIN, centre);
  body.createFixture(box, { friction: FRICTION, userData, ...options });
}

/** Box2D by itself would catch a crate on each seam of a level floor, and has no one-way shapes. */
export function filterContact(contact: Contact): void {
  const normal = contact.getWorldManifold(null)?.normal;
  if (!normal) return;
  const [a, b] = [placed(contact.getFixtureA()), placed(contact.getFixtureB())];
  const shared = (axis: 'x' | 'y', length: 'width' | 'height') =>
    Math.min(a[axis] + a[length], b[axis] + b[length]) - Math.max(a[axis], b[axis]);
  const [upper, lower] = normal.y > 0 ? [a, b] : [b, a];
  const holds =
    Math.abs(normal.x) > Math.abs(normal.y)
      ? !a.oneWay && !b.oneWay && shared('y', 'height') > GRAZE
      : !upper.oneWay &&
        shared('x', 'width') > GRAZE &&
        !(lower.oneWay && upper.y + upper.height > lower.y + 2 * GRAZE);
  if (!holds) contact.setEnabled(false);
}

function placed(fixture: Fixture): Shape {
  const shape = fixture.getUserData() as Shape;
  const { x, y } = toPixels(fixture.getBody().getPosition());
  return { ...shape, x: shape.x + x, y: shape.y + y };
}
