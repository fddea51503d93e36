// npm run bench:faults: how long players are kept waiting by each fault, with the default limits.
import { setTimeout as sleep } from 'node:timers/promises';
import { Phase } from '#shared/hero/hero';
import { cleanUpAll, until } from '../../testing/nodes.ts';
import { SOUND, startCluster } from './cluster.ts';

const ROUNDS = 3;
const REDIS_AWAY_MS = 30_000;
/** Nodes may evict once they have run for a lease. */
const SETTLE_MS = 4500;

console.warn = () => {};
try {
  const { players, postgres, redis, startNode, nodeOf, cross, audit } = await startCluster();
  const rows = [];
  const record = async (fault: string, measure: string, ms: number[]) => {
    const sound = JSON.stringify(await audit()) === JSON.stringify(SOUND);
    if (!sound) process.exitCode = 1;
    rows.push({
      fault,
      measure,
      ms: ms.map(Math.round).join(', '),
      audit: sound ? 'passed' : 'FAILED',
    });
  };

  for (const signal of ['SIGTERM', 'SIGKILL', 'SIGSTOP']) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await cross(1);
      await audit();
      await sleep(SETTLE_MS + Math.random() * 1000);
      const victim = nodeOf(players[0]);
      const startedAt = performance.now();
      victim.child.kill(signal);
      await until(() =>
        players.every((p) => nodeOf(p) !== victim && p.hero.phase === Phase.playing),
      );
      times.push(performance.now() - startedAt);
      await (signal === 'SIGSTOP' ? victim.kill('SIGKILL') : victim.exited);
      await startNode(victim.index);
    }
    await record(signal, 'until all of its players have control on other nodes', times);
  }

  for (const [fault, service, ms] of [
    ['Redis away for 30 s', redis, REDIS_AWAY_MS],
    ['PostgreSQL restarted', postgres, 0],
  ]) {
    await cross(1);
    await service.stop();
    await sleep(ms);
    await service.start();
    const startedAt = performance.now();
    await cross(1);
    await record(fault, 'from its return until everyone has crossed again', [
      performance.now() - startedAt,
    ]);
  }
  console.table(rows);
} finally {
  await cleanUpAll();
}
process.exit();
