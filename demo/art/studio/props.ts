// Small things in their own colours, two tiles square. They stand on the bottom, or hang from the top.
import {
  arch,
  blade,
  box,
  type Brush,
  type Dice,
  down,
  fill,
  FLAME,
  INK,
  inked,
  inside,
  many,
  oval,
  type Painter,
  stroke,
  times,
} from '../../browser/brush.ts';
import { briar } from './growth.ts';
import { kinds, type Sheet } from './sheet.ts';

const WOOD = '#7a5240';
const DARK_WOOD = '#3c2830';
const PALE_WOOD = '#e0b078';
const CLOTHS = ['#c8584e', '#e0a850', '#4e9a94', '#8a6ab8', '#d8c8a8'];
const cloth = (i: number) => CLOTHS[Math.floor(i) % CLOTHS.length] ?? WOOD;

function mushrooms(brush: Brush, dice: Dice): void {
  for (const [x, size] of [
    [40, 0.6],
    [88, 0.45],
    [62, 1],
  ] as const) {
    const [top, half, tip] = [128 - size * dice(48, 66), size * 25, x + dice(-9, 9)];
    stroke(brush, '#6fb8c0', 2 + size * 5, `M${x} 128Q${x - 4} ${top + 20} ${tip} ${top}`);
    fill(brush, '#eafff4', oval(tip, top, half, size * 5));
    const cap = `M${tip - half} ${top}c0 ${-half} ${2 * half} ${-half} ${2 * half} 0q${-half} ${-size * 5} ${-2 * half} 0`;
    fill(brush, down(brush, top - half, top, '#2fa8c0', '#8ff8dc'), cap);
    fill(
      brush,
      '#eafff4',
      many(3, (i) =>
        oval(tip + (i - 1) * half * 0.5, top - half * (i === 1 ? 0.55 : 0.32), size * 2.4),
      ),
    );
  }
}

function crystals(brush: Brush, dice: Dice): void {
  for (const turn of [-0.8, 0.7, -0.3, 0.15]) {
    const length = dice(50, 70) - Math.abs(turn) * 36;
    brush.setTransform(
      Math.cos(turn),
      Math.sin(turn),
      -Math.sin(turn),
      Math.cos(turn),
      64 + turn * 16,
      132,
    );
    fill(
      brush,
      down(brush, -length, 0, '#8fd4ff', '#2c4ca0'),
      `M-7 0L-9 ${12 - length}L0 ${-length}L9 ${12 - length}L7 0z`,
    );
    fill(
      brush,
      down(brush, -length, 0, '#f0fcff', '#4a84d0'),
      `M-7 0L-9 ${12 - length}L0 ${-length}V0z`,
    );
  }
}

/** All that hurts is bone white with a red tip, and nothing else is. */
function barbs(brush: Brush, dice: Dice): void {
  for (const [x, height] of [
    [46, 40],
    [82, 42],
    [36, 30],
    [92, 30],
    [55, 56],
    [73, 54],
  ] as const) {
    const top = height * dice(0.9, 1.12);
    const paint = down(
      brush,
      128 - top,
      128,
      '#ff3c54',
      '#ff6a70',
      '#fbe9dc',
      '#e0c8c4',
      '#6a4458',
    );
    inked(brush, paint, blade(x, 130, 17, (x - 64) * 0.3, -top), 4);
  }
}

function pane(brush: Brush, glass: string[]): void {
  const frame = arch(64, 112, 27, 84);
  stroke(brush, '#1c1626', 12, frame);
  fill(brush, down(brush, 28, 112, ...glass), frame);
  stroke(brush, '#3a2430', 4, 'M64 30v82M38 66h52M38 90h52');
  inked(brush, WOOD, box(28, 113, 72, 6), 3);
}

function ripple(phase: number): Painter {
  return (brush) => {
    const line = many(
      35,
      (i) =>
        `${i ? 'L' : 'M'}${i * 4 - 4} ${76 + 2.5 * Math.sin(((i - 1) / 16 + phase) * 2 * Math.PI)}`,
    );
    fill(brush, down(brush, 72, 128, '#fff9', '#fff2', '#fff0'), `${line}V128H-4z`);
    stroke(brush, '#fff', 3, line);
  };
}

export const props: Sheet = {
  width: 128,
  height: 128,
  loops: { ripple0: { frames: 6, ms: 130 } },
  pictures: {
    ...kinds('mushrooms', 2, mushrooms),
    ...kinds('crystals', 2, crystals),
    ...kinds('barbs', 2, barbs),
    ...Object.fromEntries(times(6, (i) => [`ripple${i}`, ripple(i / 6)])),
    thorns(brush, dice) {
      for (const x of [50, 78]) briar(brush, dice, '#8a2848', [x, 132], 3.6);
      barbs(brush, dice);
    },
    flowers(brush, dice) {
      times(6, (i) => {
        const [x, y] = [28 + i * 14 + dice(-5, 5), dice(76, 106)];
        stroke(brush, '#3f7a6c', 2, `M${48 + i * 6} 128Q${x} 116 ${x} ${y}`);
        fill(
          brush,
          i % 2 ? '#ffe9c0' : '#d8b8ff',
          many(5, (n) => oval(x + Math.sin(n * 1.26) * 4, y + Math.cos(n * 1.26) * 4, 3)),
        );
        fill(brush, '#ffb347', oval(x, y, 2));
      });
    },
    ledge(brush) {
      inked(brush, DARK_WOOD, 'M22 76h14l-4 16h-6zM92 76h14l-4 16h-6z', 3);
      inked(brush, down(brush, 64, 79, '#a87850', WOOD, DARK_WOOD), 'M4 65H124l-2 13H6z', 4);
      stroke(brush, PALE_WOOD, 3, 'M5 65.5H123');
      stroke(brush, DARK_WOOD, 1.2, 'M40 71h34M62 74h26M27 71h2M98 71h2');
    },
    rungs(brush) {
      const rungs = many(6, (i) => `M46 ${11 + i * 21.3}l36 ${i % 2 ? 1.5 : -1.5}`);
      stroke(brush, INK, 9, `${rungs}M45 0v128M83 0v128`);
      stroke(brush, PALE_WOOD, 4.5, rungs);
      stroke(brush, '#a87850', 5, 'M45 0v128M83 0v128');
    },
    lantern(brush) {
      stroke(brush, INK, 2.5, 'M64 0v78');
      inked(brush, down(brush, 88, 116, '#ffb04a', '#fff6d0'), 'M52 90h24l-4 26H56z', 4);
      inked(brush, INK, 'M48 90l16-14l16 14zM55 117h18l-9 6z', 2);
    },
    chain: (brush) =>
      stroke(
        brush,
        '#14121e',
        3.5,
        many(6, (i) => `${oval(64, 7 + i * 21.3, 5, 7)}M64 ${12 + i * 21.3}v12`),
      ),
    bunting(brush) {
      stroke(brush, INK, 1.5, 'M0 4Q64 44 128 4');
      times(6, (i) => {
        const [x, t] = [11 + i * 21.3, (i + 0.5) / 6];
        const [y, slope] = [4 + 80 * t * (1 - t), 4.5 - 9 * t];
        fill(brush, cloth(i), `M${x - 7} ${y - slope}L${x + 7} ${y + slope}L${x} ${y + 18}z`);
      });
    },
    banner(brush) {
      inked(brush, down(brush, 8, 120, '#3a2a5c', '#6a4488'), 'M38 10h52v112l-26-18l-26 18z', 3);
      stroke(brush, INK, 5, 'M30 9h68');
      fill(brush, '#e0a850', `M64 34q22 26 10 40q-10 10-20 0q-10-14 10-40${box(38, 18, 52, 3)}`);
    },
    litPane: (brush) => pane(brush, ['#ff9e40', FLAME, '#fff2c4']),
    nightPane: (brush) => pane(brush, ['#1a2a5c', '#33508c', '#8494c8']),
    barrels(brush) {
      for (const [x, top] of [
        [86, 84],
        [44, 70],
      ] as const) {
        const staves = `M${x - 18} 127Q${x - 27} ${(top + 127) / 2} ${x - 18} ${top}h36Q${x + 27} ${(top + 127) / 2} ${x + 18} 127z`;
        inked(brush, down(brush, top, 127, '#6a4838', DARK_WOOD), staves, 3);
        inside(brush, staves, () => {
          stroke(
            brush,
            '#2a1c26',
            1.5,
            many(4, (i) => `M${x - 14 + i * 9.5} ${top}V127`),
          );
          stroke(brush, '#22202e', 4, `M${x - 26} ${top + 10}h52M${x - 26} 117h52`);
        });
      }
    },
    table(brush) {
      inked(
        brush,
        DARK_WOOD,
        'M38 92h7l-5 36h-6zM83 92h7l4 36h-6zM4 106h22v5h-3v17h-4v-17h-8v17H7v-17H4zM102 106h22v5h-3v17h-4v-17h-8v17h-4v-17h-3z',
        3,
      );
      inked(brush, WOOD, box(26, 86, 76, 7), 3);
      inked(brush, '#b8a890', box(38, 73, 11, 11) + box(76, 66, 6, 18), 3);
      fill(brush, FLAME, 'M79 50q8 12 0 14q-8-2 0-14');
    },
    ...kinds('shelves', 2, (brush, dice) => {
      inked(brush, '#221620', box(20, 8, 88, 120), 3);
      for (const y of [44, 84, 124]) {
        for (let x = 26; x < 96; x += dice(8, 13)) {
          const height = dice(16, 28);
          fill(brush, `${cloth(dice(0, 5))}a0`, box(x, y - height, 7, height));
        }
        fill(brush, WOOD, box(20, y, 88, 4));
      }
      stroke(brush, WOOD, 5, 'M21 128V8h86v120');
    }),
  },
};
