import { fits } from '../movement/spots.ts';
import { TIMINGS } from '../rules.ts';
import { Rig, TILE } from '../testing/rig.ts';
import { isRevealed, Phase } from './hero.ts';

const HALL = `
  ####tt##########
  #..............#
  #..............#
  #..............#
  #..............#
  #..............#
  #..............#
  #..............#
  <..............>
  <.............D>
  <@............D>
  ########..######
  ########vv######`;

function hall(fields = {}, rules = {}) {
  const gates = { left: '<', right: '>', top: 't', bottom: 'v', door: 'D' };
  const all = Object.entries(gates).map(([id, at]) => [id, { at, to: 'x.y', ...fields }]);
  return new Rig(HALL, Object.fromEntries(all), rules);
}
const FLOOR = 11 * TILE;

test.each([
  ['left', 8, 1],
  ['right', 15.5 * TILE, -1],
])('%s: placed on the ground facing inward, it waits and runs in', (gate, x, facing) => {
  const rig = hall();
  expect(rig.arrive(gate, { facing: -facing })).toMatchObject({
    x,
    y: FLOOR,
    facing,
    vx: 0,
    vy: 0,
  });
  expect(rig.playOut()).toEqual([
    ['waiting', 5 + 12],
    ['entering', 10],
  ]);
  expect((rig.hero.x - x) * facing).toBeCloseTo((8 * TILE) / 3, 2);
});

test('top: it hangs at the gate, then drops for a third of a second', () => {
  const rig = hall();
  expect(rig.arrive('top')).toMatchObject({ x: 5 * TILE, y: TILE });
  expect(rig.step({}, 16).y).toBe(TILE);
  expect(rig.step().vy).toBe(12 * TILE);
  expect(rig.playOut()).toEqual([['dropping', 10]]);
  expect(rig.hero.grounded).toBe(false);
});

test('a hard landing drops to the ground, and stuns for half a second', () => {
  const rig = hall({ hardLanding: true });
  rig.arrive('top');
  rig.stepUntil({ moveX: 1 }, (hero) => hero.stunned);
  expect(rig.hero).toMatchObject({ x: 5 * TILE, y: FLOOR, phase: Phase.dropping });
  expect(rig.playOut()).toEqual([['dropping', 15]]);
});

describe('bottom', () => {
  test.each([1, -1])('placed 3 tiles up, it is launched toward facing %i and lands', (facing) => {
    const rig = hall();
    expect(rig.arrive('bottom', { facing })).toMatchObject({ x: 9 * TILE, y: 9 * TILE });
    rig.stepUntil({}, (hero) => hero.phase === Phase.entering);
    const { vy } = rig.hero;
    expect(rig.step({}, 3).vy).toBe(vy);
    expect(rig.step()).toMatchObject({ phase: Phase.dropping, vy: 0, vx: facing * 8 * TILE });
    rig.playOut();
    expect(rig.hero).toMatchObject({ y: FLOOR, facing });
  });

  test("the gate's facing wins over the hero's", () => {
    expect(hall({ facing: 'left' }).arrive('bottom', { facing: 1 }).facing).toBe(-1);
  });

  const shaft = (floor) =>
    new Rig(`@${'.'.repeat(13)}\n${'..............\n'.repeat(8)}${floor}`, {
      bottom: { at: 'v', to: 'x.y' },
    });

  test('with no ledge on the facing side, it uses the other', () => {
    const rig = shaft('######vv^^^^^^');
    rig.arrive('bottom', { facing: 1 });
    rig.playOut();
    expect(rig.hero).toMatchObject({ facing: -1, y: 9 * TILE });
  });

  test('with no ledge at all, control returns at the top of the launch', () => {
    const rig = shaft('vvvvvvvvvvvvvv');
    const { y } = rig.arrive('bottom');
    expect(rig.playOut().map(([phase]) => phase)).toEqual(['waiting', 'entering']);
    expect(rig.hero.y).toBeLessThan(y - 2 * TILE);
    expect(rig.hero.vy).toBe(0);
  });

  test('a drop lasts 2 s at most', () => {
    const rig = hall();
    Object.assign(rig.arrive('bottom'), { countdown: 0 });
    rig.stepUntil({}, (hero) => hero.phase === Phase.dropping);
    expect(rig.hero.countdown).toBe(60);
  });
});

test.each([
  [{}, 15],
  [{ noWalkOut: true }, 10],
])('door %j: it stands idle on the ground, then takes %i ticks', (fields, ticks) => {
  const rig = hall({ ...fields, facing: 'left' });
  const placed = { x: 14.5 * TILE, y: FLOOR, facing: -1 };
  expect(rig.arrive('door')).toMatchObject(placed);
  expect(rig.playOut()).toEqual([
    ['waiting', 12],
    ['entering', ticks],
  ]);
  expect(rig.hero).toMatchObject(placed);
});

test.each([
  ['left', 5, 17],
  ['top', 5, 17],
  ['bottom', 17 + 30, 17],
  ['door', 12 + 30, 12],
])(
  '%s: both delays add to the wait, and the fade-in starts after %i ticks',
  (gate, fadeIn, wait) => {
    const rig = hall({ delay: 0.6 });
    expect(rig.arrive(gate, { delay: 0.4 }).countdown).toBe(wait + 30);
    expect(rig.stepUntil({}, isRevealed)).toBe(fadeIn);
  },
);

test('the timers start once leaving is over and the client is ready', () => {
  const rig = hall();
  Object.assign(rig.arrive('left'), { leavingLeft: 15, ready: false });
  expect(rig.step({}, 100)).toMatchObject({ countdown: 17, leavingLeft: 0 });
  Object.assign(rig.arrive('left'), { leavingLeft: 15 });
  expect(rig.playOut()[0]).toEqual(['waiting', 15 + 17]);
});

test('the entry offset is added', () => {
  expect(hall({ offset: { x: 20, y: 30 } }).arrive('top')).toMatchObject({ x: 100, y: 46 });
});

test('between adjoining scenes a hero keeps its place along the edge', () => {
  expect(hall().arrive('top', { along: 7 }).x).toBe(4 * TILE + 7);
  const floors = new Rig('<...\n<@..\n-...\n<...\n####', { left: { at: '<' } });
  expect(floors.arrive('left', { along: 20 }).y).toBe(2 * TILE);
  expect(floors.arrive('left', { along: 60 }).y).toBe(4 * TILE);
});

test('an entry in a wall takes the nearest free spot', () => {
  const rig = hall({ offset: { x: -30, y: 0 } });
  const hero = rig.arrive('top');
  expect(fits(rig.space, hero)).toBe(true);
  expect(Math.hypot(hero.x - 50, hero.y - TILE)).toBeLessThanOrEqual(TILE);
});

test.each(['left', 'right', 'top', 'bottom', 'door'])(
  'instant, %s: placed where the classic entry ends, with no wait',
  (gate) => {
    const classic = hall({ delay: 1 });
    classic.arrive(gate);
    classic.playOut();
    const instant = hall({ delay: 1 }, { timing: TIMINGS.instant });
    const { x, y } = classic.hero;
    expect(instant.arrive(gate)).toMatchObject({ x, y, countdown: 0 });
    expect(instant.step()).toMatchObject({ x, y, phase: Phase.playing });
  },
);

test.each([
  ['top', 1],
  ['bottom', -1],
])('top-down, %s: a walk-in', (gate, direction) => {
  const rig = hall({}, { view: 'top-down' });
  const { x, y } = rig.arrive(gate);
  expect(rig.playOut()).toEqual([
    ['waiting', 17],
    ['entering', 10],
  ]);
  expect(rig.hero.x).toBe(x);
  expect((rig.hero.y - y) * direction).toBeCloseTo((8 * TILE) / 3, 2);
});
