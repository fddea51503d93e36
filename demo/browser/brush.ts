// Strokes and shapes on a canvas, for the figures here and for the scenery in art/studio.

export type Brush = CanvasRenderingContext2D;
export type Paint = string | CanvasGradient;
/** Gives a number between two others. */
export type Dice = (low: number, high: number) => number;
export type Painter = (brush: Brush, dice: Dice) => void;
export type Spot = readonly [x: number, y: number];

export const INK = '#0d0c18';
export const FLAME = '#ffd98a';

export function canvasOf(width: number, height: number): Brush {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  // Kept off the GPU, where it would be lost together with the WebGL context.
  const brush = canvas.getContext('2d', { willReadFrequently: true });
  if (!brush) throw new Error('this browser cannot paint on a canvas');
  return Object.assign(brush, { lineCap: 'round', lineJoin: 'round' } as const);
}

/** The same throws for the same seed, so that a picture is the same each time. */
export function diceOf(seed: string): Dice {
  let state = 1;
  for (const letter of seed) state = Math.imul(state, 31) + letter.charCodeAt(0);
  return (low, high) => {
    state = (state + 0x9e3779b9) | 0;
    let value = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((value ^ (value >>> 16)) >>> 0)) / 2 ** 32;
  };
}

/** Paths are SVG's. */
export function fill(brush: Brush, paint: Paint, path: string): void {
  brush.fillStyle = paint;
  brush.fill(new Path2D(path));
}

export function stroke(brush: Brush, paint: Paint, width: number, path: string): void {
  Object.assign(brush, { strokeStyle: paint, lineWidth: width });
  brush.stroke(new Path2D(path));
}

/** A shape with a line of ink around it. */
export function inked(brush: Brush, paint: Paint, path: string, width = 5): void {
  stroke(brush, INK, width, path);
  fill(brush, paint, path);
}

/** Paints only inside a path. */
export function inside(brush: Brush, path: string, draw: () => void): void {
  brush.save();
  brush.clip(new Path2D(path));
  draw();
  brush.restore();
}

export function erase(brush: Brush, path: string, paint: Paint = '#000'): void {
  brush.globalCompositeOperation = 'destination-out';
  fill(brush, paint, path);
  brush.globalCompositeOperation = 'source-over';
}

function spread(gradient: CanvasGradient, colours: string[]): CanvasGradient {
  colours.forEach((colour, i) => gradient.addColorStop(i / (colours.length - 1), colour));
  return gradient;
}

/** A gradient from one height to another. */
export function down(brush: Brush, from: number, to: number, ...colours: string[]) {
  return spread(brush.createLinearGradient(0, from, 0, to), colours);
}

export function across(brush: Brush, from: number, to: number, ...colours: string[]) {
  return spread(brush.createLinearGradient(from, 0, to, 0), colours);
}

export function around(brush: Brush, [x, y]: Spot, radius: number, ...colours: string[]) {
  return spread(brush.createRadialGradient(x, y, 0, x, y, radius), colours);
}

/** From 0, which is black, to 1. */
export function grey(light: number): string {
  return `hsl(0 0% ${Math.round(light * 100)}%)`;
}

export function box(x: number, y: number, width: number, height: number): string {
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

export function oval(x: number, y: number, rx: number, ry = rx): string {
  return `M${x - rx} ${y}a${rx} ${ry} 0 1 1 ${2 * rx} 0a${rx} ${ry} 0 1 1 ${-2 * rx} 0z`;
}

/** A pointed arch that stands on `foot`. */
export function arch(x: number, foot: number, half: number, height: number): string {
  const top = foot - height;
  const spring = top + half * 1.35;
  const [bend, shoulder] = [top + half * 0.55, top + half * 0.15];
  return `M${x - half} ${foot}V${spring}C${x - half} ${bend} ${x - half / 2} ${shoulder} ${x} ${top}
    C${x + half / 2} ${shoulder} ${x + half} ${bend} ${x + half} ${spring}V${foot}z`;
}

/** A blade, thorn or icicle: `width` across at its root, and bent on the way to its tip. */
export function blade(x: number, y: number, width: number, dx: number, dy: number): string {
  const [half, waist] = [width / 2, y + dy * 0.6];
  return `M${x - half} ${y}Q${x - half / 2} ${waist} ${x + dx} ${y + dy}Q${x + half / 2} ${waist} ${x + half} ${y}z`;
}

/** A star of four points. */
export function glint(x: number, y: number, reach: number): string {
  return `M${x} ${y - reach}Q${x} ${y} ${x + reach} ${y}Q${x} ${y} ${x} ${y + reach}Q${x} ${y} ${x - reach} ${y}Q${x} ${y} ${x} ${y - reach}z`;
}

/** A closed line that rounds the corners between spots. */
export function rounded(spots: readonly Spot[], bend = 0.3): string {
  const corners = spots.map(([x, y], i) => {
    const toward = ([a, b]: Spot = [x, y]) => `${x + (a - x) * bend} ${y + (b - y) * bend}`;
    const next = spots[(i + 1) % spots.length];
    return `${i ? 'L' : 'M'}${toward(spots.at(i - 1))}Q${x} ${y} ${toward(next)}`;
  });
  return `${corners.join('')}z`;
}

/** An uneven oval, as of a stone. */
export function lump(dice: Dice, x: number, y: number, rx: number, ry: number): string {
  const spots = times(7, (i): Spot => {
    const [turn, reach] = [((i + dice(-0.25, 0.25)) / 7) * 2 * Math.PI, dice(0.92, 1.16)];
    return [x + Math.cos(turn) * rx * reach, y + Math.sin(turn) * ry * reach];
  });
  return rounded(spots);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** One path from several. */
export function many(count: number, make: (index: number) => string): string {
  return times(count, make).join('');
}
