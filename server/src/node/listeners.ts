import type { Limits } from '#shared/limits';
import type { NewsId } from '#shared/protocol';
import { merge } from '#shared/shapes';
import { drawnId } from '#shared/world/keys';
import type { Audience, Batch, Bookmark, NewsItem, Unsent } from '../ports/news.ts';
import type { Clock } from '../ports/ports.ts';
import { sceneOf } from '../ports/records.ts';
import type { Room } from '../room/room.ts';
import type { LoadedPlayer } from '../sim/player.ts';

/** A sender's count is remembered for this many times as long as its news. */
const REMEMBERED = 6;

interface Listener {
  room: Room;
  player: LoadedPlayer;
  session: number;
  /** By sender: what it had been offered before it came here. */
  seen: ReadonlyMap<string, number>;
  last: NewsId | undefined;
  unsent: Unsent[];
}

/**
 * Hands news to the players whose heroes are on this node. Recent news is kept, so that one who was
 * between two rooms gets what it has missed, and no more.
 */
export class Listeners {
  readonly #clock: Clock;
  readonly #limits: Limits;
  readonly #listeners = new Map<string, Listener>();
  readonly #recent: (Batch & { at: number })[] = [];
  readonly #latest = new Map<string, { number: number; at: number }>();
  #recentBytes = 0;

  constructor({ clock, limits }: { clock: Clock; limits: Limits }) {
    this.#clock = clock;
    this.#limits = limits;
  }

  /** For a player whose hero has appeared. Without a bookmark, its news starts now. */
  add(room: Room, player: LoadedPlayer, bookmark: Bookmark | undefined): void {
    const { session } = player.record;
    const known = this.#listeners.get(player.id);
    if (known?.player === player && known.session === session) return;
    const { seen, last, unsent = [] } = bookmark ?? {};
    const listener = { room, player, session, seen: new Map(seen), last, unsent: [...unsent] };
    this.#listeners.set(player.id, listener);
    this.#flush(listener);
    for (const { from, items } of bookmark ? this.#recent : []) {
      for (const item of items) this.#offer(listener, from, item);
    }
  }

  /** For a player who goes on in another room. It gets no more news here. */
  remove(player: LoadedPlayer, isLive: (node: string) => boolean): Bookmark | undefined {
    const listener = this.#listeners.get(player.id);
    if (listener?.player !== player) return undefined;
    this.#listeners.delete(player.id);
    const seen = new Map([...listener.seen].filter(([from]) => isLive(from)));
    for (const [from, { number }] of this.#latest) {
      seen.set(from, Math.max(number, listener.seen.get(from) ?? 0));
    }
    const { last, unsent } = listener;
    return { visit: player.record.visit, seen: [...seen], last, unsent };
  }

  /** Returns those of the players that it names who are here. A late or repeated one does nothing. */
  receive(batch: Batch): string[] {
    const { from, items } = batch;
    const [number, at] = [items.at(-1)?.number ?? 0, this.#clock.now()];
    if (number > (this.#latest.get(from)?.number ?? 0)) {
      this.#latest.set(from, { number, at });
      this.#recent.push(merge(batch, { at }));
      this.#recentBytes += batch.bytes;
      this.#forget(at);
      for (const item of items) {
        const id = playerOf(item.to);
        const listeners = id === undefined ? this.#listeners.values() : [this.#listeners.get(id)];
        for (const listener of listeners) if (isHere(listener)) this.#offer(listener, from, item);
      }
    }
    const named = items.flatMap(({ to }) => playerOf(to) ?? []);
    return [...new Set(named)].filter((id) => isHere(this.#listeners.get(id)));
  }

  sweep(now: number): void {
    this.#forget(now);
    for (const [from, { at }] of this.#latest) {
      if (now - at > REMEMBERED * this.#limits.keptNewsMs) this.#latest.delete(from);
    }
    for (const [id, listener] of this.#listeners) {
      if (isHere(listener)) this.#flush(listener);
      else this.#listeners.delete(id);
    }
  }

  #offer(listener: Listener, from: string, { number, to, message, session }: NewsItem): void {
    if (number <= (listener.seen.get(from) ?? 0) || !isFor(listener, to)) return;
    const { room, player, unsent } = listener;
    if (session !== undefined) {
      const link = room.links.get(player.id);
      if (link?.session === session) room.receive(link, message);
      return;
    }
    if (unsent.push({ id: [from, number], message }) > this.#limits.unsentNews) unsent.shift();
    this.#flush(listener);
  }

  #flush(listener: Listener): void {
    const link = listener.unsent.length > 0 && listener.room.links.get(listener.player.id);
    if (!link || !link.ready) return;
    for (const { id, message } of listener.unsent.splice(0)) {
      link.send('game', merge(message, { id, ...(listener.last && { after: listener.last }) }));
      listener.last = id;
    }
  }

  #forget(now: number): void {
    const { keptNewsMs, keptNewsBytes } = this.#limits;
    for (let oldest = this.#recent[0]; oldest; oldest = this.#recent[0]) {
      if (now - oldest.at <= keptNewsMs && this.#recentBytes <= keptNewsBytes) return;
      this.#recentBytes -= oldest.bytes;
      this.#recent.shift();
    }
  }
}

export function playerOf(to: Audience): string | undefined {
  return to !== 'all' && 'player' in to ? to.player : undefined;
}

function isHere(listener: Listener | undefined): listener is Listener {
  return listener?.player.visit !== undefined && listener.room.state !== 'closed';
}

function isFor({ room, player }: Listener, to: Audience): boolean {
  if (to === 'all') return true;
  if ('scene' in to) return to.scene === drawnId(sceneOf(room.key));
  return 'party' in to ? to.party === player.party?.id : to.player === player.id;
}
