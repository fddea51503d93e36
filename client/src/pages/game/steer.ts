// Working a menu with directions.
import type { Point } from '#shared/world/geometry';

const WAYS: Readonly<Record<string, Point>> = {
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
};
/** How much worse it is to lie beside the way than further along it. */
const SIDEWAYS_COST = 3;

/** Moves the focus to the nearest control in that direction; with none, round to the farthest behind. */
export function steer(menu: Element, direction: string): void {
  const way = WAYS[direction];
  if (!way) return;
  const controls = controlsOf(menu);
  const focused = controls.find((control) => control === document.activeElement);
  if (!focused) return controls[0]?.focus();
  const from = focused.getBoundingClientRect();
  const gap = (a: number, b: number, c: number, d: number) => Math.max(0, c - b, a - d);
  const others = controls.flatMap((control) => {
    const to = control.getBoundingClientRect();
    const [dx, dy] = [
      to.left + to.right - from.left - from.right,
      to.top + to.bottom - from.top - from.bottom,
    ];
    const gaps = {
      x: gap(from.left, from.right, to.left, to.right),
      y: gap(from.top, from.bottom, to.top, to.bottom),
    };
    const [along, aside] = way.x === 0 ? [gaps.y, gaps.x] : [gaps.x, gaps.y];
    // Sideways, only within a row.
    if (along === 0 || (way.x !== 0 && aside > 0)) return [];
    const ahead = (dx * way.x + dy * way.y) / 2;
    return { control, behind: ahead < 0, cost: ahead + SIDEWAYS_COST * aside };
  });
  others.sort((a, b) => Number(a.behind) - Number(b.behind) || a.cost - b.cost);
  others[0]?.control.focus();
}

/** Presses the button that has the focus, or else the menu's first. */
export function choose(menu: Element): void {
  const controls = controlsOf(menu);
  const focused = controls.find((control) => control === document.activeElement);
  (focused ?? controls.find((control) => control.matches('button')))?.click();
}

function controlsOf(menu: Element): HTMLElement[] {
  const all = menu.querySelectorAll<HTMLElement>('button:enabled, input');
  return [...all].filter((control) => control.getClientRects().length > 0);
}
