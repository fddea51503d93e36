import { drainRoom } from '../crossing/drain.ts';
import type { Host } from '../crossing/host.ts';
import { scenesAhead } from '../crossing/nearby.ts';
import { sceneOrder } from '../game/scene-order.ts';
import { copyOf, type RoomKey, sceneOf } from '../ports/records.ts';
import type { Room } from '../room/room.ts';
import type { Placement } from './placement.ts';

/** What one round has moved shows in the view only after the other node's renewal, and then ours. */
const RENEWALS_APART = 3;

type Given = Host & {
  placement: Placement;
  lease: { renewals: number; mayEvict: boolean };
  load: { full: boolean };
  rooms: ReadonlyMap<RoomKey, Room>;
  players: number;
  draining: boolean;
};

/**
 * Moves rooms away from a node that has had more than its share for a while, and moves empty ones
 * back to their neighbours. A room that moves opens anew, so it waits until nobody would notice.
 */
export class Balancer {
  readonly #given: Given;
  /** The rooms of this round that have yet to move, and where to. */
  readonly #plan = new Map<Room, string>();
  /** Those that were never still during a whole round. Others are tried in their place. */
  readonly #restless = new Set<Room>();
  #overSince: number | undefined;
  #renewals = 0;

  constructor(given: Given) {
    this.#given = given;
  }

  sweep(now: number): void {
    const { lease, load, draining } = this.#given;
    if (draining || !lease.mayEvict) return;
    if (lease.renewals >= this.#renewals + RENEWALS_APART) this.#planRound(now);
    for (const [room, to] of this.#plan) {
      if (isStill(room) && losesNothing(room, load.full)) void this.#move(room, to);
    }
  }

  #planRound(now: number): void {
    const { id, placement, lease, limits, load, rooms, players } = this.#given;
    this.#renewals = lease.renewals;
    for (const room of this.#plan.keys()) this.#restless.add(room);
    this.#plan.clear();
    const own = { id, load: players + rooms.size, sameWorld: true };
    const others = placement.candidates.filter((node) => node.id !== id && node.sameWorld);
    const { mean, most } = placement.bandOf([own, ...others]);
    // Once begun it goes on to well within the band, or the next player would start it again.
    const aim = mean + (most - mean) / 4;
    const lasted = now - (this.#overSince ?? Infinity) >= limits.unevenMs;
    const over = own.load > (lasted ? aim : most);
    this.#overSince = over ? (this.#overSince ?? now) : undefined;

    for (const { room, home } of others.length > 0 ? this.#inOrder() : []) {
      const weight = room.players.online + 1;
      const taking = others.filter((node) => node.load + weight <= aim);
      const homeward = taking.find((node) => node.id === home);
      const sheds = lasted && own.load > aim && !this.#restless.has(room);
      const strayed = room.empty && !room.links.watched && !room.owner && copyOf(room.key) === 0;
      // One node after another is filled, so that neighbours end up together.
      const to = sheds ? (homeward ?? taking[0]) : strayed && homeward;
      if (!to || !losesNothing(room, load.full)) continue;
      own.load -= weight;
      to.load += weight;
      if (this.#plan.set(room, to.id).size === limits.movingRooms) break;
    }
    if (!over || this.#plan.size === 0) this.#restless.clear();
  }

  /** Those that belong on another node come first, and neighbours stand together. */
  #inOrder(): { room: Room; home: string | undefined }[] {
    const { id, placement, game, rooms } = this.#given;
    const order = sceneOrder(game.world);
    return Array.from(rooms.values(), (room) => {
      const home = placement.homeOf(room.key);
      return { room, home, rank: (order.get(sceneOf(room.key)) ?? 0) + Number(home === id) };
    }).sort((a, b) => a.rank - b.rank);
  }

  async #move(room: Room, to: string): Promise<void> {
    const { placement, router } = this.#given;
    this.#plan.delete(room);
    room.log.info({ to, players: room.players.online }, 'moving a room');
    placement.moving.set(room.key, to);
    await drainRoom(this.#given, room);
    // Or the next call from a node that remembers it here would open it here again.
    await router.call(room.key, { type: 'open' });
    placement.moving.delete(room.key);
  }
}

/** Its heroes will be put at their last safe positions. One who runs at a gate may seem through it already. */
function isStill(room: Room): boolean {
  const { state, turns, holds, players } = room;
  if (state !== 'open' || !turns.idle || holds.size > 0) return false;
  return [...players.shown.values()].every((visit) => {
    const { player, hero, safe } = visit;
    const stands = hero.x === safe.x && hero.y === safe.y && scenesAhead(room, visit).length === 0;
    return player.state.is === 'online' && player.playing && stands;
  });
}

/** Its entities will be put at their markers. A node that is full has to put up with that. */
function losesNothing({ empty, sim }: Room, full: boolean): boolean {
  return empty || full || sim?.entities.asPlaced === true;
}
