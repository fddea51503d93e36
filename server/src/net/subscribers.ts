import { performance } from 'node:perf_hooks';
import type { Link } from '../room/link.ts';
import type { Room } from '../room/room.ts';
import type { Patch } from './patches.ts';

export interface Reader {
  readonly socket: { readonly writtenAt: number };
  /** It leaves with the socket's next write. */
  queue(patch: Patch): void;
  /** Asks for that write. */
  hurry(): void;
}

interface Subscriber {
  reader: Reader;
  link: Link;
  /** Until then the room may be on the client's screen. */
  watchesUntil: number;
}

/**
 * A room's clients, and when each is sent its patches. Those who can see the room get every patch at
 * once. It is the writes that cost, so a spare link's patches wait for one, up to a limit.
 */
export class Subscribers {
  readonly #room: Room;
  readonly #subscribers = new Map<Reader, Subscriber>();

  constructor(room: Room) {
    this.#room = room;
  }

  add(reader: Reader, link: Link): void {
    this.#subscribers.set(reader, { reader, link, watchesUntil: 0 });
  }

  remove(reader: Reader): void {
    this.#subscribers.delete(reader);
  }

  /** With `only`, all but those players get it with their next one. */
  deliver(patchFor: (link: Link) => Patch, only?: ReadonlySet<string>): void {
    const { limits, players } = this.#room;
    const now = performance.now();
    // An empty room's patches are that far apart already, and must not miss their turn by a tick.
    const quietSince = now - limits.idlePatchMs / (players.shown.size > 0 ? 1 : 2);
    for (const subscriber of this.#subscribers.values()) {
      const { reader, link } = subscriber;
      const due = this.#watches(subscriber, now) || reader.socket.writtenAt <= quietSince;
      reader.queue(patchFor(link));
      if (only ? only.has(link.player) : due) reader.hurry();
    }
  }

  /** A transition goes on drawing the room that the hero has left, unless there are none. */
  #watches(subscriber: Subscriber, now: number): boolean {
    const room = this.#room;
    if (subscriber.link.viewpoint) return room.moving;
    if (!room.links.isNeeded(subscriber.link.player)) return now < subscriber.watchesUntil;
    if (room.game.rules.timing.leaving > 0) subscriber.watchesUntil = now + room.limits.watchMs;
    return true;
  }
}
