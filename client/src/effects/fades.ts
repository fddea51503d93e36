import { type Effect, peak, roleAt } from './effect.ts';

function fadeThrough(id: string, color: number): Effect {
  return {
    id,
    oneScene: true,
    reverse: id,
    draw(frame, t) {
      if (t !== 0.5) frame.scene(roleAt(t));
      frame.fill(color, peak(t));
    },
  };
}

export const FADE = fadeThrough('fade', 0x000000);

const crossFade: Effect = {
  id: 'cross-fade',
  stills: ['out', 'in'],
  reverse: 'cross-fade',
  draw(frame, t) {
    frame.scene('in');
    frame.scene('out', { alpha: 1 - t });
  },
};

export const FADES = [FADE, fadeThrough('fade-white', 0xffffff), crossFade];
