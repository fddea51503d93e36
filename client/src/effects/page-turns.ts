import type { Effect } from './effect.ts';
import type { Corner, Frame, Role } from './frame.ts';

/** Wraps the page round a cone whose tip is below the hinge, then swings it about the hinge. */
function curl({ width, height }: Frame, turned: number): (u: number, v: number) => Corner {
  const tip = 100 + 500 * Math.max(0, turned - 0.25) ** 2;
  const opening = (Math.PI / 2) * Math.max(Math.sqrt(turned), 1 - Math.sqrt(turned));
  const sinOpening = Math.sin(opening);
  const cosOpening = Math.cos(opening);
  const sinSwing = Math.sin((2 - turned) * Math.PI);
  const cosSwing = Math.cos((2 - turned) * Math.PI);
  return (u, v) => {
    const fromTip = Math.hypot(u * width, (1 - v) * height + tip);
    const radius = fromTip * sinOpening;
    // The opening is never under 45°, so this stays below π: the page cannot wrap into itself.
    const wrap = Math.asin((u * width) / fromTip) / sinOpening;
    const lift = radius * (1 - Math.cos(wrap));
    const depth = lift * cosOpening;
    const x = radius * Math.sin(wrap) * cosSwing + depth * sinSwing;
    const y = height - (fromTip - tip - lift * sinOpening);
    return { x, y, z: Math.max(0.5, (depth * cosSwing - x * sinSwing) / 7), u, v };
  };
}

function drawPage(frame: Frame, role: Role, turned: number): void {
  const [columns, rows] = frame.width > frame.height ? [16, 12] : [12, 16];
  const corner = curl(frame, turned);
  // Paper further from the hinge lies over the rest, so this order needs no depth test.
  for (let column = 0; column < columns; column++) {
    const left = column / columns;
    const right = (column + 1) / columns;
    let topLeft = corner(left, 0);
    let topRight = corner(right, 0);
    for (let row = 1; row <= rows; row++) {
      const bottomLeft = corner(left, row / rows);
      const bottomRight = corner(right, row / rows);
      frame.patch(role, topLeft, topRight, bottomRight, bottomLeft);
      topLeft = bottomLeft;
      topRight = bottomRight;
    }
  }
}

export const PAGE_TURNS: Effect[] = [
  {
    id: 'page-turn-forward',
    reverse: 'page-turn-backward',
    draw(frame, t) {
      frame.scene('in');
      drawPage(frame, 'out', t);
    },
  },
  {
    id: 'page-turn-backward',
    reverse: 'page-turn-forward',
    draw(frame, t) {
      frame.scene('out');
      drawPage(frame, 'in', 1 - t);
    },
  },
];
