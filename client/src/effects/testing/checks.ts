// What each effect must show on a 4:3 screen, going from red to blue on green.
import { BLACK, BLUE, GREEN, RED } from '../../director/testing/open-rig.ts';

type Color = number[];
/** A point, as fractions of the screen, and its colour. */
type Probe = [x: number, y: number, color: Color];
/** The colour everywhere, or nothing where any will do. */
type Pattern = (x: number, y: number) => Color | undefined;

export interface Check {
  id: string;
  t: number;
  probes: Probe[];
  /** It holds on a screen of any shape. */
  anyShape: boolean;
}

/** Samples a pattern on a grid whose points lie close to both sides of every eighth and twelfth. */
export function sample(pattern: Pattern): Probe[] {
  const places = Array.from({ length: 24 }, (_, n) => [
    n / 24 + 0.006,
    (n + 1) / 24 - 0.006,
  ]).flat();
  return places.flatMap((x) =>
    places.flatMap((y): Probe[] => {
      const color = pattern(x, y);
      return color ? [[x, y, color]] : [];
    }),
  );
}

const everywhere = (id: string, t: number, pattern: Pattern): Check => ({
  id,
  t,
  probes: sample(pattern),
  anyShape: true,
});
const points = (id: string, t: number, ...probes: Probe[]): Check => ({
  id,
  t,
  probes,
  anyShape: false,
});
const blueWhere = (id: string, t: number, isBlue: (x: number, y: number) => boolean) =>
  everywhere(id, t, (x, y) => (isBlue(x, y) ? BLUE : RED));

const inMiddle = (x: number, y: number) => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 0.25;
const inGap = (across: number, along: number) =>
  Math.floor(across * 3) === 1 ? along < 1 / 8 : along > 7 / 8;
const diagonal = (x: number, y: number) => Math.floor(x * 16) + Math.floor((1 - y) * 12);
/** Points on a tile's edge belong to neither tile. */
const tiles = (pattern: Pattern) =>
  sample((x, y) => (Math.abs(((x * 16) % 1) - 0.5) < 0.45 ? pattern(x, y) : undefined));

/** The points that are red and those that are green at t = 0.25, as x, y, x, y. */
const FLIPS: [id: string, red: number[], green: number[]][] = [
  ['flip-x-left-over', [0.15, 0.5, 0.03, 0.5], [0.85, 0.5]],
  ['flip-x-right-over', [0.85, 0.5, 0.97, 0.5], [0.15, 0.5]],
  ['flip-y-up-over', [0.5, 0.15, 0.06, 0.5], [0.5, 0.85]],
  ['flip-y-down-over', [0.5, 0.85, 0.06, 0.5], [0.5, 0.15]],
  ['flip-angular-left-over', [0.2, 0.8, 0.8, 0.8], [0.8, 0.2]],
  ['flip-angular-right-over', [0.8, 0.2, 0.2, 0.2], [0.2, 0.8]],
  ['zoom-flip-x-left-over', [0.15, 0.5], [0.85, 0.5, 0.03, 0.5]],
  ['zoom-flip-x-right-over', [0.85, 0.5], [0.15, 0.5, 0.97, 0.5]],
  ['zoom-flip-y-up-over', [0.5, 0.15], [0.5, 0.85, 0.06, 0.5]],
  ['zoom-flip-y-down-over', [0.5, 0.85], [0.5, 0.15, 0.06, 0.5]],
  ['zoom-flip-angular-left-over', [0.2, 0.8, 0.03, 0.5], [0.8, 0.2, 0.8, 0.8]],
  ['zoom-flip-angular-right-over', [0.8, 0.2, 0.97, 0.5], [0.2, 0.8, 0.2, 0.2]],
];

function pairs(list: number[], color: Color): Probe[] {
  return list.flatMap((x, n): Probe[] => (n % 2 === 0 ? [[x, list[n + 1], color]] : []));
}

export const CHECKS: Check[] = [
  ...['move', 'slide'].flatMap((kind) => [
    blueWhere(`${kind}-in-l`, 0.25, (x) => x < 0.5),
    blueWhere(`${kind}-in-r`, 0.25, (x) => x > 0.5),
    blueWhere(`${kind}-in-t`, 0.25, (_, y) => y < 0.5),
    blueWhere(`${kind}-in-b`, 0.25, (_, y) => y > 0.5),
  ]),
  blueWhere('move-out-r', 0.25, (x) => x < 0.5),
  {
    ...points('shrink-grow', 0.25, [0.25, 0.5, RED], [0.5, 0.5, BLUE], [0.9, 0.5, GREEN]),
    anyShape: true,
  },
  points('roto-zoom', 1 / 32, [0.2, 0.1, RED], [0.8, 0.1, GREEN]),
  points('jump-zoom', 0.3125, [0.25, 0.2, RED], [0.25, 0.6, GREEN]),
  everywhere('fade', 0.25, () => [128, 0, 0]),
  everywhere('fade', 0.5, () => BLACK),
  everywhere('fade-white', 0.25, () => [255, 128, 128]),
  everywhere('fade-white', 0.5, () => [255, 255, 255]),
  everywhere('cross-fade', 0.25, () => [191, 0, 64]),

  blueWhere('progress-radial-cw', 0.25, (x, y) => x > 0.5 && y < 0.5),
  blueWhere('progress-radial-ccw', 0.25, (x, y) => x < 0.5 && y < 0.5),
  everywhere('progress-radial-cw', 3 / 8, (x, y) => {
    if (Math.abs(x - y) < 0.005) return undefined;
    return x > 0.5 && y < x ? BLUE : RED;
  }),
  blueWhere('progress-horizontal', 0.25, (x) => x < 0.25),
  blueWhere('progress-vertical', 0.25, (_, y) => y < 0.25),
  blueWhere('progress-in-out', 0.5, inMiddle),
  blueWhere('progress-out-in', 0.5, (x, y) => !inMiddle(x, y)),

  points(
    'fade-tr',
    0.5,
    ...tiles((x, y) => (diagonal(x, y) >= 14 ? RED : diagonal(x, y) === 0 ? BLUE : undefined)),
  ),
  points(
    'fade-bl',
    0.5,
    [0.99, 0.01, BLUE],
    ...tiles((x, y) => (diagonal(x, y) <= 14 ? RED : undefined)),
  ),
  everywhere('fade-up', 0.5, (_, y) => (y < 0.5 ? RED : y > 11 / 12 ? BLUE : undefined)),
  everywhere('fade-down', 0.5, (_, y) => (y > 5 / 12 ? RED : y < 0.011 ? BLUE : undefined)),
  everywhere('split-rows', 0.25, (x, y) => (inGap(y, x) ? GREEN : RED)),
  everywhere('split-cols', 0.25, (x, y) => (inGap(x, 1 - y) ? GREEN : RED)),

  ...FLIPS.flatMap(([id, red, green]) => [
    points(id, 0.25, [0.5, 0.5, RED], ...pairs(red, RED), ...pairs(green, GREEN)),
    points(id, 0.75, [0.5, 0.5, BLUE]),
  ]),

  points('page-turn-forward', 0.25, [0.1, 0.5, RED], [0.9, 0.5, BLUE]),
  points('page-turn-forward', 0.55, ...sample(() => BLUE)),
  points('page-turn-backward', 0.75, [0.1, 0.5, BLUE], [0.9, 0.5, RED]),
  points('page-turn-backward', 0.45, ...sample(() => RED)),
];
