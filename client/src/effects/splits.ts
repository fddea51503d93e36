import type { Rect } from '#shared/world/geometry';
import { type Effect, peak, roleAt } from './effect.ts';
import type { Frame } from './frame.ts';

/** Three strips: the outer two move by (dx, dy) screens and the middle one the other way. */
function split(id: string, dx: number, dy: number, cut: (frame: Frame, n: number) => Rect): Effect {
  return {
    id,
    oneScene: true,
    reverse: id,
    draw(frame, t) {
      for (let n = 0; n < 3; n++) {
        const crop = cut(frame, n);
        const shift = (n === 1 ? -1 : 1) * peak(t) ** 3;
        const x = crop.x + dx * shift * frame.width;
        const y = crop.y + dy * shift * frame.height;
        frame.piece(roleAt(t), crop, { ...crop, x, y });
      }
    },
  };
}

export const SPLITS = [
  split('split-rows', -1, 0, ({ width, height }, n) => ({
    x: 0,
    y: (n * height) / 3,
    width,
    height: height / 3,
  })),
  split('split-cols', 0, 1, ({ width, height }, n) => ({
    x: (n * width) / 3,
    y: 0,
    width: width / 3,
    height,
  })),
];
