import { ring } from '#shared/world/ring';
import { newPlayer } from '../crossing/follow.ts';
import { fakeCluster } from '../testing/fake-cluster.ts';
import { bodiesOf, RIGHT, twoHalls } from '../testing/worlds.ts';

const loads = ({ nodes }) => nodes.map((node) => node.players + node.rooms.size);
const moves = ({ logs }) => logs.filter(({ msg }) => msg.startsWith('moving a room'));

/** Players who enter at once, each by any node, in the room that `roomOf` says. */
async function crowd(cluster, count, roomOf) {
  const clients = Array.from({ length: count }, (_, i) => {
    void cluster.store.addPlayer({ ...newPlayer(cluster.game, `p${i}`, 'P'), room: roomOf(i) });
    return cluster.connect(`p${i}`, { front: () => cluster.dice.pick(cluster.nodes) });
  });
  while (!clients.every(({ playing }) => playing)) await cluster.clock.run(100);
  return clients;
}

/** Lets them run for a while, and returns the share of their crossings that stayed on one node. */
async function localShare(cluster, clients, ms) {
  const before = cluster.traces.length;
  for (const client of clients) client.input = RIGHT;
  await cluster.clock.run(ms);
  const traces = cluster.traces.slice(before);
  expect(traces.length).toBeGreaterThan(clients.length);
  const local = traces.filter(({ from, to }) => cluster.holderOf(from) === cluster.holderOf(to));
  return local.length / traces.length;
}

test('in a world of 1,000 rooms on four nodes, crossings stay on their node and load is even', async () => {
  const cluster = await fakeCluster({ world: ring(1000), timing: 'instant' }, { nodes: 4 });
  const clients = await crowd(cluster, 143, (i) => `ring${i * 7}#0`);
  expect(await localShare(cluster, clients, 6000)).toBeGreaterThan(0.95);
  expect(Math.max(...loads(cluster)) / Math.min(...loads(cluster))).toBeLessThan(1.1);
});

test('a crowd in one corner of the world is spread over the nodes all the same', async () => {
  const cluster = await fakeCluster({ world: ring(1000), timing: 'instant' }, { nodes: 4 });
  const clients = await crowd(cluster, 240, (i) => `ring${i % 60}#0`);
  await cluster.clock.run(20_000);
  const mean = loads(cluster).reduce((a, b) => a + b) / 4;
  expect(Math.max(...loads(cluster))).toBeLessThanOrEqual(mean * 1.2 + 32);
  expect(await localShare(cluster, clients, 4000)).toBeGreaterThan(0.5);
});

test('rooms move to a node that joins, with their players, and then come to rest', async () => {
  const cluster = await fakeCluster({ world: ring(100), timing: 'instant' });
  const clients = await crowd(cluster, 200, (i) => `ring${i % 100}#0`);
  await cluster.start(1);
  await cluster.clock.run(20_000);
  const moved = moves(cluster).length;
  await cluster.clock.run(8000);
  const [first, second] = loads(cluster);
  expect([first / second < 1.3, moves(cluster).length]).toEqual([true, moved]);
  const disturbed = ({ id, entries, playing }) =>
    entries > 1 || !playing || bodiesOf(cluster, id).length !== 1;
  expect(clients.filter(disturbed).map(({ id }) => id)).toEqual([]);
  expect(await localShare(cluster, clients, 4000)).toBeGreaterThan(0.9);
});

test.each([
  ['stays while a hero is in the air', {}, (body) => void (body.y = 20)],
  ['stays once an entity has moved', { wolf: { onTick: ({ entity }) => (entity.x = 9) } }, null],
  ['stays once an entity has gone', { wolf: { onTick: ({ entity }) => entity.remove() } }, null],
  ['moves with its entities as they were placed', { wolf: {} }, null],
])('a room %s', async (name, entities, step) => {
  const world = twoHalls({ a: { map: '.......>\nw.@....>\n########', markers: { w: 'wolf' } } });
  const limits = { bandSlack: 0, linkAheadMs: 0 };
  const cluster = await fakeCluster(
    { world, entities, movement: { step: step ?? undefined }, capacity: 1 },
    { limits },
  );
  await crowd(cluster, 6, (i) => `a#${i}`);
  await cluster.start(1);
  await cluster.clock.run(15_000);
  expect(moves(cluster).length > 0).toBe(name.startsWith('moves'));
});

test('a room stays where it is while a hero runs at one of its gates', async () => {
  const game = { world: ring(10), timing: 'instant', movement: { tuning: { runSpeed: 0.25 } } };
  const limits = { linkAheadMs: 100_000, bandSlack: 0 };
  const cluster = await fakeCluster(game, { limits });
  const clients = await crowd(cluster, 10, (i) => `ring${i}#0`);
  for (const client of clients) client.input = RIGHT;
  await cluster.start(1);
  await cluster.clock.run(15_000);
  expect(moves(cluster)).toEqual([]);
  for (const client of clients) client.input = {};
  await cluster.clock.run(10_000);
  expect(moves(cluster).length).toBeGreaterThan(0);
});

test('those who walk past the gate of a private scene cost no room', async () => {
  const cluster = await fakeCluster({ world: twoHalls({ b: { copies: 'player' } }) }, { nodes: 2 });
  const [first] = await crowd(cluster, 16, () => 'a#0');
  await cluster.clock.run(5000);
  expect([...cluster.store.rooms.keys()]).toEqual(['a#0']);
  await first.go(RIGHT);
  expect([first.room, cluster.holderOf(first.room)]).toEqual([
    'b#player:p0',
    cluster.holderOf('a#0'),
  ]);
});

test('a node with more than its share, of rooms that cannot move, still opens its private copies', async () => {
  const a = { map: '.......>\nw.@....>\n########', markers: { w: 'wolf' } };
  const world = twoHalls({ a, b: { copies: 'player' } });
  const entities = { wolf: { onTick: ({ entity }) => (entity.x = 9) } };
  const limits = { bandSlack: 4, lingerMs: 0 };
  const cluster = await fakeCluster({ world, entities, timing: 'instant' }, { limits });
  const [ann, ...others] = await crowd(cluster, 12, () => 'a#0');
  await cluster.start(1);
  await cluster.clock.run(15_000);
  for (const client of others.slice(3)) client.close();
  await cluster.clock.run(5000);
  await ann.go(RIGHT);
  expect([ann.scene, ann.got('refused')]).toEqual(['b', []]);
});

test('rooms that are moving to a node which begins to drain stay, and nobody enters again', async () => {
  const cluster = await fakeCluster({ world: ring(50), timing: 'instant' });
  const clients = await crowd(cluster, 100, (i) => `ring${i % 50}#0`);
  const [target] = await cluster.start(1);
  await cluster.clock.until(() => moves(cluster).length > 0);
  void target.drain();
  await cluster.clock.run(5000);
  expect(clients.filter(({ entries, playing }) => entries > 1 || !playing).length).toBe(0);
});

test('an empty room that opened away from its neighbours goes back to them', async () => {
  const cluster = await fakeCluster({ world: ring(8), timing: 'instant' });
  await cluster.join('ann');
  const keys = Array.from({ length: 8 }, (_, i) => `ring${i}#0`);
  const [first] = cluster.nodes;
  for (const key of keys) await cluster.clock.finish(first.router.call(key, { type: 'open' }));
  await cluster.start(1);
  await cluster.clock.run(10_000);
  const strays = keys.filter((key) => cluster.holderOf(key).id !== first.placement.homeOf(key));
  expect([moves(cluster).length, strays]).toEqual([4, []]);
});
