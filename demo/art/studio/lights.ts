// Soft things, which are small here and stretched in a scene.
import { across, around, box, down, erase, fill, type Painter } from '../../browser/brush.ts';
import type { Sheet } from './sheet.ts';

const ALL = box(0, 0, 96, 96);

export const lights: Sheet = {
  width: 96,
  height: 96,
  pictures: {
    glow: (brush) =>
      fill(
        brush,
        around(
          brush,
          [48, 48],
          48,
          '#fff',
          '#ffffff90',
          '#ffffff48',
          '#ffffff1c',
          '#ffffff08',
          '#fff0',
        ),
        ALL,
      ),
    shaft(brush) {
      fill(
        brush,
        across(brush, 0, 96, '#fff0', '#fff6', '#fffe', '#fff7', '#fffb', '#fff4', '#fff0'),
        ALL,
      );
      erase(brush, ALL, down(brush, 0, 96, '#000', '#0000', '#0005', '#0009', '#000d', '#000'));
    },
    fade: (brush) => fill(brush, down(brush, 0, 96, '#fff0', '#fff2', '#fff8', '#fff'), ALL),
  },
};

/** The colours fill the middle, and the first and last go on above and below for tall screens. */
function sky(...colours: string[]): Painter {
  return (brush) => fill(brush, down(brush, 80, 176, ...colours), box(0, 0, 8, 256));
}

export const skies: Sheet = {
  width: 8,
  height: 256,
  pictures: {
    dusk: sky('#1c1a48', '#3f2f6e', '#96497e', '#ee8468', '#ffc98a'),
    night: sky('#0e1436', '#1a2a5c', '#33508c', '#6f7cb0', '#c79aa8'),
    moonlit: sky('#0b1a2c', '#16384a', '#2f6a70', '#6aa79a'),
    violet: sky('#150f36', '#34206a', '#6a42a0', '#c486cc'),
    dream: sky('#5d4aa8', '#a672c4', '#ee9cbe', '#ffd2b0'),
    blood: sky('#1c0a1c', '#4e1430', '#a02c3c', '#e8683e'),
    dawn: sky('#3f5c9e', '#8a8cc0', '#f0a898', '#ffe0a0'),
    twilight: sky('#0c1234', '#1a2458', '#44407e', '#b0688a', '#ffb27e'),
    cave: sky('#142446', '#27508a', '#4a8cbc', '#356a9c'),
    grotto: sky('#0c2c3c', '#17646c', '#3fb0a0', '#23807e'),
    cistern: sky('#10241f', '#2a5840', '#6ea868', '#4a8a5c'),
  },
};
