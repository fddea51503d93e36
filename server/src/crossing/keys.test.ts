import { z } from 'zod';
import { defineWorld } from '#shared/world/define-world';
import { FakeCluster } from '../testing/fake-cluster.ts';
import { SimulatedWorld } from '../testing/simulated-world.ts';

const room = (gates, more = {}) => ({
  map: '<..........>\n<.D...C....>\n############',
  markers: { C: 'checkpoint' },
  ...more,
  gates: { left: { at: '<' }, right: { at: '>' }, door: { at: 'D' }, ...gates },
});
const keyed = { copies: 'key' };
const scenes = {
  town: room(
    { door: { at: 'D', to: 'house.door', keyBy: 'home' } },
    { map: '<..........>\n<.D...@....>\n############' },
  ),
  field: room({}, { map: '<..........>\n<.D........>\n############' }),
  house: room({ door: { at: 'D', to: 'town.door' }, right: { at: '>', to: 'cellar.left' } }, keyed),
  cellar: room(
    { left: { at: '<', to: 'house.right' }, right: { at: '>', to: 'town.left' } },
    keyed,
  ),
  match: room({ door: { at: 'D', to: 'town.door' } }, keyed),
};
const FIELD = { scene: 'field', x: 120, y: 32 };
const house = (key, scene = 'house') => ({ scene, gate: 'door', key });

async function start(more = {}) {
  const game = {
    world: defineWorld({ scenes }),
    timing: 'instant',
    tickRate: 10,
    player: { schema: z.object({ home: z.string().optional() }) },
    room: { schema: z.object({ visits: z.int().default(0), key: z.string().optional() }) },
    keys: { home: ({ player }) => player.data.home },
    onArrive: ({ room }) =>
      room.update((edit) =>
        Object.assign(edit(room), { visits: room.data.visits + 1, key: room.key }),
      ),
    messages: {
      die: { schema: z.any(), handle: ({ room, player }) => room.travel(player, 'checkpoint') },
    },
    ...more,
  };
  const cluster = new FakeCluster(game);
  const world = new SimulatedWorld(cluster);
  await world.start(2);
  return Object.assign(world, {
    nodes: cluster.nodes,
    storedKeys: () => [...cluster.store.rooms.keys()].filter((key) => key.includes('#key:')),
  });
}

async function go(world, player, to) {
  expect(await world.server.travel(player.id, to)).toEqual({ arrived: true });
  await world.until(() => player.scene === to.scene && player.key === to.key && player.playing);
}

async function walk(world, player, moveX, scene) {
  player.hold({ moveX });
  await world.until(() => player.scene === scene && player.playing);
  player.hold();
}

/** Walks to the door, and presses until it is in that scene. */
async function takeDoor(world, player, scene) {
  let ticks = 0;
  const from = player.scene;
  player.hold(() => {
    const gap = 40 - player.hero.x;
    if (player.scene !== from) return {};
    return { moveX: Math.abs(gap) > 8 ? Math.sign(gap) : 0, interact: ticks++ % 2 === 0 };
  });
  await world.until(() => player.scene !== from && player.playing);
  player.hold();
  expect(player.scene).toBe(scene);
}

async function logOut(world, player) {
  player.leave();
  await world.advance(45);
}

test('any text is a key of its own, and comes back as it was', async () => {
  const world = await start();
  const ann = await world.join('Ann');
  const keys = [
    'a',
    'A',
    'a#0',
    'a:1',
    '%41',
    '%u0041',
    '../a',
    '\0',
    '\ud800',
    '\udc00',
    '<b>"\n',
    '__proto__',
    '界'.repeat(128),
  ];
  for (const key of keys) await go(world, ann, house(key));
  await logOut(world, ann);
  expect(keys.map((key) => world.room('house', key).data)).toEqual(
    keys.map((key) => ({ visits: 1, key })),
  );
  for (const to of [
    ...['', 'x'.repeat(129), 7, undefined].map((key) => house(key)),
    house('a', 'town'),
  ]) {
    expect(await world.server.travel('Ann', to)).toEqual({ arrived: false, reason: 'missing' });
  }
});

test("a gate's rule picks the key, or locks it; further gates keep the key", async () => {
  const world = await start();
  const at = { scene: 'town', gate: 'door' };
  const [ann, bob] = [
    await world.join('Ann', { at, data: { home: 'oak' } }),
    await world.join('Bob', { at }),
  ];
  bob.press('interact');
  await takeDoor(world, ann, 'house');
  await walk(world, ann, 1, 'cellar');
  expect([ann.key, bob.scene, bob.refusals]).toEqual([
    'oak',
    'town',
    [{ gate: 'door', reason: 'locked' }],
  ]);
});

test('a gate that has a rule and no key gives the reason of the rule, if that has one', async () => {
  const town = room(
    { door: { at: 'D', to: 'house.door', keyBy: 'home', requires: 'day' } },
    { map: scenes.town.map },
  );
  let answer: string | true = 'night';
  const rules = { day: () => answer };
  const world = await start({ world: defineWorld({ scenes: { ...scenes, town } }), rules });
  const ann = await world.join('Ann', { at: { scene: 'town', gate: 'door' } });
  ann.press('interact');
  await world.advance(2);
  answer = true;
  ann.press('interact');
  await world.advance(2);
  expect(ann.refusals.map(({ reason }) => reason)).toEqual(['night', 'locked']);
});

test('the way out leads back after a second house, its cellar and a logout', async () => {
  const world = await start();
  let ann = await world.join('Ann', { at: FIELD });
  await go(world, ann, house('a'));
  await go(world, ann, house('b'));
  await walk(world, ann, 1, 'cellar');
  await logOut(world, ann);
  ann = await world.join('Ann');
  await walk(world, ann, -1, 'house');
  await go(world, ann, house('m', 'match'));
  await takeDoor(world, ann, 'house');
  expect(ann.key).toBe('b');
  await takeDoor(world, ann, 'field');
  expect(ann.hero.x).toBe(FIELD.x);

  // Another exit leads where it is drawn to.
  await go(world, ann, house('a'));
  await walk(world, ann, 1, 'town');
});

test('with the way back barred, the gate leads where it is drawn to', async () => {
  let barred = false;
  const world = await start({ admit: ({ room }) => !(barred && room.scene.id === 'field') });
  const ann = await world.join('Ann', { at: FIELD });
  await go(world, ann, house('a'));
  barred = true;
  await takeDoor(world, ann, 'town');
  expect(ann.refusals[0]).toEqual({ gate: 'door', reason: 'locked' });
});

test('a friend is joined in a cellar or a match, if each room on the way admits', async () => {
  let shut = 'house';
  const admit = ({ room, players }) =>
    players[0].id === 'Ann' || room.scene.id !== shut || `not ${room.key}`;
  const world = await start({ admit });
  const [ann, bob] = [await world.join('Ann'), await world.join('Bob')];
  await bob.party.join((await ann.party.create()).code);
  await go(world, ann, house('a', 'cellar'));
  await expect(bob.party.joinFriend('Ann')).rejects.toMatchObject({ reason: 'not a' });
  shut = '';
  const { x } = bob.hero;
  for (const to of [house('a', 'cellar'), house('m', 'match'), house('n', 'match')]) {
    await go(world, ann, to);
    await bob.party.joinFriend('Ann');
    await world.until(() => bob.scene === to.scene && bob.key === to.key && bob.playing);
  }
  await takeDoor(world, bob, 'cellar');
  await walk(world, bob, 1, 'town');
  expect(bob.hero.x).toBe(x);
});

test('a full room refuses, and one who returns to it is put outside', async () => {
  const world = await start({ capacity: 1 });
  const ann = await world.join('Ann', { at: FIELD });
  await go(world, ann, house('a'));
  await world.join('Bob');
  expect(await world.server.travel('Bob', house('a'))).toEqual({ arrived: false, reason: 'full' });
  await logOut(world, ann);
  expect(await world.server.travel('Bob', house('a'))).toEqual({ arrived: true });
  expect((await world.join('Ann')).scene).toBe('field');
});

test('a removal sends out those online and offline, and leaves nothing stored', async () => {
  const world = await start();
  const [ann, bob] = [await world.join('Ann', { at: FIELD }), await world.join('Bob')];
  for (const player of [ann, bob]) await go(world, player, house('a'));
  await logOut(world, bob);
  expect(await world.server.remove(house('a'))).toEqual({ removed: true });
  await world.until(() => ann.scene === 'field' && ann.playing);
  await world.advance(130);
  expect(world.storedKeys()).toEqual([]);

  // The key is somebody else's now.
  await go(world, ann, house('a'));
  expect((await world.join('Bob')).scene).toBe('town');
  expect(world.room('house', 'a').data.visits).toBe(1);
  expect(await world.server.remove(house('never'))).toEqual({ removed: true });
  expect(await world.server.remove(house('a', 'town'))).toEqual({
    removed: false,
    reason: 'missing',
  });
});

test('a checkpoint is in its own room, while that lasts and admits the player', async () => {
  let open = true;
  const world = await start({ admit: ({ room }) => open || room.key === undefined });
  const ann = await world.join('Ann');
  const die = async () => {
    await go(world, ann, FIELD);
    ann.send('die');
    await world.until(() => ann.scene !== 'field' && ann.playing);
    return ann.key ?? ann.scene;
  };
  for (const key of ['a', 'b'])
    await go(world, ann, { scene: 'house', marker: 'checkpoint1', key });
  await world.advance(0.5);
  expect(await die()).toBe('b');
  open = false;
  expect(await die()).toBe('town');
  open = true;
  await world.server.remove(house('b'));
  expect(await die()).toBe('town');
});

test('a lifetime outlasts a crash and a dropped line, and then ends', async () => {
  const world = await start({ keep: () => 0 });
  let ann = await world.join('Ann', { at: FIELD });
  await go(world, ann, house('a'));
  await world.crash();
  await logOut(world, ann);
  ann = await world.join('Ann');
  expect(ann.key).toBe('a');
  ann.leave();
  await world.advance(440);
  expect(world.storedKeys()).toEqual([]);
  expect((await world.join('Ann')).scene).toBe('field');
});

test('one who is moved while offline is asked in too, and a key that only refused is not stored', async () => {
  const world = await start({ admit: ({ room }) => room.key === undefined });
  await logOut(world, await world.join('Ann'));
  await world.server.travel('Ann', house('a'));
  expect((await world.join('Ann')).scene).toBe('town');
  await world.server.travel('Ann', house('b'));
  await world.advance(130);
  expect(world.storedKeys()).toEqual([]);
});

test('a toll is told the key ahead, and a room that nobody has paid for is not stored', async () => {
  const world = await start({ onCross: ({ key }) => (key === 'dear' ? 'poor' : undefined) });
  const ann = await world.join('Ann');
  const refusal = await world.server.travel(ann.id, house('dear'));
  expect(refusal).toMatchObject({ arrived: false, reason: 'poor' });
  await go(world, ann, house('cheap'));
  await go(world, ann, FIELD);
  await world.advance(120);
  expect(world.storedKeys()).toEqual(['house#key:cheap']);
});

test('a new room is kept for one whose crossing was committed, and who never arrived', async () => {
  const world = await start();
  const ann = await world.join('Ann');
  let lost = ['arrive', 'enter'];
  for (const { router } of world.nodes) {
    const call = router.call.bind(router);
    router.call = async (to, request, ms) =>
      lost.includes(request.type) ? { ok: false, reason: 'unavailable' } : call(to, request, ms);
  }
  expect(await world.server.travel(ann.id, house('a'))).toEqual({ arrived: true });
  ann.leave();
  await world.advance(130);
  lost = [];
  expect([world.storedKeys(), (await world.join('Ann')).key]).toEqual([['house#key:a'], 'a']);
});

test('a start by key is each player its own, also after its removal', async () => {
  const world = await start({
    world: defineWorld({ scenes: { ...scenes, town: { ...scenes.town, ...keyed } } }),
  });
  const ann = await world.join('Ann');
  await world.advance(2);
  const { number } = ann.session.visit;
  await world.server.remove(house('Ann', 'town'));
  await world.until(() => ann.session.visit.number > number && ann.playing);
  expect([ann.key, world.room('town', 'Ann').data.visits]).toEqual(['Ann', 1]);
});

test('a seam keeps the key, and shows no room that would not let the player in', async () => {
  let open = false;
  const admit = ({ room }) => open || room.scene.id !== 'cellar' || 'shut';
  const world = await start({ timing: 'seamless', admit });
  const ann = await world.join('Ann');
  const seen = () => [...ann.client.session.links].map(({ sceneId }) => sceneId);
  await go(world, ann, house('a'));
  ann.hold({ moveX: 1 });
  await world.until(() => {
    expect(seen()).not.toContain('cellar');
    return ann.refusals.length > 0;
  });
  expect(ann.refusals[0].reason).toBe('shut');
  open = true;
  await walk(world, ann, 1, 'cellar');
  expect([ann.key, ann.session.visit.arrival.seam]).toEqual(['a', true]);
  await walk(world, ann, -1, 'house');
  open = false;
  await world.until(() => !seen().includes('cellar'), 6);
});

test('a letter reaches the room of its key, and makes it if need be', async () => {
  const knock = ({ room }) => room.update((edit) => edit(room).visits++);
  const post = ({ room, payload }) => room.update((edit) => edit.post(payload, 'knock', null));
  const world = await start({
    mail: { knock: { schema: z.null(), handle: knock } },
    messages: { post: { schema: z.any(), handle: post } },
  });
  const ann = await world.join('Ann');
  for (const key of ['a#0', 'b', 'a#0']) ann.send('post', { scene: 'house', key });
  await world.advance(1);
  await logOut(world, ann);
  await world.advance(130);
  expect(['a#0', 'b'].map((key) => world.room('house', key).data.visits)).toEqual([2, 1]);
});

test('a saved entity crosses within its key, and goes with a room that is removed', async () => {
  const world = await start({
    entities: {
      rat: {
        saved: true,
        crosses: true,
        onTick: ({ room, entity }) => room.scene.id === 'house' && (entity.x += 8),
      },
    },
    messages: {
      rat: { schema: z.any(), handle: ({ room }) => room.spawn('rat', { x: 120, y: 32 }) },
    },
  });
  const ann = await world.join('Ann');
  const ratsIn = async (key) => {
    await go(world, ann, house(key, 'cellar'));
    return world.room('cellar', key).entities.length;
  };
  await go(world, ann, house('a'));
  ann.send('rat');
  await world.advance(4);
  await world.crash();
  expect([await ratsIn('a'), await ratsIn('b')]).toEqual([1, 0]);
  await world.server.remove(house('a', 'cellar'));
  expect(await ratsIn('a')).toBe(0);
});

test('a removed room is not set up again by its own timer, or for those who were in it', async () => {
  const opened = [];
  const beat = ({ room }) => room.update((edit) => edit.post(room, 'beat', null, { after: 1 }));
  const world = await start({
    gifts: { schema: z.string(), apply: (data, home) => void (data.home = home) },
    mail: { beat: { schema: z.null(), handle: beat } },
    onOpen({ room, first }) {
      if (room.key === undefined) return;
      opened.push(first);
      if (first) beat({ room });
    },
  });
  const [ann, bob] = [await world.join('Ann'), await world.join('Bob')];
  await go(world, ann, house('a'));
  await go(world, bob, house('a'));
  await logOut(world, bob);
  await world.server.remove(house('a'));
  await world.until(() => ann.scene === 'town' && ann.playing);
  expect(await world.server.give('Bob', 'once', 'b')).toMatchObject({ given: true });
  await logOut(world, ann);
  await world.advance(70);
  expect([opened, world.storedKeys()]).toEqual([[true], []]);
});

test('a gift to one who is offline in a room does not use up the time that it was closed', async () => {
  const closed = [];
  const world = await start({
    gifts: { schema: z.string(), apply: (data, home) => void (data.home = home) },
    onOpen: ({ room, closedFor }) => room.key && closed.push(closedFor),
  });
  const ann = await world.join('Ann');
  await go(world, ann, house('a'));
  await logOut(world, ann);
  await world.advance(1000);
  await world.server.give('Ann', 'once', 'b');
  await world.advance(1000);
  await world.join('Ann');
  expect(closed.reduce((sum, seconds) => sum + seconds)).toBeGreaterThan(1900);
});
