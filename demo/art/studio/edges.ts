// The rim of the ground, in grey. Pieces overlap along a surface, and are turned for walls and roofs.
import {
  blade,
  box,
  type Brush,
  type Dice,
  fill,
  grey,
  inside,
  lump,
  many,
  oval,
  rounded,
  stroke,
} from '../../browser/brush.ts';
import { kinds, type Sheet } from './sheet.ts';

/** The height of the surface in a picture. */
const TOP = 16;
/** The ground's own grey, into which a rim sinks. */
const DEEP = grey(0.16);

function stone(brush: Brush, path: string, light: number): void {
  stroke(brush, DEEP, 4, path);
  fill(brush, grey(light), path);
  inside(brush, path, () => {
    brush.translate(2, 5);
    fill(brush, grey(0.16 + (light - 0.16) * 0.58), path);
  });
}

function rock(brush: Brush, dice: Dice): void {
  for (const [y, size, light] of [
    [60, 9, 0.24],
    [44, 12, 0.42],
  ] as const) {
    for (let x = dice(20, 34); x < 110; x += size * dice(2, 3.4)) {
      stone(brush, lump(dice, x, y + dice(-4, 4), size * dice(0.9, 1.4), size * 0.8), light);
    }
  }
  for (const x of [22, 106, 50, 79]) {
    const depth = dice(10, 17);
    stone(brush, lump(dice, x, TOP + depth - dice(1, 4), dice(14, 18), depth), dice(0.7, 1));
  }
}

function masonry(brush: Brush, dice: Dice): void {
  const course = (y: number, joints: number[], light: number) => {
    joints.slice(1).forEach((right, i) => {
      const [left, top, foot] = [(joints[i] ?? 0) + 2, y + dice(-1.5, 1), y + dice(17, 21)];
      const block = rounded(
        [
          [left, top],
          [right, top + dice(-1, 1)],
          [right, foot],
          [left, foot],
        ],
        0.14,
      );
      stone(brush, block, light * dice(0.8, 1));
    });
  };
  const stray = dice(24, 70);
  course(TOP + 42, [stray, stray + 34], 0.28);
  course(TOP + 21, [20, dice(54, 74), 108], 0.5);
  course(TOP - 1, [4, dice(36, 50), dice(78, 92), 123], 1);
}

function timber(brush: Brush, dice: Dice): void {
  stone(brush, box(22, TOP + 22, 84, 16), 0.36);
  stone(
    brush,
    rounded(
      [
        [5, TOP],
        [123, TOP],
        [123, TOP + 20],
        [5, TOP + 20],
      ],
      0.04,
    ),
    dice(0.85, 1),
  );
  const grain = many(
    3,
    (i) => `M${dice(12, 50)} ${TOP + 8 + i * 4}q20 ${dice(-2, 2)} ${dice(30, 60)} 0`,
  );
  stroke(brush, grey(0.44), 1.2, grain);
  fill(brush, grey(0.28), oval(14, TOP + 12, 2) + oval(114, TOP + 12, 2));
}

/** The bright lip that says: this can be stood on. */
function turf(brush: Brush, dice: Dice): void {
  const drips = many(13, (i) => blade(13 + i * 8.5, TOP + 4, 15, dice(-3, 3), dice(6, 19)));
  fill(brush, grey(0.5), drips);
  fill(
    brush,
    grey(0.78),
    many(14, (i) => oval(10 + i * 8.3, TOP + 3, 8, dice(3.5, 6.5))),
  );
  fill(
    brush,
    '#fff',
    many(22, (i) => blade(9 + i * 5.2, TOP + 1, 4, dice(-4, 4), -dice(3, 11))),
  );
  stroke(brush, '#fff', 3.5, `M6 ${TOP + 1}q28-2 58-1t58 1`);
}

export const edges: Sheet = {
  width: 128,
  height: 80,
  pictures: {
    ...kinds('rock', 6, rock),
    ...kinds('masonry', 4, masonry),
    ...kinds('timber', 2, timber),
    ...kinds('turf', 3, turf),
    ...kinds('rubble', 2, (brush, dice) => {
      for (const x of [26, 62, 98])
        stone(brush, lump(dice, x, dice(24, 56), dice(9, 20), dice(8, 14)), 0.225);
    }),
    sill: (brush) => stroke(brush, '#fff', 3, `M7 ${TOP + 1}H121`),
    deep: (brush) => fill(brush, DEEP, box(0, 0, 128, 80)),
    plain: (brush) => fill(brush, '#fff', box(0, 0, 128, 80)),
  },
};
