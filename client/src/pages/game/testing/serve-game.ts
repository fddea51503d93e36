import { fileURLToPath } from 'node:url';
import { cleanUp, spawnNode } from '#server/testing/nodes';
import { startProxy } from '#loadtest/proxy';

const TEST_GAME = fileURLToPath(new URL('../fixtures/game.ts', import.meta.url));

/** On a busy machine the server then slows down, and drops no frame, makes none up and blames no hook. */
export const PATIENT = { catchUpTicks: 1, spareFrames: 60, creditTicks: 100_000, hookMs: 30_000 };

/** `waygate serve` on the test game, for one suite. */
export function serveGame() {
  const game = {
    url: '',
    async proxy(roundTripMs = 0) {
      const proxy = await startProxy(game.url, { roundTripMs });
      cleanUp(() => proxy.close());
      return proxy;
    },
  };
  beforeAll(async () => {
    const limits = Object.entries(PATIENT).map((pair) => pair.join('='));
    game.url = (await spawnNode([TEST_GAME, '--limits', limits.join()])).url.replace(/\/$/, '');
  });
  return game;
}
