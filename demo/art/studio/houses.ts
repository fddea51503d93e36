// Housefronts, eight tiles square. The ridge is flat, since heroes walk on it. Doors come apart.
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

function shingles(brush: Brush, dice: Dice, roof: string, hue: number): void {
  inked(brush, INK, roof, 7);
  inside(brush, roof, () => {
    for (let row = 9; row >= 0; row--) {
      times(21, (i) => {
        const [x, y] = [i * 26 - (row % 2) * 13, RIDGE - 8 + row * 19];
        const tile = `M${x} ${y}v17q13 16 26 0v-17z`;
        stroke(brush, `hsl(${hue} 36% 13%)`, 3, tile);
        fill(brush, `hsl(${hue} 30% ${36 - row * 1.6 + Math.round(dice(-1, 1)) * 2.5}%)`, tile);
      });
    }
  });
}

function dormer(brush: Brush, x: number): void {
  inked(brush, '#4a4668', arch(x, 206, 36, 92));
  inked(brush, down(brush, 146, 198, '#ff9e40', '#fff2c4'), arch(x, 198, 18, 52), 8);
  stroke(brush, BEAM, 3, `M${x} 148v50m-18-22h36`);
  stroke(brush, BEAM, 11, `M${x - 48} 166Q${x - 18} 146 ${x} 108Q${x + 18} 146 ${x + 48} 166`);
}

function house(hue: number, dormers: number[], chimney: number): Painter {
  return (brush, dice) => {
    const walls = `M62 512L50 ${EAVES - 20}H462L450 512z`;
    inked(brush, down(brush, EAVES, 512, '#26243e', '#565274', '#5e5674', '#4a4260'), walls, 7);
    inside(brush, walls, () => {
      fill(brush, '#1e1c2e', box(0, 468, 512, 44));
      times(28, (i) =>
        fill(
          brush,
          i % 3 ? '#3c3c58' : '#4a4a68',
          lump(dice, 50 + (i % 14) * 32 + (i > 13 ? 14 : 0), i > 13 ? 502 : 481, 15, 10),
        ),
      );
      stroke(brush, BEAM, 15, 'M56 220L68 466M456 220L444 466M50 326Q256 334 462 324');
      stroke(
        brush,
        BEAM,
        9,
        `M50 465H462${many(4, (i) => `M${136 + i * 80} 230v96`)}M62 324l72-84M450 324l-72-84M218 324l76-84M294 324l-76-84`,
      );
    });
    inked(brush, '#3c3c58', `M${chimney} 90l3-72h34l3 72z`);
    inked(brush, '#5a5a7c', box(chimney - 3, 10, 46, 11));
    shingles(
      brush,
      dice,
      `M6 ${EAVES}Q62 190 70 ${RIDGE}H442Q450 190 506 ${EAVES}Q256 ${EAVES + 20} 6 ${EAVES}z`,
      hue,
    );
    for (const x of dormers) dormer(brush, x);
    inked(brush, `hsl(${hue} 34% 56%)`, box(62, RIDGE, 388, 8));
    fill(
      brush,
      '#2c5a54',
      many(70, () => {
        const y = dice(340, 512);
        return lump(dice, 60 + dice(-10, (y - 330) / 3), y, 8, 6);
      }),
    );
  };
}

export const houses: Sheet = {
  width: 512,
  height: 512,
  pictures: {
    house: house(208, [256], 350),
    inn(brush, dice) {
      house(348, [170, 342], 104)(brush, dice);
      stroke(brush, INK, 4, 'M452 338h54M470 338v14M498 338v14');
      inked(brush, '#7a5240', box(462, 352, 44, 42), 4);
      fill(brush, FLAME, box(472, 364, 17, 21));
      stroke(brush, FLAME, 3, oval(491, 374, 6));
    },
  },
};
