import { merge } from '#shared/shapes';
import type { Log } from './ports.ts';

/** A log that adds these facts to every line. */
export function logWith(log: Log, always: object): Log {
  const at = (level: keyof Log) => (facts: object, text: string) =>
    log[level](merge(always, facts), text);
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
