// The tiles that a scene with no art is drawn with.
import type { Texture } from 'pixi.js';
import { blend, type Brush, fill, noise, oval, paint, stroke } from '../paint.ts';
import type { Palette } from './palettes.ts';

/** The side of a painted tile, in pixels. */
export const TILE = 64;
export const COLUMNS = 16;
/** Bits for the sides of a rock that face open air. */
export const Open = { up: 1, right: 2, down: 4, left: 8 } as const;
export const ROCK_KINDS = 3;

type Painter = (brush: Brush, palette: Palette) => void;
const SQUARE = 'M0 0h64v64h-64z';

const PIECES = {
  grass: (brush, palette) => blades(brush, palette, 1),
  reeds: (brush, palette) => blades(brush, palette, 2),
  mushroom(brush, { light, leaf }) {
    const glow = brush.createRadialGradient(32, 42, 0, 32, 42, 30);
    fill(brush, blend(glow, `${light}66`, `${light}1c`, `${light}00`), SQUARE);
    stroke(brush, leaf, 3, 'M28 64q-2-10 1-20M43 64q2-5 0-10');
    fill(brush, light, 'M17 46q12-20 24 0zM36 55q7-12 14 0z');
  },
  vine(brush, { moss }) {
    stroke(brush, moss, 2, 'M20 0q-5 16 0 30t-1 26M44 0q4 12-1 28');
    for (let i = 0; i < 5; i++) fill(brush, moss, oval(i % 2 ? 24 : 14, 10 + i * 11, 4.5, 2.6));
    fill(brush, moss, oval(49, 12, 4, 2.4) + oval(41, 27, 4, 2.4));
  },
  stalactite: (brush, { rock }) => fill(brush, rock, 'M6 0l9 22l7-15l11 37l10-35l6 9l8-18z'),
  platform(brush) {
    fill(brush, '#3d2a22', 'M8 12h9l-4 14zM47 12h9l-5 14z');
    fill(brush, '#7d5638', 'M0 0h64v14h-64z');
    fill(brush, '#c39462', 'M0 0h64v4h-64z');
    fill(brush, '#4a3226', `M0 12h64v3h-64zM62 0h2v14h-2z${oval(12, 8, 1.5)}${oval(51, 8, 1.5)}`);
  },
  ladder(brush) {
    stroke(brush, '#b08454', 5, 'M14 10h36M14 31h36M14 53h36');
    stroke(brush, '#7d5638', 6, 'M13 0v64M51 0v64');
  },
  spikes(brush) {
    fill(brush, '#8e2f45', 'M6 64l12-34l10 34zM34 64l12-38l12 38z');
    for (const [x, top] of [
      [0, 22],
      [21, 8],
      [42, 18],
    ] as const) {
      fill(brush, '#f3e6e4', `M${x} 64L${x + 11} ${top}L${x + 22} 64z`);
      fill(brush, '#c9566a', `M${x + 11} 64V${top}L${x + 22} 64z`);
    }
  },
  water: (brush) => fill(brush, '#1c7fd0a0', SQUARE),
  wave0: (brush) => wave(brush, 0),
  wave1: (brush) => wave(brush, 1),
  wave2: (brush) => wave(brush, 2),
  wave3: (brush) => wave(brush, 3),
  floor: (brush, palette) => flagstones(brush, palette, 'M2 2h60v60h-60z'),
  cobbles: (brush, palette) =>
    flagstones(brush, palette, 'M2 2h34v28h-34zM39 2h23v28h-23zM2 33h60v29h-60z'),
  shadow: (brush) =>
    fill(brush, blend(brush.createLinearGradient(0, 0, 0, 30), '#0007', '#0000'), SQUARE),
} satisfies Record<string, Painter>;
export type Piece = keyof typeof PIECES;

const PAINTERS: Painter[] = [
  ...Array.from(
    { length: 16 * ROCK_KINDS },
    (_, i): Painter =>
      (brush, palette) =>
        rock(brush, palette, i % 16, i),
  ),
  ...Object.values(PIECES),
];
export const FRAME_COUNT = PAINTERS.length;
const PIECE_NAMES = Object.keys(PIECES);

export function rockFrame(open: number, kind: number): number {
  return kind * 16 + open;
}

export function pieceFrame(piece: Piece): number {
  return 16 * ROCK_KINDS + PIECE_NAMES.indexOf(piece);
}

export function tileset(palette: Palette): Texture {
  const rows = Math.ceil(FRAME_COUNT / COLUMNS);
  return paint(`tiles ${palette.name}`, COLUMNS * TILE, rows * TILE, (brush) => {
    PAINTERS.forEach((painter, i) => {
      brush.save();
      brush.translate((i % COLUMNS) * TILE, Math.floor(i / COLUMNS) * TILE);
      brush.clip(new Path2D(SQUARE));
      painter(brush, palette);
      brush.restore();
    });
  });
}

function rock(brush: Brush, palette: Palette, open: number, seed: number): void {
  const { up, right, down, left } = Open;
  const corners = [up | left, up | right, down | right, down | left];
  const outline = new Path2D();
  outline.roundRect(
    0,
    0,
    TILE,
    TILE,
    corners.map((both) => ((open & both) === both ? 14 : 0)),
  );
  brush.clip(outline);
  fill(brush, palette.rock, SQUARE);
  brush.fillStyle = palette.stone;
  brush.globalAlpha = open ? 1 : 0.5;
  for (let i = 0; i < 3; i++) {
    if (!open && noise(seed, i, 2) < 0.45) continue;
    const width = 16 + noise(seed, i) * 24;
    brush.beginPath();
    brush.roundRect(3 + noise(seed, i, 1) * (58 - width), 4 + i * 21, width, 14, 6);
    brush.fill();
  }
  brush.globalAlpha = 1;
  if (open & left) fill(brush, palette.rim, 'M0 0h4q5 16 1 30t-1 34h-4z');
  if (open & right) fill(brush, palette.rim, 'M64 0h-4q-2 20-4 32t4 32h4z');
  if (open & down) fill(brush, palette.rim, 'M0 64v-3q16-4 32-1t32 1v3z');
  if (!(open & up)) return;
  const hang = (i: number) => 16 + noise(seed, i, 3) * 16;
  fill(
    brush,
    palette.moss,
    `M0 0v13Q10 ${hang(0)} 21 13Q32 ${hang(1)} 43 13Q54 ${hang(2)} 64 13V0z`,
  );
  fill(brush, palette.leaf, 'M0 0v5q16 4 32 0t32 0V0z');
}

function blades(brush: Brush, { moss, leaf }: Palette, seed: number): void {
  for (let i = 0; i < 8; i++) {
    const x = 8 + noise(seed, i) * 44;
    const height = 8 + noise(seed, i, 1) * 13 * seed;
    const lean = (noise(seed, i, 2) - 0.5) * 14;
    fill(
      brush,
      i % 2 ? leaf : moss,
      `M${x} 64q0 ${-height / 2} ${lean} ${-height}Q${x + 4} ${64 - height / 2} ${x + 4} 64z`,
    );
  }
}

function wave(brush: Brush, step: number): void {
  const points = Array.from({ length: 19 }, (_, i) => {
    const x = (i - 1) * 4;
    return `${x} ${7 + 2.5 * Math.sin((x / TILE + step / 4) * 2 * Math.PI)}`;
  });
  fill(brush, '#1c7fd0a0', `M${points.join('L')}V64H-4z`);
  stroke(brush, '#d0f0ffcc', 2.5, `M${points.join('L')}`);
}

function flagstones(brush: Brush, { shade, floor }: Palette, stones: string): void {
  fill(brush, shade, SQUARE);
  fill(brush, floor, stones);
}
