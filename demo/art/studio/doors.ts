// Doorways and other furnishings, four tiles square.
import {
  arch,
  around,
  box,
  type Brush,
  type Dice,
  down,
  erase,
  fill,
  FLAME,
  glint,
  grey,
  INK,
  inked,
  inside,
  lump,
  many,
  oval,
  stroke,
  times,
} from '../../browser/brush.ts';
import type { Sheet } from './sheet.ts';

const STONE = '#6a6c90';
const SHADED = '#34344e';

function surround(brush: Brush, path: string, width: number): void {
  stroke(brush, INK, width + 6, path);
  brush.lineCap = 'butt';
  brush.setLineDash([20, 3]);
  stroke(brush, down(brush, 40, 256, '#8e90b4', STONE, SHADED), width, path);
  brush.setLineDash([]);
  brush.lineCap = 'round';
}

function door(brush: Brush, light: string, dark: string): void {
  const leaf = arch(128, 270, 38, 142);
  surround(brush, leaf, 24);
  inked(brush, down(brush, 128, 256, light, dark), leaf, 4);
  inside(brush, leaf, () => {
    stroke(
      brush,
      '#0005',
      2,
      many(4, (i) => `M${105 + i * 15.5} 120v140`),
    );
    stroke(brush, '#221c2c', 6, 'M88 188h44M88 234h44');
  });
}

function stones(brush: Brush, dice: Dice, left: number, top: number, width: number): void {
  const wall = box(left, top, width, 266 - top);
  inked(brush, '#1e1c2e', wall);
  inside(brush, wall, () => {
    for (let y = top + 10, row = 0; y < 262; y += 19, row++) {
      for (let x = left + (row % 2) * 16; x < left + width + 16; x += 32) {
        fill(brush, dice(0, 1) < 0.5 ? '#4c4c6c' : '#5a5a7c', lump(dice, x, y, 15, 8.5));
      }
    }
  });
}

export const doors: Sheet = {
  width: 256,
  height: 256,
  pictures: {
    door(brush) {
      door(brush, '#c07c48', '#7a4434');
      inked(brush, FLAME, oval(128, 163, 11), 6);
      stroke(brush, FLAME, 3, `${oval(151, 212, 5)}M92 255h72`);
    },
    locked(brush) {
      door(brush, '#5a7a8c', '#2e3c54');
      inked(brush, '#ffc84a', 'M114 196h28v20q-14 16-28 0z', 4);
      fill(brush, INK, `${oval(128, 205, 4)}M126 205h4l1 12h-6z`);
    },
    arch(brush) {
      const way = arch(128, 276, 76, 226);
      surround(brush, way, 44);
      inked(brush, down(brush, 50, 256, '#0d0a18', '#2a1428', '#a04838'), way);
      inked(brush, '#8e90b4', 'M110 14h36l-7 46h-22z', 4);
      fill(brush, FLAME, 'M128 22q14 18 6 25q-6 5-12 0q-8-7 6-25');
    },
    ring(brush, dice) {
      const ring = oval(128, 142, 82, 98);
      surround(brush, ring, 30);
      inked(
        brush,
        around(brush, [128, 150], 100, '#fff6e0', '#ffc0d0', '#b070d0', '#5a3ca0'),
        ring,
      );
      const whorl = many(
        90,
        (i) => `${i ? 'L' : 'M'}${128 + Math.cos(i / 5) * i * 0.82} ${146 + Math.sin(i / 5) * i}`,
      );
      stroke(brush, '#fff5', 3, whorl);
      fill(
        brush,
        '#fff',
        many(9, () => glint(dice(76, 180), dice(80, 210), dice(4, 10))),
      );
      inked(brush, STONE, box(56, 243, 144, 13), 4);
    },
    well(brush, dice) {
      for (const x of [30, 214]) inked(brush, '#5a3c38', box(x, 70, 12, 150), 4);
      inked(brush, '#7a5240', box(40, 112, 176, 11), 4);
      stroke(brush, '#c8a878', 3, `${many(6, (i) => `M${112 + i * 5} 110v15`)}M137 124v34`);
      inked(brush, '#7a5240', 'M123 160h28l-4 26h-20z', 4);
      const roof = 'M4 86Q50 62 66 22H190Q206 62 252 86z';
      inked(brush, '#3c5a78', roof);
      inside(brush, roof, () =>
        stroke(
          brush,
          '#22304c',
          2,
          many(
            52,
            (i) =>
              `M${(i % 13) * 20 + (Math.floor(i / 13) % 2) * 10} ${28 + Math.floor(i / 13) * 15}q10 14 20 0`,
          ),
        ),
      );
      stones(brush, dice, 22, 214, 212);
      inked(brush, '#8e90b4', box(16, 207, 224, 9), 4);
    },
    hearth(brush, dice) {
      stones(brush, dice, 76, -10, 104);
      stones(brush, dice, 44, 130, 168);
      inked(brush, '#7a5240', box(34, 122, 188, 12), 4);
      inked(
        brush,
        around(brush, [128, 250], 90, '#e8782c', '#6a2420', '#1a0e14'),
        arch(128, 258, 50, 102),
      );
      fill(
        brush,
        '#ff9e40',
        'M96 248q-6-22 12-36q0 12 6 14q-2-26 16-42q0 22 12 32q6-4 6-14q20 22 12 46z',
      );
      fill(brush, '#fff2c4', 'M112 248q-2-16 16-32q18 18 16 32z');
      stroke(brush, '#2a1618', 9, 'M96 252l62-5M100 246l60 7');
    },
    gear(brush) {
      brush.translate(128, 128);
      fill(brush, grey(0.85), oval(0, 0, 108));
      erase(brush, oval(0, 0, 84));
      times(18, (i) => {
        brush.rotate(Math.PI / 9);
        fill(brush, grey(0.85), `M-12-104l4-21h16l4 21z${i % 3 ? '' : box(-7, -90, 14, 90)}`);
      });
      stroke(brush, '#fff', 3, oval(0, 0, 96));
      fill(brush, '#fff', oval(0, 0, 26));
      erase(brush, box(-8, -8, 16, 16));
    },
    moon(brush, dice) {
      fill(brush, '#fff4dc', oval(128, 128, 120));
      inside(brush, oval(128, 128, 120), () => {
        fill(
          brush,
          '#efe2d0',
          many(11, () => lump(dice, dice(30, 220), dice(30, 220), dice(8, 30), dice(8, 24))),
        );
      });
    },
    stars(brush, dice) {
      times(34, () =>
        fill(
          brush,
          `rgb(255 255 255 / ${dice(0.3, 0.9)})`,
          oval(dice(4, 252), dice(4, 252), dice(0.5, 1.1)),
        ),
      );
      fill(
        brush,
        '#fff',
        many(3, () => glint(dice(8, 248), dice(8, 248), dice(3, 5))),
      );
    },
    toadstool(brush) {
      fill(brush, down(brush, 70, 256, grey(0.7), '#fff'), 'M104 256q22-90 8-176h28q-6 90 18 176z');
      fill(brush, grey(0.95), oval(126, 80, 112, 15));
      fill(brush, grey(0.68), 'M12 80C24-10 228-10 240 80Q126 58 12 80z');
      fill(brush, '#fff', oval(76, 46, 13, 7) + oval(136, 30, 16, 7) + oval(186, 52, 10, 6));
    },
    pool(brush) {
      const drop = 'M128 3C232 3 253 24 253 128S232 253 128 253S3 232 3 128S24 3 128 3z';
      fill(brush, around(brush, [128, 128], 160, '#fff4', '#fff5', '#fffb'), drop);
      stroke(brush, '#fff', 2.5, drop);
      stroke(brush, '#fff', 5, 'M26 76Q30 34 72 26M24 94v4');
    },
    farTower(brush) {
      fill(
        brush,
        '#fff',
        'M0 256Q70 230 92 196l14-6l8-112l-9-8v-8h46v8l-9 8l8 112l18 8Q196 236 256 256zM104 36q18-10 24-32q6 22 24 32z',
      );
      stroke(brush, '#fff', 3, 'M113 34v30M143 34v30');
    },
    flue: (brush, dice) => stones(brush, dice, 76, -10, 104),
    sails(brush) {
      brush.translate(128, 128);
      const lattice = many(9, (i) => `M0 ${-36 - i * 10.5}h26`);
      times(4, () => {
        brush.rotate(Math.PI / 2);
        fill(brush, '#fff5', box(0, -120, 26, 84));
        stroke(brush, '#fff', 1.5, `${lattice}M13-36v-84M26-36v-84`);
        stroke(brush, '#fff', 4.5, 'M0 0V-124');
      });
      fill(brush, '#fff', oval(0, 0, 10));
    },
  },
};
