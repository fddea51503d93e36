import { getMessageBytes, Protocol } from '@colyseus/core';
import { Encoder, Reflection } from '@colyseus/schema';
import fc from 'fast-check';
import { EntityState, HeroState, RoomState } from '#shared/state';
import { readLayout } from './layout.ts';
import { Replica } from './replica.ts';
import { unpack } from './unpack.ts';

const id = fc.constantFrom('me', 'ann', 'bob');
const fields = fc.record(
  {
    x: fc.float({ noNaN: true, min: 1 }),
    visit: fc.nat(),
    phase: fc.nat(4),
    grounded: fc.boolean(),
    countdown: fc.nat(0xffff),
    cue: fc.string({ maxLength: 300, size: 'max' }),
  },
  { requiredKeys: [] },
);
const change = fc.oneof(
  fc.tuple(id, fields).map(([key, values]) => (state) => {
    if (!state.heroes.has(key)) state.heroes.set(key, new HeroState());
    Object.assign(state.heroes.get(key), values);
  }),
  id.map((key) => (state) => state.heroes.has(key) && state.heroes.delete(key)),
  fc.tuple(id, fc.nat()).map(
    ([key, n]) =>
      (state) =>
        state.heroes.get(key)?.extra.set(`e${n % 2}`, n),
  ),
  fc.tuple(id, fc.nat(999)).map(
    ([key, x]) =>
      (state) =>
        state.entities.set(key, new EntityState({ x })),
  ),
);

test("a replica follows the server's encoder, whenever it joins", () => {
  fc.assert(
    fc.property(fc.array(fc.array(change)), fc.nat(3), (patches, joinAt) => {
      const state = new RoomState({ scene: 'town' });
      const encoder = new Encoder(state);
      const replica = new Replica(readLayout(Reflection.encode(encoder)), 'me');
      const apply = (bytes) => replica.apply(Buffer.from(bytes), { offset: 0 }, bytes.length);
      const shown = ({ scene, heroes, entities }) => ({
        scene,
        heroes: Object.fromEntries(
          [...heroes].map(([key, { visit, phase }]) => [key, { visit, phase }]),
        ),
        own: ['x', 'grounded', 'countdown', 'cue'].map((name) => heroes.get('me')?.[name]),
        extra: Object.fromEntries(heroes.get('me')?.extra ?? []),
        entities: Object.fromEntries([...entities].map(([key, { x }]) => [key, x])),
      });
      for (const [index, changes] of patches.entries()) {
        for (const make of changes) make(state);
        const patch = Buffer.from(encoder.encode());
        encoder.discardChanges();
        if (index < joinAt) continue;
        apply(index === joinAt ? encoder.encodeAll() : patch);
        expect(shown(replica.state)).toEqual(shown(state));
      }
    }),
    { numRuns: 300 },
  );
});

test('any JSON is unpacked as Colyseus packed it', () => {
  const long = { text: 'é'.repeat(300), list: Array(20).fill(-40_000), gone: undefined };
  fc.assert(
    fc.property(fc.jsonValue(), (json) => {
      const value = JSON.parse(JSON.stringify(json).replaceAll('__proto__', 'proto'));
      const bytes = Buffer.from(getMessageBytes.raw(Protocol.ROOM_DATA, 'own', { value, long }));
      expect(unpack(bytes, { offset: 5 })).toEqual({ value, long });
    }),
  );
});
