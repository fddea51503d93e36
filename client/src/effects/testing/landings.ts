// Where a point of a scene must land on a screen of any size, worked out without the effects' code.
// Solid colours cannot tell a move from a slide, or a true perspective from a stretched picture.

type Place = [x: number, y: number];
type Lands = (x: number, y: number, W: number, H: number) => Place;

export interface Landing {
  id: string;
  t: number;
  role: 'out' | 'in';
  /** Points of the scene that are in sight, as fractions of it. */
  from: Place[];
  lands: Lands;
}

const { sin, cos, sqrt, PI } = Math;
const CORNERS: Place[] = [
  [0.1, 0.1],
  [0.9, 0.1],
  [0.1, 0.9],
  [0.9, 0.9],
];
const INNER = CORNERS.map(([u, v]): Place => [0.3 + u * 0.4, 0.3 + v * 0.4]);
/** Far enough out to show a wrong field of view, and still on the screen when tilted. */
const OUTER = CORNERS.map(([u, v]): Place => [0.15 + u * 0.7, 0.15 + v * 0.7]);

function project(X: number, Y: number, Z: number, W: number, H: number): Place {
  const D = H / 1.1566;
  return [W / 2 + (X * D) / (D - Z), H / 2 + (Y * D) / (D - Z)];
}

/** At t = 0.25 the new scene is half in, from the edge in the direction (dx, dy). */
function entering(id: string, dx: number, dy: number, pushes: boolean): Landing[] {
  const towards = (sign: number) =>
    CORNERS.filter(([u, v]) => sign * ((u - 0.5) * dx + (v - 0.5) * dy) > 0);
  const shifted =
    (share: number): Lands =>
    (x, y, W, H) => [x + dx * share * W, y + dy * share * H];
  return [
    { id, t: 0.25, role: 'in', from: towards(-1), lands: shifted(0.5) },
    { id, t: 0.25, role: 'out', from: towards(pushes ? 1 : -1), lands: shifted(pushes ? -0.5 : 0) },
  ];
}

function flip(id: string, t: number, [nearX, nearY]: Place): Landing {
  const a = PI * Math.min(t, 1 - t);
  const s = id.startsWith('zoom') ? Math.max(t, 1 - t) : 1;
  const p = (nearX / Math.hypot(nearX, nearY)) * sin(a);
  const q = (nearY / Math.hypot(nearX, nearY)) * sin(a);
  const L = sqrt(p * p + cos(a) ** 2);
  const lands: Lands = (left, top, W, H) => {
    const [x, y] = [left - W / 2, top - H / 2];
    return project((s * x * cos(a)) / L, s * (y * L - (x * p * q) / L), s * (x * p + y * q), W, H);
  };
  return { id, t, role: t < 0.5 ? 'out' : 'in', from: OUTER, lands };
}

function page(turned: number): Lands {
  return (x, y, W, H) => {
    const A = 100 + 500 * Math.max(0, turned - 0.25) ** 2;
    const theta = (PI / 2) * Math.max(sqrt(turned), 1 - sqrt(turned));
    const R = sqrt(x * x + (H - y + A) ** 2);
    const r = R * sin(theta);
    const beta = Math.asin(x / R) / sin(theta);
    const h1 = R - A - r * (1 - cos(beta)) * sin(theta);
    const z1 = r * (1 - cos(beta)) * cos(theta);
    const rho = (2 - turned) * PI;
    const x2 = r * sin(beta) * cos(rho) + z1 * sin(rho);
    const z2 = Math.max(0.5, (z1 * cos(rho) - x2 * sin(rho)) / 7);
    return project(x2 - W / 2, H / 2 - h1, z2, W, H);
  };
}

const scaled =
  (scale: number, pivot: number): Lands =>
  (x, y, W, H) => [W * pivot + (x - W * pivot) * scale, H / 2 + (y - H / 2) * scale];

/** A quarter of a turn clockwise, at the size that goes with it. */
const quarterTurn: Lands = (x, y, W, H) => [
  W / 2 - (y - H / 2) * 0.875,
  H / 2 + (x - W / 2) * 0.875,
];

/** An eighth of the way into a trip: a quarter into its first hop. */
const hopping =
  (side: number): Lands =>
  (x, y, W, H) => [W / 4 + x / 2 + (side * W) / 8, H / 4 + y / 2 - (3 * W) / 16];

const still: Lands = (x, y) => [x, y];
const at = (id, t, role, lands: Lands, ...from: Place[]): Landing => ({ id, t, role, from, lands });

const NEAR_SIDES: [name: string, out: Place, into: Place][] = [
  ['x-left', [-1, 0], [1, 0]],
  ['x-right', [1, 0], [-1, 0]],
  ['y-up', [0, -1], [0, 1]],
  ['y-down', [0, 1], [0, -1]],
  ['angular-left', [-1, 1], [1, 1]],
  ['angular-right', [1, -1], [-1, -1]],
];

export const LANDINGS: Landing[] = [
  ...['move', 'slide'].flatMap((kind) => [
    ...entering(`${kind}-in-l`, -1, 0, kind === 'slide'),
    ...entering(`${kind}-in-r`, 1, 0, kind === 'slide'),
    ...entering(`${kind}-in-t`, 0, -1, kind === 'slide'),
    ...entering(`${kind}-in-b`, 0, 1, kind === 'slide'),
  ]),
  at('move-out-r', 0.25, 'out', (x, y, W) => [x + W / 2, y], [0.2, 0.3]),
  at('move-out-r', 0.25, 'in', still, [0.2, 0.3]),
  at('shrink-grow', 0.25, 'out', scaled(0.505, 1 / 3), [0.1, 0.2]),
  at('shrink-grow', 0.25, 'in', scaled(0.5005, 2 / 3), ...CORNERS),
  at('roto-zoom', 1 / 16, 'out', quarterTurn, ...INNER),
  at('roto-zoom', 15 / 16, 'in', quarterTurn, ...INNER),
  at('jump-zoom', 1 / 8, 'out', scaled(0.75, 1 / 2), ...CORNERS),
  at('jump-zoom', 9 / 32, 'out', hopping(-1), ...INNER),
  at('jump-zoom', 23 / 32, 'in', hopping(1), ...INNER),
  at('progress-radial-cw', 0.25, 'out', still, [0.2, 0.3], [0.8, 0.9]),
  at('progress-horizontal', 0.25, 'out', still, ...INNER),
  at('progress-in-out', 0.5, 'in', still, ...INNER),
  at('split-rows', 0.75, 'in', (x, y, W) => [x - W / 8, y], [0.5, 0.1], [0.5, 0.9]),
  at('split-cols', 0.75, 'in', (x, y, _, H) => [x, y + H / 8], [0.1, 0.5], [0.9, 0.5]),
  ...['flip', 'zoom-flip'].flatMap((kind) =>
    NEAR_SIDES.flatMap(([name, out, into]) => [
      flip(`${kind}-${name}-over`, 0.15, out),
      flip(`${kind}-${name}-over`, 0.85, into),
    ]),
  ),
  // These are corners of the page's cells, whether it is cut 16 by 12 or 12 by 16.
  at('page-turn-forward', 0.1, 'out', page(0.1), [0.25, 0.25], [0.25, 0.5], [0.5, 0.25]),
  at('page-turn-backward', 0.9, 'in', page(0.1), [0.25, 0.25], [0.25, 0.5], [0.5, 0.25]),
];

/** The back of the page, where it has curled over the front. Needs a wide screen. */
export const CURL = at('page-turn-forward', 0.25, 'out', page(0.25), [15 / 16, 9 / 12]);
