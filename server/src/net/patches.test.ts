import { Callbacks, Reflection } from '@colyseus/schema';
import { z } from 'zod';
import { CHANGES_AT } from '#shared/channels';
import { cloneHero } from '#shared/hero/hero';
import { defineWorld } from '#shared/world/define-world';
import { Dice } from '../testing/dice.ts';
import { fakeCluster } from '../testing/fake-cluster.ts';
import { startTestNode, until } from '../testing/nodes.ts';
import { joinPlayer } from '../testing/players.ts';
import { joinStock } from '../testing/stock-client.ts';
import { Patches, STATE_TYPES } from './patches.ts';

const TILE = 16;
const entities = { dot: {}, crate: { solid: true }, boss: { seenFromAfar: true } };

/** A hall with a door at its far end, and a dot in each of its first `dots` columns. */
function hall(cols, dots = 0) {
  const map = `${'o'.repeat(dots).padEnd(cols, '.')}\n@${'.'.repeat(cols - 2)}D\n${'#'.repeat(cols)}`;
  const gates = { door: { at: 'D', to: 'a.door' } };
  return defineWorld({ scenes: { a: { map, gates, markers: { o: 'dot' } } } });
}

/** A room on the fake clock, with the real encoder and a real decoder for each link that is watched. */
async function start(cols, limits, more) {
  const game = { world: hall(cols), timing: 'instant', entities, ...more };
  const cluster = await fakeCluster(game, { limits });
  await cluster.join('ann');
  const room = cluster.room('a#0');
  const patches = new Patches(room);
  const decoders = new Map();
  const watch = (link) => {
    const decoder = Reflection.decode(STATE_TYPES);
    decoder.decode(patches.whole(link), { offset: CHANGES_AT });
    decoders.set(link, decoder);
    return decoder.state;
  };
  const publish = () => {
    const patchFor = patches.next();
    return [...decoders].map(([link, decoder]) => {
      const patch = patchFor(link);
      decoder.decode(patch, { offset: CHANGES_AT });
      return patch;
    });
  };
  const { hero } = room.players.visitOf('ann');
  const fill = () =>
    Array.from({ length: cols }, (_, col) =>
      room.sim.handle.spawn('dot', { x: (col + 0.5) * TILE, y: 16 }),
    );
  return { cluster, room, game: room.sim.handle, hero, watch, publish, fill, decoders };
}

function colsOf({ entities }, kind = 'dot') {
  const cols = [...entities.values()]
    .filter((one) => one.kind === kind)
    .map(({ x }) => Math.floor(x / TILE));
  return [Math.min(...cols), Math.max(...cols), cols.length];
}

test('whatever happens, a client has exact copies: all that is in sight, and in a crowd nothing far off', async () => {
  const { cluster, room, game, hero, watch, publish } = await start(200, { sightEntities: 20 });
  const dice = new Dice(1);
  const anywhere = () => ({ x: Math.round(dice.between(0, 200 * TILE)), y: 16 });
  const states = [watch(room.links.get('ann'))];
  const crowded = new Set();
  for (let round = 0; round < 200; round++) {
    // The crowd grows and shrinks, so that the room goes to and fro between its two ways.
    const grows = round % 50 < 25;
    for (const entity of game.entities) {
      if (dice.below(grows ? 50 : 6) === 0) entity.remove();
      if (dice.below(3) === 0) entity.x += dice.below(65) - 32;
      if (dice.below(9) === 0)
        Object.assign(entity, { facing: -entity.facing, data: { é: '😀'.repeat(dice.below(99)) } });
    }
    for (let i = 0; i < (grows ? 3 : 1); i++) game.spawn(i ? 'dot' : 'crate', anywhere());
    if (dice.below(10) === 0) hero.x = anywhere().x;
    // Heroes take their ids from the same count as entities do.
    if (round % 40 === 15) await cluster.join(`p${round}`);
    if (round % 13 === 0) states.push(watch({ player: 'ann' }));
    publish();
    const isCrowded = game.entities.length > 20;
    crowded.add(isCrowded);
    for (const state of [states[0], states.at(-1)]) {
      const wrong = game.entities.filter(
        ({ id, kind, x, y, width, height, facing, solid, shown, visit, carrier }) => {
          const [has, tiles] = [state.entities.get(id), Math.abs(x - hero.x) / TILE];
          if (!has) return !isCrowded || tiles <= 20;
          const copy = JSON.stringify({
            kind,
            x,
            y,
            width,
            height,
            facing,
            data: shown,
            solid,
            visit,
            carrier,
          });
          return JSON.stringify(has) !== copy || (isCrowded && tiles > 48);
        },
      );
      const live = room.sim.entities.live;
      const left = [...state.entities.keys()].filter((id) => !live.has(id));
      expect([wrong, left, state.heroes.size]).toEqual([[], [], room.players.shown.size]);
    }
  }
  expect(crowded.size).toBe(2);
});

test('every field of a hero and of its room reaches early and late clients, as heroes come and go', async () => {
  const more = {
    movement: { step() {} },
    player: { schema: z.object({ word: z.string().default('') }), sync: { word: 'room' } },
    room: { schema: z.object({ word: z.string().default('') }), sync: { word: 'room' } },
  };
  const { room, game, watch, publish } = await start(20, {}, more);
  const dice = new Dice(2);
  const word = () => 'aé😀'.repeat(dice.below(9) ? dice.below(9) : 2000);
  const anew = { number: () => dice.below(100), boolean: () => dice.below(2) > 0, string: word };
  const model = room.players.visitOf('ann');
  const states = [watch({ player: 'ann' })];
  const { shown } = room.players;
  for (let round = 0; round < 300; round++) {
    for (const id of ['b', 'c', 'd', 'e'].filter(() => dice.below(5) === 0)) {
      const player = { id, record: { ...model.player.record, name: word() } };
      if (!shown.delete(id)) shown.set(id, { hero: cloneHero(model.hero), cue: '', player });
    }
    for (const visit of shown.values()) {
      const { hero, player } = visit;
      for (const [name, value] of Object.entries(hero)) {
        if (name !== 'extra' && dice.below(12) === 0) hero[name] = anew[typeof value]();
      }
      const number = ['dash', 'fuel', '7', 'é'][dice.below(4)];
      if (dice.below(4) === 0) delete hero.extra[number];
      else if (dice.below(2) === 0) hero.extra[number] = dice.between(-9, 9);
      if (dice.below(9) === 0) visit.cue = word();
      if (dice.below(9) === 0) player.record = { ...player.record, name: word() };
      const data = { version: 0, value: { word: word() } };
      if (dice.below(9) === 0) player.record = { ...player.record, data };
    }
    if (dice.below(9) === 0) room.sim.state.data = { version: 0, value: { word: word() } };
    if (round % 23 === 0) states.push(watch({ player: 'ann' }));
    publish();
    const heroes = [...shown].map(([id, { hero, cue, player }]) => {
      const { name, data } = player.record;
      return [id, { ...hero, cue, name, data: JSON.stringify(data.value) }];
    });
    const data = JSON.stringify(game.data);
    const expected = { scene: 'a', copy: 0, variant: '', data, global: '{}', entities: {} };
    for (const state of [states[0], states.at(-1)]) {
      expect(state.toJSON()).toEqual({ ...expected, heroes: Object.fromEntries(heroes) });
    }
  }
  shown.clear();
});

test("a stock client's callbacks hear only of the numbers that have changed", async () => {
  const { hero, watch, publish, decoders } = await start(20, {}, { movement: { step() {} } });
  hero.extra = { dash: 1, fuel: 4 };
  publish();
  const shown = watch({ player: 'ann' }).heroes.get('ann');
  const callbacks = Callbacks.get([...decoders.values()][0]);
  const heard = [];
  callbacks.onAdd(shown, 'extra', (_value, name) => heard.push(`+${name}`), false);
  callbacks.onRemove(shown, 'extra', (_value, name) => heard.push(`-${name}`));
  hero.extra = { fuel: 3, glide: 1 };
  publish();
  expect([heard, shown.extra.toJSON()]).toEqual([['-dash', '+glide'], hero.extra]);
});

test('a client gets what is round its hero, its viewpoint or else the gates', async () => {
  const { cluster, room, game, hero, watch, publish, fill } = await start(200);
  const ann = watch(room.links.get('ann'));
  const seam = watch({ player: 'bob', viewpoint: { x: -10 * TILE, y: 32 } });
  const spare = watch({ player: 'cat' });
  fill();
  game.spawn('boss', { x: 100 * TILE, y: 16 });
  publish();
  // At a scene's edge the camera shows 40 tiles one way. Two more are sent, and those that touch them.
  // A viewpoint may be eight tiles out of date.
  expect([ann, seam, spare].map((state) => colsOf(state))).toEqual([
    [0, 42, 43],
    [0, 20, 21],
    [157, 199, 43],
  ]);
  expect([ann, seam, spare].map((state) => colsOf(state, 'boss')[2])).toEqual([1, 1, 1]);

  hero.x = 100 * TILE;
  publish();
  expect(colsOf(ann)).toEqual([77, 122, 46]);
  hero.x -= TILE;
  publish();
  expect(colsOf(ann)).toEqual([76, 122, 47]);

  // A transition goes on drawing the place that it has left.
  room.sim.remove(room.players.loaded.get('ann'));
  publish();
  expect(colsOf(ann)).toEqual([76, 199, 90]);
  await cluster.clock.run(cluster.limits.watchMs + 1);
  publish();
  expect(colsOf(ann)).toEqual([157, 199, 43]);
});

test('one who runs along a seam has all that it sees across it, at every moment', async () => {
  const rows = (first, edge) => [first, ...Array(119).fill(edge)].join('\n');
  const scenes = {
    a: { map: rows('@.....>', '......>'), gates: { right: { at: '>', to: 'b.left' } } },
    b: {
      map: rows('<.o', '<.o'),
      gates: { left: { at: '<', to: 'a.right' } },
      markers: { o: 'dot' },
    },
  };
  const game = { world: defineWorld({ scenes }), timing: 'seamless', entities };
  const cluster = await fakeCluster({ ...game, movement: { view: 'top-down' } }, { nodes: 2 });
  const ann = await cluster.join('ann');
  await cluster.clock.run(500);
  const room = cluster.room('b#0');
  const [patches, link] = [new Patches(room), room.links.get('ann')];
  const decoder = Reflection.decode(STATE_TYPES);
  decoder.decode(patches.whole(link), { offset: CHANGES_AT });
  ann.input = { moveY: 1 };
  while (ann.hero.y < 110 * TILE) {
    await cluster.clock.run(50);
    decoder.decode(patches.next()(link), { offset: CHANGES_AT });
    const has = decoder.state.entities;
    const inSight = room.sim.handle.entities.filter(
      ({ y }) => Math.abs(y - ann.hero.y) <= 20 * TILE,
    );
    expect(inSight.filter(({ id }) => !has.has(id)).length).toBe(0);
    expect(has.size).toBeLessThan(70);
  }
});

test('however short the sight, the solids that prediction may meet are sent', async () => {
  const { room, game, hero, watch, publish, fill } = await start(200, { sightTiles: 2 });
  const ann = watch(room.links.get('ann'));
  for (const dot of fill()) game.spawn('crate', dot);
  hero.x = 100 * TILE;
  publish();
  expect([colsOf(ann), colsOf(ann, 'crate')]).toEqual([
    [95, 104, 10],
    [81, 118, 38],
  ]);
});

test.each([
  ['few entities', 200, 64],
  ['a small scene', 40, 500],
])('with %s, all clients share one patch', async (_, cols, count) => {
  const { room, game, watch, publish } = await start(cols);
  const states = [watch(room.links.get('ann')), watch({ player: 'bob' })];
  for (let i = 0; i < count; i++) game.spawn('dot', { x: (i * cols * TILE) / count, y: 16 });
  const [first, second] = publish();
  expect(first).toBe(second);
  expect(states.map((state) => state.entities.size)).toEqual([count, count]);
});

test('over sockets, the shipped client and the stock SDK each get their own part of a crowd', async () => {
  const game = { world: hall(200, 200), timing: 'instant', entities };
  const { url, travel, node } = await startTestNode(game);
  const [ann, cat] = [await joinPlayer(url), await joinStock(url)];
  await until(() => cat.room.state.entities?.size > 0);
  expect([colsOf(ann.state), colsOf(cat.room.state)]).toEqual([
    [0, 42, 43],
    [0, 42, 43],
  ]);
  await travel(cat.playerId, { scene: 'a', x: 100 * TILE, y: 32 });
  await until(() => !cat.room.state.entities.has('dot1'));
  expect([colsOf(ann.state), colsOf(cat.room.state)]).toEqual([
    [0, 42, 43],
    [77, 122, 46],
  ]);
  const { sim } = node.rooms.get('a#0');
  for (const entity of sim.handle.entities) entity.data = { lit: true };
  const isLit = ({ entities }) =>
    [...entities.values()].every(({ data }) => data === '{"lit":true}');
  await until(() => isLit(ann.state) && isLit(cat.room.state));
});
