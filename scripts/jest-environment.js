import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** How long what a suite has closed may take to go. */
const CLOSING_MS = 1000;

export default class extends TestEnvironment {
  #suite;
  #before = [];

  constructor(config, context) {
    super(config, context);
    this.#suite = relative(config.projectConfig.rootDir, context.testPath);
  }

  async setup() {
    await super.setup();
    // In Jest's sandbox each read of a global goes through an interceptor, which makes movement
    // code many times slower. Constants of the same names and values are read directly.
    runInContext('const { Array, Map, Math, Number, Object, Set } = globalThis;', this.context);
    // A worker opens these at their first use, which is no leak.
    for (const stream of [process.stdout, process.stderr]) stream.write('');
    this.#before = process.getActiveResourcesInfo();
  }

  /** Jest says only that some worker did not exit. This names the suite, and what it left. */
  async teardown() {
    const deadline = performance.now() + CLOSING_MS;
    while (this.#left().length > 0 && performance.now() < deadline) await sleep(20);
    const left = this.#left();
    if (left.length > 0) console.warn(`${this.#suite} left running: ${left.join(', ')}`);
    await super.teardown();
  }

  #left() {
    const before = [...this.#before];
    return process.getActiveResourcesInfo().filter((kind) => {
      const index = before.indexOf(kind);
      if (index >= 0) before.splice(index, 1);
      return index < 0;
    });
  }
}
