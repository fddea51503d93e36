import { Decoder, Encoder } from '@colyseus/schema';
import fc from 'fast-check';
import { fits } from '../movement/spots.ts';
import { DEFAULT_TUNING, TIMINGS } from '../rules.ts';
import { HeroState } from '../state.ts';
import { Rig, TILE } from '../testing/rig.ts';
import { boxAt, overlaps } from '../world/geometry.ts';
import { copyFields, Phase, waitingHero } from './hero.ts';

fc.configureGlobal({ seed: 20_261_225, numRuns: 300 });

const to = 'x.y';
const axis = fc.integer({ min: -1, max: 1 });
const frames = fc
  .array(
    fc.tuple(
      fc.record({ moveX: axis, moveY: axis, jump: fc.boolean(), interact: fc.boolean() }),
      fc.integer({ min: 1, max: 12 }),
    ),
    { minLength: 5, maxLength: 20 },
  )
  .map((runs) => runs.flatMap(([input, ticks]) => Array(ticks).fill(input)));
const speed = fc.oneof(
  fc.double({ min: 1, max: 40, noNaN: true }),
  fc.integer({ min: 40, max: 10_000 }),
);
const rules = fc
  .record({
    speed,
    view: fc.constantFrom('platformer', 'top-down'),
    tickRate: fc.constantFrom(10, 30, 60),
  })
  .map(({ speed, ...others }) => {
    const fast = { runSpeed: speed, fallSpeed: speed * 3, gravity: speed * 7 };
    const grip = { groundAcceleration: speed * 11, airAcceleration: speed * 8 };
    return { ...others, tuning: { ...DEFAULT_TUNING, ...fast, ...grip } };
  });
const terrain = (cells) =>
  fc.array(fc.string({ unit: fc.constantFrom(...cells.split('')), minLength: 8, maxLength: 8 }), {
    minLength: 7,
    maxLength: 7,
  });

/** Rough ground, with one column of `barrier` all the way down between it and open space. */
const walled = (rows, barrier) =>
  [...['@.......', ...rows].map((row) => `${row}${barrier}....`), '#'.repeat(13)].join('\n');

test('no speed takes a hero into a wall or through one', () => {
  fc.assert(
    fc.property(terrain('......#-H~'), rules, frames, (rows, rules, frames) => {
      const rig = new Rig(walled(rows, '#'), {}, rules);
      const strays = (frame) => !fits(rig.space, rig.step(frame)) || rig.hero.x > 8 * TILE;
      expect(frames.findIndex(strays)).toBe(-1);
    }),
  );
});

test('no speed skips an open gate, or gets past a closed one', () => {
  let fired = 0;
  fc.assert(
    fc.property(terrain('.......#'), rules, frames, fc.boolean(), (rows, rules, frames, closed) => {
      const rig = new Rig(walled(rows, '>'), { right: { at: '>', to } }, rules);
      if (closed) rig.closed.add('right');
      const reached = frames.some((frame) => rig.step(frame).x + 5 > 8 * TILE);
      expect(reached && closed).toBe(false);
      expect(rig.met.includes('gate right')).toBe(reached);
      if (reached) fired++;
    }),
  );
  expect(fired).toBeGreaterThan(30);
});

test("a game's own step that jumps over a gate still fires it", () => {
  const rig = new Rig('@..>......\n##########', { right: { at: '>', to } });
  rig.ownStep = (body) => {
    body.x += 8 * TILE;
  };
  rig.step();
  expect(rig.met).toEqual(['gate right']);
});

test('a hero that has been through the wire goes on exactly as the original does', () => {
  fc.assert(
    fc.property(terrain('........#-H~'), rules, frames, fc.nat(), (rows, rules, frames, cut) => {
      const make = () => new Rig(walled(rows, '>'), { right: { at: '>', to } }, rules);
      const [server, client] = [make(), make()];
      server.arrive('right');
      const known = cut % frames.length;
      for (const frame of frames.slice(0, known)) server.step(frame);

      const [sent, received] = [new HeroState(), new HeroState()];
      copyFields(server.hero, sent);
      new Decoder(received).decode(new Encoder(sent).encodeAll());
      client.hero = waitingHero(received, 1, 0);
      copyFields(received, client.hero);
      const played = (rig) => frames.slice(known).map((frame) => JSON.stringify(rig.step(frame)));
      expect(played(client)).toEqual(played(server));
    }),
  );
});

test('no entry is ever in a wall, and none fires its own gate unasked', () => {
  const offset = fc.record({
    x: fc.integer({ min: -60, max: 60 }),
    y: fc.integer({ min: -60, max: 60 }),
  });
  const side = fc.constantFrom('left', 'right', 'top', 'bottom', 'door');
  const timing = fc.constantFrom(TIMINGS.classic, TIMINGS.instant);
  const along = fc.option(fc.integer({ min: -50, max: 200 }), { nil: undefined });
  fc.assert(
    fc.property(
      terrain('...##-'),
      side,
      offset,
      timing,
      along,
      (rows, side, offset, timing, along) => {
        const map = [
          '@.......',
          ...rows.with(3, `${rows[3].slice(0, 4)}g${rows[3].slice(5)}`),
          '########',
        ];
        const rig = new Rig(map.join('\n'), { gate: { at: 'g', side, offset, to } }, { timing });
        expect(fits(rig.space, rig.arrive('gate', { along }))).toBe(true);
        while (rig.hero.phase !== Phase.playing) expect(fits(rig.space, rig.step())).toBe(true);
        // A hero may fall back into a bottom gate that has no ledge, or drift into any from outside.
        const inside = overlaps(boxAt(rig.hero, rig.space.size), rig.scene.gates[0].area);
        if (inside && side !== 'bottom') rig.step();
        expect(rig.met).toEqual([]);
      },
    ),
  );
});
