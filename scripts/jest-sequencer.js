import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { default: Sequencer } = createRequire(import.meta.url)('@jest/test-sequencer');

/** What a slow suite mentions, slowest first. */
const SIGNS = [
  /serveGame|'pack'|simulat/,
  /describeWith|describeInBrowser/,
  /spawnNode|runWaygate|startTestNode/,
  /(?:)/,
];

/**
 * Jest starts the slowest suites first, so that no worker is left alone with one at the end. On a
 * clean clone it has no times and goes by file size, which says little.
 */
export default class extends Sequencer {
  sort(tests) {
    const sorted = super.sort(tests);
    if (sorted.every((test) => test.duration !== undefined)) return sorted;
    const ranked = sorted.map((test) => {
      const source = readFileSync(test.path, 'utf8');
      return { test, rank: SIGNS.findIndex((sign) => sign.test(source)) };
    });
    return ranked.sort((a, b) => a.rank - b.rank).map(({ test }) => test);
  }
}
