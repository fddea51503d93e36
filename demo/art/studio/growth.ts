// Plants and crags, in grey: small beside the path, or huge and dark in front of it.
import {
  blade,
  type Brush,
  type Dice,
  down,
  fill,
  grey,
  many,
  oval,
  stroke,
  times,
} from '../../browser/brush.ts';
import { kinds, type Sheet } from './sheet.ts';

function grass(brush: Brush, dice: Dice): void {
  for (const light of [0.5, 0.72, 0.95]) {
    const blades = many(7, () => {
      const x = dice(-30, 30);
      return blade(
        64 + x,
        128,
        6,
        x * 0.6 + dice(-10, 10),
        -dice(22, 78 - Math.abs(x)) * (1.4 - light * 0.6),
      );
    });
    fill(brush, grey(light), blades);
  }
}

function fern(brush: Brush, dice: Dice): void {
  for (const lean of [-1, 1, -0.55, 0.5, -0.05]) {
    const paint = grey(0.9 - Math.abs(lean) * 0.4);
    let [x, y, turn] = [64, 128, lean * 0.5];
    const step = dice(5.5, 7.5);
    for (let i = 0; i < 12; i++) {
      turn += lean * 0.13;
      [x, y] = [x + Math.sin(turn) * step, y - Math.cos(turn) * step];
      const reach = Math.min(i * 4, 13 - i);
      const [dx, dy] = [Math.cos(turn) * reach, Math.sin(turn) * reach];
      stroke(brush, paint, 3.4, `M${x - dx} ${y - dy - 3}L${x} ${y + 2}L${x + dx} ${y + dy - 3}`);
    }
  }
}

function creeper(brush: Brush, dice: Dice): void {
  for (const root of [36, 62, 88]) {
    const [length, phase, paint] = [dice(5, 14), dice(0, 6), grey(dice(0.5, 0.9))];
    const at = (i: number) => root + Math.sin(i * 0.6 + phase) * 4;
    stroke(brush, paint, 2, `M${at(0)} 0${many(length, (i) => `L${at(i)} ${i * 9}`)}`);
    fill(
      brush,
      paint,
      many(length, (i) => blade(at(i), i * 9, 9, i % 2 ? 11 : -11, 11)),
    );
  }
}

function stalactites(brush: Brush, dice: Dice): void {
  for (const [x, length, light] of [
    [30, 60, 0.5],
    [96, 74, 0.5],
    [62, 124, 0.7],
  ] as const) {
    const [dx, dy] = [dice(-5, 5), length * dice(0.7, 1)];
    fill(brush, down(brush, 0, dy, grey(0.2), grey(light)), blade(x, 0, 38, dx, dy));
    fill(brush, down(brush, 0, dy, '#fff0', '#fff8'), blade(x - 8, 0, 10, dx + 8, dy));
  }
}

function bush(brush: Brush, dice: Dice): void {
  for (const [reach, light] of [
    [48, 0.8],
    [38, 0.6],
    [24, 0.45],
  ] as const) {
    fill(brush, grey(light), oval(64, 128, reach, reach * 1.1));
    times(24, (i) => {
      const turn = (i / 23) * Math.PI;
      const [x, y] = [64 + Math.cos(turn) * reach, 128 - Math.sin(turn) * reach * dice(0.95, 1.2)];
      fill(
        brush,
        grey(light),
        blade(x, y + 6, 11, Math.cos(turn) * 12 + dice(-5, 5), -dice(10, 17)),
      );
    });
  }
}

/** A thorny stem that curls in on itself. */
export function briar(
  brush: Brush,
  dice: Dice,
  paint: string,
  root: [number, number],
  size: number,
): void {
  let [x, y] = root;
  const way = dice(-1, 1) < 0 ? -1 : 1;
  let turn = -way * dice(0.3, 0.8);
  for (let i = 0; i < 34; i++) {
    turn += way * (0.02 + i * i * 0.00042);
    const step = size * (1 - i / 46);
    const [dx, dy] = [Math.sin(turn) * step, -Math.cos(turn) * step];
    stroke(brush, paint, size * (1.05 - i / 40), `M${x} ${y}l${dx} ${dy}`);
    const side = i % 4 ? 1.5 : -1.5;
    if (i % 2 === 0)
      fill(brush, paint, `M${x} ${y}l${dx + dy * side} ${dy - dx * side}L${x + dx} ${y + dy}z`);
    [x, y] = [x + dx, y + dy];
  }
}

export const growth: Sheet = {
  width: 128,
  height: 128,
  pictures: {
    ...kinds('grass', 3, grass),
    ...kinds('fern', 2, fern),
    ...kinds('creeper', 3, creeper),
    ...kinds('stalactites', 3, stalactites),
    ...kinds('bush', 2, bush),
    ...kinds('briar', 2, (brush, dice) => {
      briar(brush, dice, grey(0.6), [56, 130], 5);
      briar(brush, dice, grey(0.9), [70, 130], 3.8);
    }),
    fence(brush, dice) {
      const pales = many(
        5,
        (i) => `M${8 + i * 25} 128l${dice(-3, 3)} ${-dice(44, 54)}l6-9l6 9L${20 + i * 25} 128z`,
      );
      stroke(brush, grey(0.6), 6, 'M2 94L126 91M2 114L126 115');
      fill(brush, grey(0.9), pales);
    },
  },
};
