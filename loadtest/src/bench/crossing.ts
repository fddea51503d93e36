// npm run bench:crossing: how long a side gate takes, as a client behind a slow link sees it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { login } from '#client/session/api';
import { Session } from '#client/session/session';
import { Phase } from '#shared/hero/hero';
import { OwnNode } from '../cluster/node.ts';
import { freePort } from '../cluster/service.ts';
import { startProxy } from '../proxy.ts';

const ROUND_TRIPS_MS = [0, 200];
const CROSSINGS = 10;
const DEADLINE_MS = 120_000;

/** When each thing was first seen in the synchronized state, in one visit. */
interface Seen {
  appeared: number;
  playing?: number;
  leaving?: number;
}

async function measure(url: string): Promise<Seen[]> {
  const { token, playerId } = await login(url, 'Runner');
  const session = new Session({ url, token, input: () => ({ moveX: 1 }) });
  const timer = setInterval(() => session.update(performance.now()), 4);
  const visits: Seen[] = [];
  try {
    await new Promise<void>((resolve, reject) => {
      setTimeout(reject, DEADLINE_MS, new Error('the crossings did not finish')).unref();
      session.on('change', ({ state }) => {
        const hero = state?.heroes.get(playerId);
        if (!hero) return;
        const now = performance.now();
        const seen = (visits[hero.visit - 1] ??= { appeared: now });
        if (hero.phase === Phase.playing) seen.playing ??= now;
        if (hero.phase === Phase.leaving) seen.leaving ??= now;
        if (visits[CROSSINGS]?.playing) resolve();
      });
    });
  } finally {
    clearInterval(timer);
    session.close();
  }
  return visits;
}

function spread(visits: Seen[], end: 'appeared' | 'playing'): string {
  const ms = visits
    .slice(1)
    .map((seen, i) => Math.round((seen[end] ?? NaN) - (visits[i]?.leaving ?? NaN)))
    .sort((a, b) => a - b);
  return `median ${ms[Math.floor(ms.length / 2)]}, from ${ms[0]} to ${ms.at(-1)}`;
}

const folder = mkdtempSync(join(tmpdir(), 'waygate-bench-'));
const settings = { database: join(folder, 'bench.db'), logLevel: 'warn' };
const node = new OwnNode('the node', await freePort(), { world: 'ring:16', flags: {} }, settings);
try {
  await node.start();
  const rows = [];
  for (const roundTripMs of ROUND_TRIPS_MS) {
    const proxy = await startProxy(node.url, { roundTripMs });
    const visits = await measure(proxy.url).finally(() => proxy.close());
    rows.push({
      'round trip, ms': roundTripMs,
      'leaving to control, ms': spread(visits, 'playing'),
      "leaving to the target's heroes map, ms": spread(visits, 'appeared'),
    });
  }
  console.table(rows);
} finally {
  await node.stop();
  rmSync(folder, { recursive: true, force: true });
}
