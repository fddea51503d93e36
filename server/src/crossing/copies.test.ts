import { defineWorld } from '#shared/world/define-world';
import { fakeCluster } from '../testing/fake-cluster.ts';
import { LEFT, RIGHT, twoHalls } from '../testing/worlds.ts';
import { newPlayer } from './follow.ts';

const world = twoHalls();
const sizes = (cluster, scene) =>
  cluster.nodes
    .flatMap((node) => [...node.rooms.values()])
    .filter((room) => room.sim.state.scene.id === scene)
    .map((room) => room.players.online)
    .sort((a, b) => b - a);
const crowd = (cluster, count) =>
  Array.from({ length: count }, (_, i) =>
    cluster.connect(`p${i}`, { front: () => cluster.nodes[i % cluster.nodes.length] }),
  );
const THIRTY_TWO = [...Array(31).fill(16), 4];

test.each([1, 3])(
  '500 players who log in to a cold scene make exactly 32 copies, on %i nodes',
  async (nodes) => {
    const cluster = await fakeCluster(
      { world, timing: 'instant' },
      { nodes, limits: { linkAheadMs: 0 } },
    );
    const clients = crowd(cluster, 500);
    while (!clients.every((client) => client.playing)) await cluster.clock.run(100);
    expect(sizes(cluster, 'a')).toEqual(THIRTY_TWO);
    expect(clients.filter((client) => client.entries > 1 || client.rooms.length > 1)).toEqual([]);
  },
);

test('500 players who rush one gate into a cold scene make exactly 32 copies, and none is refused', async () => {
  const cluster = await fakeCluster({ world, timing: 'instant' }, { nodes: 2 });
  const clients = crowd(cluster, 500);
  await cluster.clock.run(1000);
  let holds = 0;
  for (const { router } of cluster.nodes) {
    const call = router.call.bind(router);
    router.call = (room, request, ms) => {
      if (request.type === 'hold') holds++;
      return call(room, request, ms);
    };
  }
  for (const client of clients) client.input = RIGHT;
  await cluster.clock.run(1500);
  // With each of them asking every copy in turn, it would be 8,000.
  expect(holds).toBeLessThan(2000);
  expect(sizes(cluster, 'b')).toEqual(THIRTY_TWO);
  expect(clients.flatMap((client) => client.got('refused'))).toEqual([]);
});

describe('a crowd near a gate', () => {
  const hall = (to, row) => ({
    map: `${row}\n${'#'.repeat(30)}`,
    gates: { door: { at: 'D', to, onTouch: true } },
  });
  const long = defineWorld({
    scenes: { a: hall('b.door', `@${'.'.repeat(28)}D`), b: hall('a.door', `D${'.'.repeat(29)}`) },
  });
  const options = { nodes: 2, limits: { spareLinksPerRoom: 16 } };

  test('finds its copies open and its links made', async () => {
    const cluster = await fakeCluster({ world: long, timing: 'instant' }, options);
    const clients = crowd(cluster, 100);
    await cluster.clock.run(1000);
    for (const client of clients) client.input = RIGHT;
    await cluster.clock.until(() => clients.every(({ session }) => session.links.size === 2));
    expect(sizes(cluster, 'b')).toEqual(Array(7).fill(0));
    const spares = clients.map(({ session }) => [...session.links].at(-1));
    await cluster.clock.until(() => clients.every(({ room }) => room.startsWith('b#')));
    expect(sizes(cluster, 'b')).toEqual([...Array(6).fill(16), 4]);
    expect(clients.filter(({ session }, i) => session.visit.link !== spares[i])).toEqual([]);
  });

  test('that fits into one copy stays together, however few get a link', async () => {
    const cluster = await fakeCluster({ world: long, timing: 'instant', capacity: 50 }, options);
    const clients = crowd(cluster, 40);
    await cluster.clock.run(1000);
    for (const client of clients) client.input = RIGHT;
    await cluster.clock.until(() => clients.every(({ room }) => room.startsWith('b#')));
    expect(sizes(cluster, 'b')).toEqual([40]);
  });

  test('that comes in two waves is dealt no place twice', async () => {
    const cluster = await fakeCluster({ world: long, timing: 'instant', capacity: 4 }, options);
    const clients = crowd(cluster, 40);
    await cluster.clock.run(1000);
    for (const wave of [clients.slice(0, 22), clients.slice(22)]) {
      for (const client of wave) client.input = RIGHT;
      await cluster.clock.run(300);
    }
    await cluster.clock.until(() => clients.every(({ session }) => session.links.size === 2));
    const rooms = cluster.nodes.flatMap((node) => [...node.rooms.values()]);
    const further = rooms.filter(({ key }) => /^b#[1-9]/.test(key));
    expect(further.map(({ links }) => links.size)).toEqual(Array(6).fill(4));
  });

  test('that only stands there opens no copy, and sends no runner elsewhere', async () => {
    const cluster = await fakeCluster({ world: long, timing: 'instant' }, options);
    for (let i = 0; i < 100; i++) {
      const player = newPlayer(cluster.game, `p${i}`, `p${i}`);
      await cluster.store.addPlayer({ ...player, place: { x: 420, y: 16 } });
    }
    const clients = crowd(cluster, 100);
    await cluster.clock.run(6000);
    expect(sizes(cluster, 'b')).toEqual([0]);
    expect(clients.filter(({ session }) => session.links.size === 2)).toHaveLength(16);
    const ann = await cluster.join('ann');
    await ann.go(RIGHT);
    expect(ann.room).toBe('b#0');
  });
});

describe('the choice among copies', () => {
  /** With one place in each copy, and these copies of `b` taken. */
  async function withTaken(...copies) {
    const cluster = await fakeCluster({ world, capacity: 1 });
    const others = {};
    for (const copy of copies) {
      const id = `in${copy}`;
      await cluster.store.addPlayer({
        ...newPlayer(cluster.game, id, id),
        room: `b#${copy}`,
        place: { x: 100, y: 32 },
      });
      others[copy] = await cluster.join(id);
    }
    return { cluster, others };
  }

  test('is the lowest with space, and else a new one', async () => {
    const { cluster } = await withTaken(0, 2);
    for (const expected of ['b#1', 'b#3']) {
      const client = await cluster.join(`to ${expected}`);
      await client.go(RIGHT);
      expect(client.room).toBe(expected);
    }
  });

  test('is the linked one, before a lower one that has space by then', async () => {
    const { cluster, others } = await withTaken(0);
    const ann = await cluster.join('ann');
    await cluster.clock.until(() => ann.session.links.size === 2);
    others[0].close();
    await ann.go(RIGHT);
    expect(ann.room).toBe('b#1');
  });

  test('is the one last left before all, also after a new login', async () => {
    const { cluster, others } = await withTaken(0);
    const first = await cluster.join('ann');
    await first.go(RIGHT);
    await first.go(LEFT);
    others[0].close();
    const second = await cluster.join('ann');
    await second.go(RIGHT);
    expect(second.room).toBe('b#1');
  });

  test('a returning player whose room is full is first shown in another, at its own place', async () => {
    const { cluster } = await withTaken(0);
    await cluster.store.addPlayer({
      ...newPlayer(cluster.game, 'ann', 'Ann'),
      room: 'b#0',
      place: { x: 77, y: 32 },
    });
    const ann = await cluster.join('ann');
    expect([ann.rooms, ann.hero.x]).toEqual([['b#1'], 77]);
    expect(cluster.room('b#1').holds.size).toBe(0);
  });

  test('passes copies that are known to be full without asking them', async () => {
    const { cluster } = await withTaken(0, 1, 2, 3, 4, 5);
    await cluster.clock.run(2000);
    const { router } = cluster.nodes[0];
    const asked = [];
    const call = router.call.bind(router);
    router.call = (room, ...rest) => {
      if (room.startsWith('b')) asked.push(room);
      return call(room, ...rest);
    };
    await (await cluster.join('ann')).go(RIGHT);
    expect([...new Set(asked)]).toEqual(['b#0', 'b#6']);
  });
});
