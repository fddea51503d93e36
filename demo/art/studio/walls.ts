// The far walls of rooms, in grey. Each repeats both ways.
import {
  arch,
  box,
  type Brush,
  type Dice,
  erase,
  fill,
  grey,
  many,
  oval,
  stroke,
  times,
} from '../../browser/brush.ts';
import type { Sheet } from './sheet.ts';

const SIDE = 384;

function bricks(brush: Brush, dice: Dice): void {
  fill(brush, grey(0.74), box(0, 0, SIDE, SIDE));
  times(24 * 12, (i) => {
    const row = Math.floor(i / 12);
    const [x, paint] = [
      (i % 12) * 32 + (row % 2) * 16,
      grey(dice(0, 1) < 0.3 ? dice(0.68, 0.92) : 0.79),
    ];
    for (const left of [x, x - SIDE]) fill(brush, paint, box(left + 1, row * 16 + 1, 30, 14));
  });
}

/** Cuts an arch out, and rings it with stones. */
function opening(brush: Brush, x: number, foot: number, half: number, height: number): void {
  const path = arch(x, foot, half, height);
  stroke(brush, grey(0.62), 26, path);
  brush.lineCap = 'butt';
  brush.setLineDash([17, 2]);
  stroke(brush, grey(0.96), 22, path);
  brush.setLineDash([]);
  erase(brush, path);
}

export const walls: Sheet = {
  width: SIDE,
  height: SIDE,
  pictures: {
    bricks,
    arcade(brush, dice) {
      bricks(brush, dice);
      for (const x of [96, 288]) opening(brush, x, 372, 72, 316);
      fill(
        brush,
        '#fff',
        many(3, (i) => box(i * 192 - 30, 156, 60, 9) + box(i * 192 - 28, 358, 56, 14)),
      );
      fill(brush, grey(0.95), box(0, 372, SIDE, 12));
    },
    lancets(brush, dice) {
      bricks(brush, dice);
      for (const [x, foot] of [
        [96, 176],
        [288, 368],
      ] as const) {
        opening(brush, x, foot, 38, 150);
        stroke(brush, grey(0.66), 4, `M${x} ${foot}v-100m-38 46h76${oval(x, foot - 116, 16)}`);
      }
    },
    boards(brush, dice) {
      fill(brush, grey(0.66), box(0, 0, SIDE, SIDE));
      times(24, (i) => {
        fill(brush, grey(dice(0.8, 0.92)), box(i * 16 + 1, 0, 15, SIDE));
        fill(brush, grey(0.7), box(i * 16, Math.round(dice(0, SIDE)), 16, 1));
      });
      const braces = many(3, (i) => `M${i * 192 - 52} 12l52 52l52-52M${i * 192} 0V${SIDE}`);
      stroke(brush, grey(0.54), 13, `${braces}M0 7H${SIDE}`);
    },
  },
};
