import fc from 'fast-check';
import { DEFAULTS } from './preset.ts';
import { PARTICLE_PRESETS } from './presets.ts';
import { Swarm } from './swarm.ts';

const HOME = { x: 0, y: 0 };
const STEADY = { ...DEFAULTS, variety: 0 };

const swarmOf = (capacity) => new Swarm(capacity, 7);
const inUse = (swarm) => swarm.specks.slice(0, swarm.used);

test('a full pool drops new particles, and takes them again once the old are gone', () => {
  const swarm = swarmOf(30);
  const late = { ...STEADY, life: 2 };
  swarm.burst(STEADY, HOME, 0);
  swarm.burst(late, HOME, 0);
  expect([swarm.used, swarm.dropped]).toEqual([30, 18]);
  swarm.step(1);
  expect(inUse(swarm).map(({ preset }) => preset)).toEqual(Array(6).fill(late));
  swarm.burst(STEADY, HOME, 0);
  expect([swarm.used, swarm.dropped]).toEqual([30, 18]);
});

test('whatever happens, the same particles are used and none is lost or doubled', () => {
  const presets = fc.constantFrom(...Object.values(PARTICLE_PRESETS));
  const frames = fc.array(fc.tuple(presets, fc.double({ min: 0, max: 1, noNaN: true })));
  fc.assert(
    fc.property(frames, (steps) => {
      const swarm = swarmOf(200);
      const made = new Set(swarm.specks);
      for (const [preset, seconds] of steps) {
        swarm.burst(preset, HOME, 0);
        swarm.step(seconds);
        expect(inUse(swarm).every(({ age, life }) => age < life + 1e-9)).toBe(true);
      }
      expect(new Set(swarm.specks.filter((speck) => made.has(speck))).size).toBe(200);
      swarm.step(20);
      expect(swarm.used).toBe(0);
    }),
  );
});

test('a particle is thrown along its angle and falls', () => {
  const swarm = swarmOf(1);
  swarm.scale = 2;
  swarm.burst({ ...STEADY, spread: 0, speed: 10, gravity: 40 }, { x: 5, y: 5 }, 0);
  for (let frame = 0; frame < 30; frame++) swarm.step(1 / 60);
  expect(swarm.specks[0]).toMatchObject({ x: expect.closeTo(15), y: expect.closeTo(15) });
});

test('a stream keeps its rate inside its area, and does not make up for a pause', () => {
  const swarm = swarmOf(2000);
  const preset = { ...STEADY, rate: 10 };
  const area = { x: 10, y: 20, width: 4, height: 30 };
  for (let frame = 0; frame < 6000; frame++) swarm.stream(preset, area, 1 / 60, 0);
  expect(Math.abs(swarm.used - 1000)).toBeLessThan(100);
  expect(inUse(swarm).filter(({ x, y }) => x < 10 || x > 14 || y < 20 || y > 50)).toEqual([]);
  swarm.used = 0;
  swarm.stream(preset, area, 60, 0);
  expect(swarm.used).toBe(1);
});

test.each([
  ['ring', [1, 1, 1, 1]],
  ['star', [1, 0.42, 1, 0.42]],
])('a %s burst leaves in that shape', (shape, reaches) => {
  const swarm = swarmOf(10);
  swarm.burst({ ...STEADY, shape, count: 10, speed: 1 }, HOME, -90);
  const speeds = swarm.specks.slice(0, 4).map(({ vx, vy }) => Math.hypot(vx, vy));
  expect(speeds).toEqual(reaches.map((reach) => expect.closeTo(reach)));
  expect(swarm.specks[0].vy).toBeCloseTo(-1);
});

test('a firework climbs as one shell and bursts at its height', () => {
  const swarm = swarmOf(200);
  const { fireworks } = PARTICLE_PRESETS;
  swarm.burst(fireworks, { x: 50, y: 200 }, -90);
  swarm.step(0.7);
  expect(swarm.used).toBe(1);
  swarm.step(0.2);
  expect(swarm.used).toBe(fireworks.count);
  for (const speck of inUse(swarm)) {
    expect([speck.x, speck.y]).toEqual([50, expect.closeTo(200 - fireworks.launch)]);
  }
});

test.each([0, 1.5, 1e6])('refuses a capacity of %d', (capacity) => {
  expect(() => swarmOf(capacity)).toThrow(`A pool holds 1 to 16000 particles, not ${capacity}.`);
});
