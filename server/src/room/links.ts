import type { Limits } from '#shared/limits';
import { CloseCode, type LinkMessage, type Seat } from '#shared/protocol';
import { merge } from '#shared/shapes';
import type { Clock, Connection } from '../ports/ports.ts';
import type { RoomKey } from '../ports/records.ts';
import type { Players } from '../sim/player.ts';
import type { Holds } from './holds.ts';
import { Link } from './link.ts';

interface Given {
  clock: Clock;
  limits: Limits;
  players: Players;
  holds: Holds;
  about: Omit<LinkMessage, 'seat'>;
  reserveSeat(ticket: number): Promise<Seat>;
}

/** A room's links: at most one for each player, of the newest session that the room has heard of. */
export class Links {
  /** By scene: the copy that this room's players see across a seam, so that they all see one. */
  readonly beside = new Map<string, RoomKey>();
  readonly #given: Given;
  readonly #byPlayer = new Map<string, Link>();
  readonly #unusedSeats = new Map<number, Link>();
  /** When each hero lost its link, for as long as its player counts as playing here. */
  readonly #droppedAt = new Map<string, number>();
  #tickets = 0;

  constructor(given: Given) {
    this.#given = given;
  }

  get size(): number {
    return this.#byPlayer.size;
  }

  /** Those that have no hero on them. */
  get spare(): Link[] {
    return [...this.#byPlayer.values()].filter(
      ({ player }) => !this.#given.players.visitOf(player),
    );
  }

  get watched(): boolean {
    for (const { viewpoint } of this.#byPlayer.values()) if (viewpoint) return true;
    return false;
  }

  /** Whether the player is here, on its way here, or still seen leaving. */
  isNeeded(player: string): boolean {
    return this.#given.players.shown.has(player) || this.#given.holds.has(player);
  }

  noteDrop({ player }: Link): void {
    this.#droppedAt.set(player, this.#given.clock.now());
  }

  hasJustDropped(player: string): boolean {
    const { clock, limits } = this.#given;
    return clock.now() - (this.#droppedAt.get(player) ?? -Infinity) < limits.idleMs;
  }

  /** Numbered ones are kept, for a hero that may be on its way through a seam. */
  dropSpareFrames(): void {
    for (const { connection } of this.spare) {
      if (connection && !connection.frames.numbered) connection.frames.keep(0);
    }
  }

  get(player: string): Link | undefined {
    return this.#byPlayer.get(player);
  }

  all(): Iterable<Link> {
    return this.#byPlayer.values();
  }

  /** The session's link, reserved if it has none. Nothing if a newer session has one. */
  ensure(player: string, session: number): Link | undefined {
    const { clock, limits } = this.#given;
    let link = this.#byPlayer.get(player);
    if (link && link.session > session) return undefined;
    if (link?.session !== session) {
      if (link) this.remove(link, CloseCode.replaced);
      const ticket = ++this.#tickets;
      const seat = this.#given.reserveSeat(ticket);
      // Whoever waits for the seat hears of a failure; the link itself just expires.
      seat.catch(() => {});
      const dueAt = clock.now() + limits.seatMs;
      link = new Link({ ticket, player, session, seat, dueAt }, limits.queuedMessages);
      this.#byPlayer.set(player, link);
      this.#unusedSeats.set(ticket, link);
    }
    this.keep(link);
    return link;
  }

  /** Starts the link's time as a spare afresh. */
  keep(link: Link | undefined): void {
    const { clock, limits } = this.#given;
    if (link) link.spareUntil = clock.now() + limits.spareMs;
  }

  /** What the client needs in order to connect, unless it already has. */
  async invitation(link: Link | undefined): Promise<LinkMessage | undefined> {
    return link?.seat && merge(this.#given.about, { seat: await link.seat });
  }

  /** Nothing if the seat has been withdrawn since. */
  connect(ticket: number, connection: Connection): Link | undefined {
    const link = this.#unusedSeats.get(ticket);
    if (!link) return undefined;
    const { clock, limits } = this.#given;
    this.#unusedSeats.delete(ticket);
    link.connect(connection);
    link.seat = undefined;
    link.dueAt = clock.now() + limits.readyMs;
    return link;
  }

  /** Forgets a link, and closes it unless it has closed by itself. False if it was already gone. */
  remove(link: Link, code?: CloseCode): boolean {
    if (this.#byPlayer.get(link.player) !== link) return false;
    link.removed = true;
    this.#byPlayer.delete(link.player);
    this.#unusedSeats.delete(link.ticket);
    this.#given.holds.dropEarly(link.player);
    if (code !== undefined) link.connection?.close(code);
    return true;
  }

  /** The links whose time is up, each with the code to close it with. */
  overdue(now: number): [Link, CloseCode][] {
    for (const [player, at] of this.#droppedAt) {
      if (now - at >= this.#given.limits.idleMs) this.#droppedAt.delete(player);
    }
    const found: [Link, CloseCode][] = [];
    for (const link of this.#byPlayer.values()) {
      if (!link.ready && now >= link.dueAt) found.push([link, CloseCode.late]);
      else if (now >= link.spareUntil && !this.isNeeded(link.player)) {
        found.push([link, CloseCode.spare]);
      }
    }
    return found;
  }
}
