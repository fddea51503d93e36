import { DEFAULT_TUNING } from '../rules.ts';
import { Rig, TILE } from '../testing/rig.ts';

const FLAT = `${'....................\n'.repeat(6)}..@.................\n####################`;
const LEDGE = `${'............\n'.repeat(5)}@...........\n###.........\n${'............\n'.repeat(8)}############`;

function jumpHeight(heldTicks, rules = {}) {
  const rig = new Rig(FLAT, {}, rules);
  const floor = rig.hero.y;
  let top = floor;
  for (let tick = 0; tick < 60; tick++) top = Math.min(top, rig.step({ jump: tick < heldTicks }).y);
  return (floor - top) / TILE;
}

test('runs 8 tiles a second, and stops within a tile', () => {
  const rig = new Rig(FLAT);
  const from = rig.step({ moveX: 1 }, 5).x;
  const to = rig.step({ moveX: 1 }, 30).x;
  expect((to - from) / TILE).toBeCloseTo(8, 3);
  expect(rig.step({}, 5).vx).toBe(0);
  expect(rig.hero.x - to).toBeLessThan(TILE);
});

test.each([
  [3, true],
  [4, true],
  [5, false],
])('a wall of %i tiles is cleared: %s', (height, cleared) => {
  const rows = Array.from({ length: 7 }, (_, row) => (row < 7 - height ? '........' : '....####'));
  const rig = new Rig([...rows.slice(0, -1), '..@.####', '########'].join('\n'));
  rig.step({ moveX: 1, jump: true }, 25);
  expect(rig.hero.x > 4 * TILE).toBe(cleared);
});

test('the longer the button is held, the higher the jump', () => {
  const [tap, half, full] = [1, 4, 60].map((ticks) => jumpHeight(ticks));
  expect(tap).toBeLessThan(1.2);
  expect(half).toBeGreaterThan(tap + 1);
  expect(full).toBeGreaterThan(half + 0.5);
});

test.each([20, 30, 60])('a full jump has its stated height at %i ticks a second', (tickRate) => {
  expect(jumpHeight(60, { tickRate })).toBeCloseTo(DEFAULT_TUNING.jumpHeight, 1);
});

test('a held button does not jump again', () => {
  const rig = new Rig(FLAT);
  rig.step({ jump: true });
  rig.stepUntil({ jump: true }, (hero) => hero.grounded);
  expect(rig.step({ jump: true }, 3).grounded).toBe(true);
});

test.each([
  [2, true],
  [3, false],
])('%i ticks after leaving a ledge a jump works: %s', (ticks, works) => {
  const rig = new Rig(LEDGE);
  rig.stepUntil({ moveX: 1 }, (hero) => !hero.grounded);
  rig.step({}, ticks);
  expect(rig.step({ jump: true }).vy < 0).toBe(works);
});

test.each([
  [4, true],
  [6, false],
])('a jump pressed %i ticks before landing is kept: %s', (early, kept) => {
  const fall = () => {
    const rig = new Rig(LEDGE);
    rig.stepUntil({ moveX: 1 }, (hero) => !hero.grounded);
    return rig;
  };
  const ticks = fall().stepUntil({}, (hero) => hero.grounded);
  const rig = fall();
  rig.step({}, ticks - early);
  expect(rig.step({ jump: true }, early + 1).vy < 0).toBe(kept);
});

test('a one-way platform is jumped through, stood on, and left with down and jump', () => {
  const rig = new Rig('...\n...\n...\n---\n...\n.@.\n###');
  rig.step({ jump: true }, 30);
  expect(rig.hero).toMatchObject({ y: 3 * TILE, grounded: true });
  rig.step();
  rig.step({ moveY: 1, jump: true }, 20);
  expect(rig.hero).toMatchObject({ y: 6 * TILE, grounded: true });
});

test('a ladder is climbed to its top, stood on, and climbed down', () => {
  const rig = new Rig('...\n...\n.H#\n.H#\n.H#\n.H#\n@H#\n###');
  rig.step({ moveX: 1 }, 10);
  rig.step({ moveY: -1 }, 10);
  const hanging = rig.hero.y;
  expect(rig.step({}, 10).y).toBe(hanging);
  rig.step({ moveY: -1 }, 40);
  expect(rig.step({}, 10)).toMatchObject({ y: 2 * TILE, grounded: true });
  rig.step({ moveX: -1 }, 2);
  expect(rig.step({ moveY: 1 }, 40).y).toBe(7 * TILE);
});

test('a hero sinks slowly in water, and leaps out of it', () => {
  const rig = new Rig(`.....\n.....\n.....\n.@...\n${'~~~##\n'.repeat(6)}#####`);
  expect(rig.step({}, 30).vy / TILE).toBeLessThan(2);
  rig.step({ jump: true, moveX: 1 }, 90);
  expect(rig.step({}, 30)).toMatchObject({ y: 4 * TILE, grounded: true });
});

test('top-down: no gravity, and no faster on a diagonal', () => {
  const rig = new Rig(
    `@${'.'.repeat(11)}\n${'............\n'.repeat(11)}`,
    {},
    { view: 'top-down' },
  );
  expect(rig.step({}, 10).y).toBe(TILE);
  const { vx, vy } = rig.step({ moveX: 1, moveY: 1 }, 10);
  expect(Math.hypot(vx, vy) / TILE).toBeCloseTo(8, 3);
});
