import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Limits } from '#shared/limits';
import { TokenBucket } from './token-bucket.ts';

export interface DoormanOptions {
  limits: Limits;
  /** Proxies in front of this node, each of which adds an entry to `X-Forwarded-For`. */
  trustProxy: number;
  /** Allowed besides the request's own host. `*` allows any. */
  origins(): string[];
}

/** Who may come in, by origin and by address. This machine's own addresses have no limits. */
export class Doorman {
  readonly #options: DoormanOptions;
  readonly #buckets = new Map<string, TokenBucket>();
  readonly #connections = new Map<string, number>();

  constructor(options: DoormanOptions) {
    this.#options = options;
  }

  /** Only browsers send an origin, and only they can be made to act for another site. */
  allowsOrigin({ headers: { origin, host } }: IncomingMessage): boolean {
    if (origin === undefined || (URL.canParse(origin) && new URL(origin).host === host))
      return true;
    return this.#options.origins().some((allowed) => allowed === '*' || allowed === origin);
  }

  allowsRequest(request: IncomingMessage, limit: 'loginsPerMinute' | 'entersPerMinute'): boolean {
    const address = this.#addressOf(request);
    if (address === undefined) return true;
    const { limits } = this.#options;
    const key = `${limit} ${address}`;
    const bucket = this.#buckets.get(key) ?? new TokenBucket(limits[limit] / 60, limits[limit]);
    // Re-inserted, so that the first key is the one idle for longest.
    this.#buckets.delete(key);
    this.#buckets.set(key, bucket);
    for (const oldest of this.#buckets.keys()) {
      if (this.#buckets.size <= limits.trackedAddresses) break;
      this.#buckets.delete(oldest);
    }
    return bucket.take();
  }

  /** Counts the request's socket against its address until it closes. */
  allowsSocket(request: IncomingMessage): boolean {
    const address = this.#addressOf(request);
    if (address === undefined) return true;
    const open = this.#connections.get(address) ?? 0;
    if (open >= this.#options.limits.connectionsPerAddress) return false;
    this.#connections.set(address, open + 1);
    request.socket.once('close', () => {
      const left = (this.#connections.get(address) ?? 1) - 1;
      if (left > 0) this.#connections.set(address, left);
      else this.#connections.delete(address);
    });
    return true;
  }

  /** Nothing for loopback. Counted from the right: a client can write the rest of the header. */
  #addressOf({ headers, socket }: IncomingMessage): string | undefined {
    const forwarded = String(headers['x-forwarded-for'] ?? '').split(',');
    const hops = [
      ...forwarded.map((hop) => hop.trim()).filter(Boolean),
      socket.remoteAddress ?? '',
    ];
    const hop = hops[Math.max(0, hops.length - 1 - this.#options.trustProxy)] ?? '';
    const address = hop.replace(/^::ffff:(?=\d+\.)/i, '');
    if (address === '::1' || address.startsWith('127.')) return undefined;
    return isIPv6(address) ? networkOf(address) : address;
  }
}

/** One subscriber has a whole /64. */
function networkOf(address: string): string {
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups.slice(0, 4).join(':');
}
