// Figures are put together from painted parts, in units of which a tile has 64.
import { CanvasSource, Container, Sprite, Texture } from 'pixi.js';
import type { Look, SeenEntity } from 'waygate/pixi';
import { around, canvasOf, diceOf, fill, oval, type Painter } from './brush.ts';

export const TILE = 64;
/** Pixels for each unit. */
const DENSITY = 1.5;

/** How far a painting reaches from its joint. */
type Reach = readonly [left: number, up: number, right: number, down: number];

/** Makes sprites of a painting, which is painted once, about its joint, when it is first needed. */
export function part([left, up, right, down]: Reach, painter: Painter) {
  const [width, height] = [left + right, up + down];
  let texture: Texture | undefined;
  return (x = 0, y = 0): Sprite => {
    if (!texture) {
      const brush = canvasOf(Math.ceil(width * DENSITY), Math.ceil(height * DENSITY));
      brush.setTransform(DENSITY, 0, 0, DENSITY, left * DENSITY, up * DENSITY);
      painter(brush, diceOf('part'));
      const options = { resource: brush.canvas, resolution: DENSITY, autoGenerateMipmaps: true };
      texture = new Texture({ source: new CanvasSource(options) });
    }
    return new Sprite({ texture, x, y, anchor: { x: left / width, y: up / height } });
  };
}

const halo = part([32, 32, 32, 32], (brush) => {
  const colours = ['#fff', '#fff8', '#fff4', '#ffffff1a', '#ffffff08', '#fff0'];
  fill(brush, around(brush, [0, 0], 32, ...colours), oval(0, 0, 32));
});

/** A pool of light, `tiles` across. */
export function light(tint: number, tiles: number, x = 0, y = 0): Sprite {
  const sprite = Object.assign(halo(x, y), { tint, blendMode: 'add' } as const);
  sprite.scale.set(tiles);
  return sprite;
}

export const FIRELIGHT = 0xffa040;

export const flame = part([16, 46, 16, 6], (brush) => {
  fill(brush, '#ff9438', 'M0 4C-18 4-16-14-7-24Q-6-17-3-16Q-6-32 4-44Q4-30 11-20C18-8 13 4 0 4z');
  fill(brush, '#ffd460', 'M0 4C-12 4-10-8-2-16Q1-20 2-27C14-10 12 4 0 4z');
  fill(brush, '#fffbe8', 'M0 4C-8 3-5-6 1-13C7-5 7 3 0 4z');
});

/** About 1, and never still. */
export function flicker(time: number): number {
  return 1 + 0.05 * Math.sin(time * 11) + 0.04 * Math.sin(time * 17.3);
}

export function burn(fire: Container, size: number, time: number): void {
  fire.scale.set(size / flicker(time), size * flicker(time) ** 2);
  fire.skew.x = 0.12 * Math.sin(time * 6.1);
}

/** Moves a value toward its goal, two thirds of the way in `1 / rate` seconds. */
export function ease(value: number, goal: number, rate: number, seconds: number): number {
  return goal + (value - goal) * Math.exp(-rate * seconds);
}

export function group(...children: Container[]): Container {
  return new Container({ children });
}

type Animate = (seen: SeenEntity, time: number, seconds: number) => void;

/** An entity's look, from a function that puts parts into `body` and says how they move. */
export function figure(
  build: (body: Container, first: SeenEntity, unit: number) => Animate | undefined,
): Look<SeenEntity> {
  return (first, { tile }) => {
    const body = new Container();
    const animate = build(body, first, tile / TILE);
    // So that two of a kind are out of step.
    let time = first.x % 7;
    return {
      view: new Container({ children: [body], scale: tile / TILE }),
      update: (seen, seconds) => animate?.(seen, (time += seconds), seconds),
    };
  };
}
