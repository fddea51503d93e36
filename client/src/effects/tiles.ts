import { clamp, type Rect } from '#shared/world/geometry';
import type { Effect } from './effect.ts';
import type { Frame } from './frame.ts';

const ROWS = 12;
/** Reached only by a screen over ten times as wide as it is high. */
const COLUMNS_MAX = 128;

function columnsOf({ width, height }: Frame): number {
  return clamp(Math.floor((ROWS * width) / height), 1, COLUMNS_MAX);
}

/** The rectangle of a tile. Rows count from the bottom. */
function tileAt(frame: Frame, columns: number, column: number, row: number): Rect {
  const width = frame.width / columns;
  const height = frame.height / ROWS;
  return { x: column * width, y: (ROWS - 1 - row) * height, width, height };
}

function squeezed({ x, y, width, height }: Rect, scaleX: number, scaleY: number): Rect {
  return {
    x: x + (width * (1 - scaleX)) / 2,
    y: y + (height * (1 - scaleY)) / 2,
    width: width * scaleX,
    height: height * scaleY,
  };
}

function shrunk(numerator: number, denominator: number): number {
  return numerator >= denominator ? 1 : (numerator / denominator) ** 6;
}

/** `size` is given a tile's steps from the bottom left corner, and those of a whole sweep. */
function diagonal(
  id: string,
  reverse: string,
  size: (t: number, steps: number, sweep: number) => number,
): Effect {
  return {
    id,
    reverse,
    draw(frame, t) {
      frame.scene('in');
      const columns = columnsOf(frame);
      for (let column = 0; column < columns; column++) {
        for (let row = 0; row < ROWS; row++) {
          const tile = tileAt(frame, columns, column, row);
          const scale = size(t, column + row, columns + ROWS);
          frame.piece('out', tile, squeezed(tile, scale, scale));
        }
      }
    },
  };
}

function blinds(id: string, reverse: string, size: (t: number, row: number) => number): Effect {
  return {
    id,
    reverse,
    draw(frame, t) {
      frame.scene('in');
      for (let row = 0; row < ROWS; row++) {
        const slat = tileAt(frame, 1, 0, row);
        frame.piece('out', slat, squeezed(slat, 1, size(t, row)));
      }
    },
  };
}

/** The same shuffle every time, so that a frame depends on nothing but `t`. */
function shuffled(count: number): number[] {
  const order: number[] = [];
  let seed = 1;
  for (let tile = 0; tile < count; tile++) {
    seed = (seed * 48271) % 0x7fffffff;
    order.splice(seed % (tile + 1), 0, tile);
  }
  return order;
}

let lastShuffle: number[] = [];

const turnOffTiles: Effect = {
  id: 'turn-off-tiles',
  reverse: 'turn-off-tiles',
  draw(frame, t) {
    frame.scene('in');
    const columns = columnsOf(frame);
    const count = ROWS * columns;
    if (lastShuffle.length !== count) lastShuffle = shuffled(count);
    for (const tile of lastShuffle.slice(Math.floor(count * t))) {
      frame.piece('out', tileAt(frame, columns, Math.floor(tile / ROWS), tile % ROWS));
    }
  },
};

export const TILES = [
  diagonal('fade-tr', 'fade-bl', (t, steps, sweep) => shrunk(steps, sweep * t)),
  diagonal('fade-bl', 'fade-tr', (t, steps, sweep) => shrunk(sweep * (1 - t), steps)),
  blinds('fade-up', 'fade-down', (t, row) => shrunk(row, ROWS * t)),
  blinds('fade-down', 'fade-up', (t, row) => shrunk(ROWS * (1 - t), row || 0.1)),
  turnOffTiles,
];
