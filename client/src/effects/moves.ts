import type { Effect } from './effect.ts';

/** The way from the centre to the edge that the new scene comes from. */
const EDGES = [
  { edge: 'l', opposite: 'r', dx: -1, dy: 0 },
  { edge: 'r', opposite: 'l', dx: 1, dy: 0 },
  { edge: 't', opposite: 'b', dx: 0, dy: -1 },
  { edge: 'b', opposite: 't', dx: 0, dy: 1 },
];

/** Sliding scenes overlap by this many pixels, so that no seam shows. */
const OVERLAP = 0.5;

const moveIns = EDGES.map(
  ({ edge, dx, dy }): Effect => ({
    id: `move-in-${edge}`,
    reverse: edge === 'r' ? 'move-out-r' : undefined,
    draw(frame, t) {
      const left = 1 - Math.sqrt(t);
      frame.scene('out');
      frame.scene('in', { x: dx * frame.width * left, y: dy * frame.height * left });
    },
  }),
);

const moveOut: Effect = {
  id: 'move-out-r',
  reverse: 'move-in-r',
  draw(frame, t) {
    frame.scene('in');
    frame.scene('out', { x: frame.width * Math.sqrt(t) });
  },
};

const slides = EDGES.map(({ edge, opposite, dx, dy }): Effect => {
  const order = dx + dy > 0 ? (['out', 'in'] as const) : (['in', 'out'] as const);
  return {
    id: `slide-in-${edge}`,
    reverse: `slide-in-${opposite}`,
    draw(frame, t) {
      for (const role of order) {
        const way = (role === 'in' ? 1 : 0) - Math.sqrt(t);
        frame.scene(role, {
          x: dx * (frame.width - OVERLAP) * way,
          y: dy * (frame.height - OVERLAP) * way,
        });
      }
    },
  };
});

export const MOVES = [...moveIns, moveOut, ...slides];
