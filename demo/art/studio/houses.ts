// Housefronts, eight tiles high. The ridge is flat, since heroes walk on it. Doors come apart.
import {
  arch,
  box,
  type Brush,
  type Dice,
  down,
  fill,
  FLAME,
  INK,
  inked,
  inside,
  lump,
  many,
  oval,
  type Painter,
  stroke,
  times,
} from '../../browser/brush.ts';
import type { Sheet } from './sheet.ts';

const RIDGE = 64;
const EAVES = 236;
const BEAM = '#231a2c';

function walls(brush: Brush, dice: Dice, width: number): void {
  const outline = `M62 512L50 ${EAVES - 20}H${width - 50}L${width - 62} 512z`;
  inked(brush, down(brush, EAVES, 512, '#26243e', '#565274', '#5e5674', '#4a4260'), outline, 7);
  inside(brush, outline, () => {
    fill(brush, '#1e1c2e', box(0, 468, width, 44));
    times(width / 16, (i) => {
      fill(brush, i % 3 ? '#3c3c58' : '#4a4a68', lump(dice, i * 16, i % 2 ? 502 : 481, 15, 10));
    });
    const bays = Math.round(width / 100);
    const bay = (width - 112) / bays;
    const frame = many(
      bays,
      (i) => `M${56 + i * bay} 230v96m${i % 2 ? bay : 0} 0l${i % 2 ? -bay : bay}-90`,
    );
    stroke(brush, BEAM, 9, `M0 465H${width}${frame}`);
    stroke(
      brush,
      BEAM,
      15,
      `M56 220L68 466M${width - 56} 220l-12 246M0 326Q${width / 2} 334 ${width} 324`,
    );
  });
}

function roof(brush: Brush, dice: Dice, width: number, hue: number): void {
  const outline = `M6 ${EAVES}Q62 190 70 ${RIDGE}H${width - 70}Q${width - 62} 190 ${width - 6} ${EAVES}Q${width / 2} ${EAVES + 20} 6 ${EAVES}z`;
  inked(brush, INK, outline, 7);
  inside(brush, outline, () => {
    for (let row = 9; row >= 0; row--) {
      for (let x = (row % 2) * -13; x < width; x += 26) {
        const shingle = `M${x} ${RIDGE - 8 + row * 19}v17q13 16 26 0v-17z`;
        stroke(brush, `hsl(${hue} 36% 13%)`, 3, shingle);
        fill(brush, `hsl(${hue} 30% ${36 - row * 1.6 + Math.round(dice(-1, 1)) * 2.5}%)`, shingle);
      }
    }
  });
  inked(brush, `hsl(${hue} 34% 56%)`, box(62, RIDGE, width - 124, 8));
}

function dormer(brush: Brush, x: number): void {
  inked(brush, '#4a4668', arch(x, 206, 36, 92));
  inked(brush, down(brush, 146, 198, '#ff9e40', '#fff2c4'), arch(x, 198, 18, 52), 8);
  stroke(brush, BEAM, 3, `M${x} 148v50m-18-22h36`);
  stroke(brush, BEAM, 11, `M${x - 48} 166Q${x - 18} 146 ${x} 108Q${x + 18} 146 ${x + 48} 166`);
}

function house(hue: number, dormers: number, chimney: number): Painter {
  return (brush, dice) => {
    const { width } = brush.canvas;
    walls(brush, dice, width);
    inked(brush, '#3c3c58', `M${chimney} 90l3-72h34l3 72z`);
    inked(brush, '#5a5a7c', box(chimney - 3, 10, 46, 11));
    roof(brush, dice, width, hue);
    times(dormers, (i) => dormer(brush, width / 2 + (i - (dormers - 1) / 2) * 240));
    times(90, (i) => {
      const y = dice(300, 512);
      fill(
        brush,
        i % 2 ? '#24504c' : '#347064',
        lump(dice, 60 + dice(-10, (y - 290) / 4), y, 7, 6),
      );
    });
  };
}

export const houses: Sheet = {
  width: 512,
  height: 512,
  pictures: { house: house(208, 1, 350), lodge: house(268, 1, 104) },
};

export const halls: Sheet = {
  width: 960,
  height: 512,
  pictures: {
    hall: house(190, 2, 720),
    inn(brush, dice) {
      house(348, 3, 180)(brush, dice);
      brush.translate(448, 0);
      stroke(brush, INK, 4, 'M452 338h54M470 338v14M498 338v14');
      inked(brush, '#7a5240', box(462, 352, 44, 42), 4);
      fill(brush, FLAME, box(472, 364, 17, 21));
      stroke(brush, FLAME, 3, oval(491, 374, 6));
    },
  },
};
