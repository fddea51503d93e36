// The real clock and the real means of stopping code, for the crossing code's ports.
import { createContext, Script } from 'node:vm';
import type { Clock } from './crossing/ports.ts';

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, call) {
    const timer = setTimeout(call, Math.max(0, Math.ceil(ms)));
    return () => clearTimeout(timer);
  },
};

const context = createContext({ work: () => {} });
const script = new Script('work()');

/** A script's timeout is the one way that Node has of stopping a loop on its own thread. */
export function interruptAfter(ms: number, work: () => void): boolean {
  context.work = work;
  try {
    script.runInContext(context, { timeout: ms, displayErrors: false });
    return true;
  } catch (error) {
    if ((error as { code?: string } | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      return false;
    throw error;
  }
}
