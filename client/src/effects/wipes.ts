import type { Rect } from '#shared/world/geometry';
import type { Effect } from './effect.ts';
import type { Corner, Frame, Role } from './frame.ts';

/** A wipe crops a still of the top scene over the other, which stays live. */
function wipe(name: string, top: Role, crop: (frame: Frame, t: number) => Rect): Effect {
  return {
    id: `progress-${name}`,
    stills: [top],
    draw(frame, t) {
      frame.scene(top === 'in' ? 'out' : 'in');
      frame.piece(top, crop(frame, t));
    },
  };
}

function centred({ width, height }: Frame, share: number): Rect {
  const margin = (1 - share) / 2;
  return { x: width * margin, y: height * margin, width: width * share, height: height * share };
}

function pin(frame: Frame, u: number, v: number): Corner {
  return { x: u * frame.width, y: v * frame.height, u, v };
}

/** Where a clock's hand meets the edge of the screen, measured as if the screen were square. */
function rim(frame: Frame, turns: number): Corner {
  const dx = Math.sin(2 * Math.PI * turns);
  const dy = -Math.cos(2 * Math.PI * turns);
  const reach = 0.5 / Math.max(Math.abs(dx), Math.abs(dy));
  return pin(frame, 0.5 + dx * reach, 0.5 + dy * reach);
}

/** The turns at which the hand passes each corner and comes home. */
const STOPS = [1 / 8, 3 / 8, 5 / 8, 7 / 8, 1];

function radial(name: string, opposite: string, direction: number): Effect {
  return {
    id: `progress-radial-${name}`,
    stills: ['out'],
    reverse: `progress-radial-${opposite}`,
    draw(frame, t) {
      frame.scene('in');
      const centre = pin(frame, 0.5, 0.5);
      let from = t;
      for (const to of STOPS) {
        if (to <= from) continue;
        frame.patch('out', centre, rim(frame, direction * from), rim(frame, direction * to));
        from = to;
      }
    },
  };
}

export const WIPES: Effect[] = [
  radial('cw', 'ccw', 1),
  radial('ccw', 'cw', -1),
  wipe('horizontal', 'out', ({ width, height }, t) => ({
    x: width * t,
    y: 0,
    width: width * (1 - t),
    height,
  })),
  wipe('vertical', 'out', ({ width, height }, t) => ({
    x: 0,
    y: height * t,
    width,
    height: height * (1 - t),
  })),
  { ...wipe('in-out', 'in', centred), reverse: 'progress-out-in' },
  { ...wipe('out-in', 'out', (frame, t) => centred(frame, 1 - t)), reverse: 'progress-in-out' },
];
