import { messageOf } from '#shared/errors';
import { PROTOCOL } from '#shared/protocol';
import type { ClusterView } from '../ports.ts';
import { SingleFlight, within } from '../waits.ts';
import type { Node } from './node.ts';

/** A node's right to its rooms, and what each renewal tells it about the other nodes. */
export class Lease {
  view: ClusterView = { nodes: [], closedGates: [] };
  /** Raised with each new view. */
  renewals = 0;
  /** Raised each time the lease is found to have run out. */
  gaps = 0;
  readonly #node: Node;
  readonly #flight = new SingleFlight<void>();
  /** When the last renewal that worked was sent. The database's lease is no shorter. */
  #renewedAt = -Infinity;
  /** Since when renewals have worked without a gap. */
  #steadySince: number | undefined;
  #failing = false;
  #stopped = false;
  #cancel = () => {};

  constructor(node: Node) {
    this.#node = node;
  }

  /** No other node can have taken a room from this one. */
  get valid(): boolean {
    return this.age < this.#node.limits.leaseMs;
  }

  get healthy(): boolean {
    return this.valid && !this.#failing;
  }

  get age(): number {
    return this.#node.clock.now() - this.#renewedAt;
  }

  /** Only after a whole lease of contact, or a restart of the database would dethrone everyone. */
  get mayEvict(): boolean {
    const since = this.#steadySince;
    const { clock, limits } = this.#node;
    return this.healthy && since !== undefined && clock.now() - since >= limits.leaseMs;
  }

  /** Renews now, and from then on by itself. Never rejects. */
  renew(): Promise<void> {
    return this.#flight.run('renew', async () => {
      if (this.#stopped) return;
      const { clock, limits } = this.#node;
      const sentAt = clock.now();
      this.#cancel();
      await this.#renewOnce(sentAt);
      const wait = this.#failing ? limits.writeRetryMs : sentAt + limits.renewMs - clock.now();
      if (!this.#stopped) this.#cancel = clock.after(wait, () => void this.renew());
    });
  }

  /** Stops renewing, and waits for a renewal that is under way. */
  stop(): Promise<void> {
    this.#stopped = true;
    this.#cancel();
    return this.#flight.settled();
  }

  async #renewOnce(sentAt: number): Promise<void> {
    const node = this.#node;
    const { clock, store, limits, log } = node;
    const record = {
      id: node.id,
      address: node.address,
      protocol: PROTOCOL,
      world: node.game.hash,
      players: node.players,
      rooms: node.rooms.size,
      closed: node.draining || !node.hasPlacesFor(1) || node.peers?.connected !== true,
    };
    try {
      this.view = await within(clock, limits.leaseMs, store.renew(record, limits.leaseMs));
      this.renewals++;
      if (!this.valid) {
        this.gaps++;
        this.#steadySince = undefined;
        await within(clock, limits.leaseMs, this.#recheckRooms());
      }
      if (this.#failing) log.info({}, 'the database is back');
      this.#failing = false;
      this.#renewedAt = sentAt;
      this.#steadySince ??= clock.now();
    } catch (error) {
      if (!this.#failing) log.error({ error: messageOf(error) }, 'the lease could not be renewed');
      this.#failing = true;
      this.#steadySince = undefined;
    }
  }

  /** After a gap longer than the lease, any room may have been taken. */
  async #recheckRooms(): Promise<void> {
    const rooms = [...this.#node.rooms.values()];
    if (rooms.length === 0) return;
    const epochs = await this.#node.store.heldRooms(this.#node.id);
    for (const room of rooms) {
      // A room that is closing may have released itself, and finds out the rest by its own write.
      const lost = room.state === 'open' && epochs.get(room.key) !== room.epoch;
      if (lost) room.abandon('another node has taken it');
    }
  }
}
