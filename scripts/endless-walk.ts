// A bot walks east through the manual's endless world, on the fake clock.
import { keyOf } from '../server/src/ports/records.ts';
import { fakeCluster } from '../server/src/testing/fake-cluster.ts';
import { recipe } from './listings.ts';

/** Takes `count` samples on the way. `stops` are the times that the bot did not have control. */
export async function walkEndlessly(rooms: number, count: number, measure = (_cluster) => ({})) {
  const game = await recipe('docs/how-to/generated-rooms.md', 'An endless world');
  // A fast hero and few ticks, since it is the rooms that count.
  const movement = { ...game.movement, tuning: { runSpeed: 40 } };
  const cluster = await fakeCluster(
    { ...game, movement, tickRate: 10 },
    { limits: { idleMs: 3000 } },
  );
  const { clock, store, logs, traces, transports } = cluster;
  const bot = await cluster.join('bot');
  const walked = () => Number.parseInt(keyOf(bot.room) ?? '-1', 10);
  bot.input = { moveX: 1 };
  await clock.until(() => walked() > 0);
  const [samples, errors] = [[], []];
  let stops = 0;
  clock.onStep = () => (stops += Number(!bot.playing));
  for (let sample = 1; sample <= count; sample++) {
    while (walked() < (rooms * sample) / count) {
      const next = walked() + 1;
      await clock.until(() => walked() >= next);
      // What the fake cluster and its client record for tests is no part of a node.
      errors.push(...logs.splice(0).filter(({ level }) => level !== 'info'));
      traces.length = bot.inbox.length = bot.closeCodes.length = 0;
      bot.rooms.splice(0, bot.rooms.length - 1);
      for (const [id, { room }] of transports) if (room.state === 'closed') transports.delete(id);
    }
    const sizes = { openRooms: cluster.nodes[0].rooms.size, storedMaps: store.maps.size };
    samples.push({ walked: walked(), ...sizes, ...measure(cluster) });
  }
  return { samples, stops, errors };
}
