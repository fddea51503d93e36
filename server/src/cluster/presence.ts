import { once } from 'node:events';
import { setImmediate as endOfTurn } from 'node:timers/promises';
import { RedisPresence } from '@colyseus/redis-presence';

const RECONNECT_MS = 200;
const PING_MS = 1000;
/** A connection that leaves this many pings unanswered is made anew. */
const MISSED_PINGS = 3;

/** Colyseus's presence, made to fail at once when Redis is away instead of queueing without end. */
export class Presence extends RedisPresence {
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #batches = new Map<string, { items: string[]; heard: Promise<boolean> }>();

  constructor(url: string, onChange: (error?: unknown) => void) {
    super(url);
    for (const client of [this.pub, this.sub]) {
      const retryStrategy = () => RECONNECT_MS;
      Object.assign(client.options, {
        enableOfflineQueue: false,
        maxRetriesPerRequest: 0,
        retryStrategy,
      });
      client.removeAllListeners('error');
      client.on('error', onChange).on('close', onChange).on('ready', onChange);
      // A subscriber never writes, so by itself it would not notice that its connection has died.
      let missed = 0;
      const ping = () => {
        if (client.status !== 'ready') missed = 0;
        else if (missed++ >= MISSED_PINGS) client.disconnect(true);
        else client.ping().then(() => (missed = 0), onChange);
      };
      this.#timers.push(setInterval(ping, PING_MS).unref());
    }
  }

  get connected(): boolean {
    return this.pub.status === 'ready' && this.sub.status === 'ready';
  }

  async ready(ms: number): Promise<void> {
    const signal = AbortSignal.timeout(ms);
    await Promise.all([once(this.pub, 'ready', { signal }), once(this.sub, 'ready', { signal })]);
  }

  /**
   * False if nobody listens there, which is how a dead node is known without waiting. All that one
   * turn of the event loop has for a channel goes as one message, a list.
   */
  async deliver(channel: string, item: unknown): Promise<boolean> {
    const json = JSON.stringify(item);
    let batch = this.#batches.get(channel);
    if (!batch) {
      const items: string[] = [];
      const heard = endOfTurn().then(async () => {
        this.#batches.delete(channel);
        return (await this.pub.publish(channel, `[${items.join()}]`)) > 0;
      });
      this.#batches.set(channel, (batch = { items, heard }));
    }
    batch.items.push(json);
    return batch.heard;
  }

  disconnect(): void {
    for (const timer of this.#timers) clearInterval(timer);
    this.pub.disconnect();
    this.sub.disconnect();
  }
}
