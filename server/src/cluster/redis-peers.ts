import { once } from 'node:events';
import { RedisPresence } from '@colyseus/redis-presence';
import { InputError, messageOf } from '#shared/errors';
import type { Answer, Request } from '../crossing/calls.ts';
import type { Log, Peers } from '../crossing/ports.ts';
import { describe } from '../store/database.ts';

type Envelope =
  | { id: number; from: string; topic: string; payload: unknown }
  | { id: number; from?: undefined; answer?: unknown; error?: string };

const RECONNECT_MS = 200;
const PING_MS = 1000;
/** A connection that leaves this many pings unanswered is made anew. */
const MISSED_PINGS = 3;

/** Colyseus's presence, made to fail at once when Redis is away instead of queueing without end. */
class Presence extends RedisPresence {
  readonly #timers: NodeJS.Timeout[] = [];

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

  /** False if nobody listens there, which is how a dead node is known without waiting. */
  async deliver(channel: string, envelope: Envelope): Promise<boolean> {
    return (await this.pub.publish(channel, JSON.stringify(envelope))) > 0;
  }

  disconnect(): void {
    for (const timer of this.#timers) clearInterval(timer);
    this.pub.disconnect();
    this.sub.disconnect();
  }
}

/** Calls between nodes. Redis only carries them: it stores nothing, so it has nothing to lose. */
export class RedisPeers implements Peers {
  readonly #node: string;
  readonly #presence: Presence;
  readonly #handlers = new Map<string, (payload: never) => unknown>();
  readonly #pending = new Map<number, (reply: { answer?: unknown; error?: string }) => void>();
  #calls = 0;

  private constructor(url: string, node: string, log: Log) {
    this.#node = node;
    let was: boolean | undefined;
    this.#presence = new Presence(url, (error) => {
      const { connected } = this;
      if (connected && was === false) log.info({}, 'Redis is back');
      if (!connected && was) log.error({ error: error && messageOf(error) }, 'Redis is away');
      if (connected || was) was = connected;
    });
  }

  static async connect(url: string, node: string, log: Log, ms: number): Promise<RedisPeers> {
    const peers = new RedisPeers(url, node, log);
    try {
      await peers.#presence.ready(ms);
      await peers.#presence.subscribe(channelOf(node), (envelope: Envelope) =>
        peers.#receive(envelope),
      );
      return peers;
    } catch (error) {
      peers.close();
      throw new InputError(`cannot reach Redis at ${describe(url)}: ${messageOf(error)}`);
    }
  }

  get connected(): boolean {
    return this.#presence.connected;
  }

  /** Answers other nodes' `ask` on this topic. */
  serve<T>(topic: string, handler: (payload: T) => unknown): void {
    this.#handlers.set(topic, handler);
  }

  call(node: string, request: Request, ms: number): Promise<Answer> {
    return this.ask(node, 'room', request, ms);
  }

  /** Rejects if no answer has come within `ms`. The other node may still act on it. */
  ask<T>(node: string, topic: string, payload: unknown, ms: number): Promise<T> {
    const id = ++this.#calls;
    return new Promise<T>((resolve, reject) => {
      const settle = ({ answer, error }: { answer?: unknown; error?: string }) => {
        clearTimeout(timer);
        this.#pending.delete(id);
        if (error === undefined) resolve(answer as T);
        else reject(new Error(`node ${node}: ${error}`));
      };
      const timer = setTimeout(settle, ms, { error: `no answer within ${ms} ms` });
      this.#pending.set(id, settle);
      this.#presence.deliver(channelOf(node), { id, from: this.#node, topic, payload }).then(
        (heard) => heard || settle({ error: 'not listening' }),
        (error: unknown) => settle({ error: messageOf(error) }),
      );
    });
  }

  close(): void {
    this.#presence.disconnect();
    for (const settle of this.#pending.values()) settle({ error: 'this node is stopping' });
  }

  #receive(envelope: Envelope): void {
    if (envelope.from === undefined) this.#pending.get(envelope.id)?.(envelope);
    else void this.#answer(envelope);
  }

  async #answer({ id, from, topic, payload }: Envelope & { from: string }): Promise<void> {
    let reply: Envelope;
    try {
      const handler = this.#handlers.get(topic);
      if (!handler) throw new Error(`nothing serves "${topic}"`);
      reply = { id, answer: await handler(payload as never) };
    } catch (error) {
      reply = { id, error: messageOf(error) };
    }
    // If the reply is lost, the caller's deadline sees to it.
    await this.#presence.deliver(channelOf(from), reply).catch(() => {});
  }
}

function channelOf(node: string): string {
  return `waygate:node:${node}`;
}
