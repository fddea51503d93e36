// The mill's scale: a pan and a portcullis on one rope, and the crate that tips it.
import { type Container, Sprite, Texture } from 'pixi.js';
import type { SeenEntity } from 'waygate/pixi';
import type { Scene } from 'waygate/shared';
import { blade, box, down, fill, INK, inked, many, oval, stroke } from './brush.ts';
import { figure, part, TILE } from './parts.ts';

/** The height of both axles below the scene's top, and the wheels' radius. */
const AXLE = 7.5 * TILE;
const RADIUS = 40;
const HEMP = 0xe0bc84;

const wheel = part([48, 48, 48, 48], (brush) => {
  const spokes = `${oval(0, 0, RADIUS - 3)}${many(6, (i) => `M0 0L${Math.cos(i * 1.047) * 36} ${Math.sin(i * 1.047) * 36}`)}`;
  stroke(brush, INK, 13, spokes);
  stroke(brush, '#d89848', 7, spokes);
  inked(brush, '#8890b0', oval(0, 0, 9));
});

function rope(x: number, y: number, width: number, height: number): Sprite {
  return new Sprite({ texture: Texture.WHITE, tint: HEMP, x, y, width, height });
}

/** Hangs a body by its `top` from a wheel on its right (1) or left (−1), which turns as it moves. */
function hang(body: Container, top: number, side: number, unit: number) {
  const [line, turning] = [rope(-2.5, 0, 5, 1), wheel(side * RADIUS)];
  body.addChild(line, turning);
  return ({ y }: SeenEntity) => {
    line.y = turning.y = AXLE - y / unit;
    line.height = Math.max(0, -top - line.y);
    turning.rotation = (-side * y) / unit / RADIUS;
  };
}

const scalePan = part([102, 220, 102, 4], (brush) => {
  const chains = 'M-88-62L0-204L88-62';
  stroke(brush, INK, 7, chains);
  stroke(brush, '#e0bc84', 3.5, chains);
  inked(brush, '#8890b0', oval(0, -206, 8));
  inked(brush, down(brush, -50, -14, '#d89848', '#6a3c28'), 'M-88-52H88Q70-14 0-14Q-70-14-88-52z');
  inked(brush, '#ffd888', box(-95, -63, 190, 11), 4);
  fill(
    brush,
    '#4a2820',
    many(3, (i) => `M${i * 36 - 46}-43h20l-10 14z`),
  );
});

export const pan = figure((body, { height }, unit) => {
  const drop = TILE - height / unit;
  const follow = hang(body, 206 - drop, 1, unit);
  body.addChild(scalePan(0, drop));
  return follow;
});

const bars = part([38, 200, 38, 4], (brush) => {
  const iron = down(brush, -192, 0, '#8088ac', '#b8c0dc');
  inked(
    brush,
    iron,
    many(3, (i) => box(i * 22 - 26, -192, 8, 172) + blade(i * 22 - 22, -22, 14, 0, 22)),
    4,
  );
  inked(
    brush,
    '#60688c',
    many(4, (i) => box(-32, -190 + i * 48, 64, 10)),
    4,
  );
  fill(
    brush,
    '#ffd888',
    many(12, (i) => oval((i % 3) * 22 - 22, -185 + Math.floor(i / 3) * 48, 2.2)),
  );
});

export const portcullis = figure((body, _first, unit) => {
  const follow = hang(body, 3 * TILE, -1, unit);
  body.addChild(bars());
  return follow;
});

const slats = part([36, 68, 36, 4], (brush) => {
  inked(brush, '#8a5c40', box(-30, -62, 60, 60));
  stroke(brush, '#5a3828', 1.5, 'M-12-60v56M0-60v56M12-60v56');
  stroke(brush, INK, 11, `M-24-8L24-56${box(-26, -58, 52, 52)}`);
  stroke(brush, '#e0b078', 7.5, `M-24-8L24-56${box(-26, -58, 52, 52)}`);
});

export const crate = figure((body) => void body.addChild(slats()));

/** The rope from one wheel to the other, in the scene's pixels, if it has a pulley. */
export function span({ markers, tile }: Scene): Sprite[] {
  const [from, to] = ['pan', 'portcullis'].map((kind) => markers.find(({ type }) => type === kind));
  if (!from || !to) return [];
  const unit = tile / TILE;
  const left = from.area.x + from.area.width / 2 + RADIUS * unit;
  const right = to.area.x + to.area.width / 2 - RADIUS * unit;
  return [rope(left, (AXLE - RADIUS - 4) * unit, right - left, 5 * unit)];
}
