import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/**
 * In Jest's sandbox each read of a global goes through an interceptor, which makes movement code
 * many times slower. Constants of the same names and values are read directly.
 */
export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext('const { Array, Map, Math, Number, Object, Set } = globalThis;', this.context);
  }
}
