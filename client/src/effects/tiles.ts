import { clamp } from '#shared/world/geometry';
import type { Effect } from './effect.ts';
import type { Frame } from './frame.ts';

const ROWS = 12;
/** Reached only by a screen over ten times as wide as it is high. */
const COLUMNS_MAX = 128;

function columnsOf({ width, height }: Frame): number {
  return clamp(Math.floor((ROWS * width) / height), 1, COLUMNS_MAX);
}

/** Draws a tile of the old scene, squeezed about its centre. Rows count from the bottom. */
function drawTile(frame: Frame, column: number, row: number, scaleX = 1, scaleY = 1): void {
  const width = frame.width / columnsOf(frame);
  const height = frame.height / ROWS;
  const crop = { x: column * width, y: (ROWS - 1 - row) * height, width, height };
  frame.piece('out', crop, {
    x: crop.x + (width * (1 - scaleX)) / 2,
    y: crop.y + (height * (1 - scaleY)) / 2,
    width: width * scaleX,
    height: height * scaleY,
  });
}

function shrunk(numerator: number, denominator: number): number {
  return denominator === 0 ? 1 : Math.min(1, (numerator / denominator) ** 6);
}

type TileSize = (t: number, column: number, row: number, columns: number) => number;

function shrinking(id: string, reverse: string, shape: 'tiles' | 'blinds', size: TileSize): Effect {
  return {
    id,
    reverse,
    draw(frame, t) {
      frame.scene('in');
      const columns = columnsOf(frame);
      for (let column = 0; column < columns; column++) {
        for (let row = 0; row < ROWS; row++) {
          const scale = size(t, column, row, columns);
          drawTile(frame, column, row, shape === 'tiles' ? scale : 1, scale);
        }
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
    const count = ROWS * columnsOf(frame);
    if (lastShuffle.length !== count) lastShuffle = shuffled(count);
    for (const tile of lastShuffle.slice(Math.floor(count * t))) {
      drawTile(frame, Math.floor(tile / ROWS), tile % ROWS);
    }
  },
};

export const TILES = [
  shrinking('fade-tr', 'fade-bl', 'tiles', (t, column, row, columns) =>
    shrunk(column + row, (columns + ROWS) * t),
  ),
  shrinking('fade-bl', 'fade-tr', 'tiles', (t, column, row, columns) =>
    shrunk((columns + ROWS) * (1 - t), column + row),
  ),
  shrinking('fade-up', 'fade-down', 'blinds', (t, _, row) => shrunk(row, ROWS * t)),
  shrinking('fade-down', 'fade-up', 'blinds', (t, _, row) => shrunk(ROWS * (1 - t), row || 0.1)),
  turnOffTiles,
];
