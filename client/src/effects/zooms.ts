import { type Effect, peak, roleAt } from './effect.ts';

const shrinkGrow: Effect = {
  id: 'shrink-grow',
  draw(frame, t) {
    const eased = Math.sqrt(t);
    frame.scene('out', { scale: 1 - 0.99 * eased, pivotX: frame.width / 3 });
    frame.scene('in', { scale: 0.001 + 0.999 * eased, pivotX: (2 * frame.width) / 3 });
  },
};

const rotoZoom: Effect = {
  id: 'roto-zoom',
  oneScene: true,
  reverse: 'roto-zoom',
  draw(frame, t) {
    // The new scene unwinds the two turns that the old one made.
    frame.scene(roleAt(t), { scale: 1 - 0.999 * peak(t), rotation: 4 * Math.PI * peak(t) });
  },
};

const jumpZoom: Effect = {
  id: 'jump-zoom',
  oneScene: true,
  draw(frame, t) {
    const away = peak(t);
    const trip = Math.max(0, 2 * away - 1);
    const hop = (2 * trip) % 1;
    frame.scene(roleAt(t), {
      scale: Math.max(0.5, 1 - away),
      x: (t < 0.5 ? -trip : trip) * frame.width,
      y: -frame.width * hop * (1 - hop),
    });
  },
};

export const ZOOMS = [shrinkGrow, rotoZoom, jumpZoom];
