// The built-in art is painted on canvases at start, so there is nothing to download.
import { CanvasSource, Texture } from 'pixi.js';

export type Brush = CanvasRenderingContext2D;

const LARGEST_SPRITE = 256;
const painted = new Map<string, Texture>();

/** Paints a texture the first time that its name is asked for. Names must be of a small, fixed set. */
export function paint(name: string, width: number, height: number, draw: (brush: Brush) => void) {
  let texture = painted.get(name);
  if (!texture) {
    const resource = Object.assign(document.createElement('canvas'), { width, height });
    // Kept off the GPU, where it would be lost together with the WebGL context.
    const brush = resource.getContext('2d', { willReadFrequently: true });
    if (brush) draw(brush);
    // The tiles of an atlas would bleed into each other in its smaller levels, and a gradient needs none.
    const autoGenerateMipmaps = width > 1 && width <= LARGEST_SPRITE;
    const source = new CanvasSource({ resource, label: name, autoGenerateMipmaps });
    texture = new Texture({ source });
    painted.set(name, texture);
  }
  return texture;
}

/** Fills an SVG path. */
export function fill(brush: Brush, colour: string | CanvasGradient, path: string): void {
  brush.fillStyle = colour;
  brush.fill(new Path2D(path));
}

export function stroke(brush: Brush, colour: string, width: number, path: string): void {
  Object.assign(brush, { strokeStyle: colour, lineWidth: width, lineCap: 'round' });
  brush.lineJoin = 'round';
  brush.stroke(new Path2D(path));
}

/** The SVG path of an ellipse. */
export function oval(x: number, y: number, rx: number, ry = rx): string {
  return `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;
}

/** Spreads colours evenly along a gradient. */
export function blend(gradient: CanvasGradient, ...colours: string[]): CanvasGradient {
  colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
  return gradient;
}

/** A soft white light, to be tinted. */
export function halo(): Texture {
  return paint('halo', 64, 64, (brush) => {
    const light = brush.createRadialGradient(32, 32, 0, 32, 32, 32);
    fill(brush, blend(light, '#ffff', '#fff7', '#fff2', '#fff0'), oval(32, 32, 32));
  });
}

export function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return (value ^ (value >>> 15)) >>> 0;
}

/** From 0 up to 1, and the same on every client for the same numbers. */
export function noise(a: number, b: number, c = 0): number {
  let value = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b, 0x165667b1) ^ Math.imul(c + 1, 0x9e3779b1);
  value = Math.imul(value ^ (value >>> 15), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return ((value ^ (value >>> 16)) >>> 0) / 2 ** 32;
}

/** One of a list, always the same for the same text. */
export function pick<T>(list: readonly [T, ...T[]], text: string): T {
  return list[hash(text) % list.length] ?? list[0];
}
