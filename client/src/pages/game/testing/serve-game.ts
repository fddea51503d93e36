import { fileURLToPath } from 'node:url';
import { cleanUp, spawnNode } from '#server/testing/nodes';
import { startProxy } from '#loadtest/proxy';

const TEST_GAME = fileURLToPath(new URL('../fixtures/game.ts', import.meta.url));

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
    game.url = (await spawnNode([TEST_GAME])).url.replace(/\/$/, '');
  });
  return game;
}
