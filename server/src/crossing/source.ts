// The source's side of a crossing: hold, commit, arrive. The players are `leaving` all the while.
import { CloseCode } from '#shared/protocol';
import { isSafe } from '#shared/movement/spots';
import { toTicks } from '#shared/rules';
import { merge } from '#shared/shapes';
import { type Arrival, type Call, type Refusal, refuse, type Trip } from '../ports/calls.ts';
import type { CrossingTrace } from '../ports/ports.ts';
import { keyOf, type PlayerRecord, type RoomKey, roomKey, sceneOf } from '../ports/records.ts';
import type { Room } from '../room/room.ts';
import type { Departure, Outcome } from '../sim/intents.ts';
import type { LoadedPlayer } from '../sim/player.ts';
import {
  askCopies,
  type Choice,
  choiceOfCopy,
  isOtherPartys,
  ownCopy,
  travellerOf,
} from './copies.ts';
import { forward } from './follow.ts';
import type { Host } from './host.ts';
import { aim, detours, forgetWayBack, isFinal } from './keys.ts';
import { dropSpares, passSpares } from './prelink.ts';
import { waysBackAfter } from './ways-back.ts';

type Arriving = Call<'arrive'>['arrivals'][number];
type Held = { ok: true; room: RoomKey; hold?: string; life?: number };

/** Sees a departure through, in its players' turn. They move together, or none of them does. */
export function cross(host: Host, room: Room, departure: Departure): Promise<Outcome> {
  const ids = departure.leavers.map(({ player }) => player.id);
  return room.turns.run(ids, () => new Crossing(host, room, departure).run());
}

/** Moves one player, for a caller that has its turn already. */
export async function crossInTurn(
  host: Host,
  room: Room,
  player: LoadedPlayer,
  trip: Trip,
): Promise<Outcome> {
  const departure = room.departures.begin([player], trip);
  return 'ok' in departure ? departure : new Crossing(host, room, departure).run();
}

class Crossing {
  readonly #id: string;
  readonly #host: Host;
  readonly #room: Room;
  readonly #departure: Departure;
  readonly #group: LoadedPlayer[];
  #trip: Trip;
  readonly #steps: CrossingTrace['steps'] = [];
  /** A login that its room cannot take. It needs a place elsewhere, though it has no hero. */
  readonly #entering: boolean;
  #target: RoomKey | undefined;

  constructor(host: Host, room: Room, departure: Departure) {
    this.#id = host.nextId();
    this.#host = host;
    this.#room = room;
    this.#departure = departure;
    this.#group = departure.leavers.map(({ player }) => player);
    this.#trip = departure.trip;
    this.#entering = departure.trip.cue.cause === 'login';
  }

  async run(): Promise<Outcome> {
    const outcome = await this.#move();
    this.#report(outcome);
    if (!outcome.ok) await this.#turnBack(outcome.reason);
    return outcome;
  }

  async #move(): Promise<Outcome> {
    const { key, saves } = this.#room;
    if (saves.failing || !this.#host.lease.healthy) return refuse('unavailable');
    const aimed = aim(this.#room, this.#group, this.#trip);
    if ('ok' in aimed) return aimed;
    const { scene, leaves, room = key } = (this.#trip = aimed);
    const stays = scene === sceneOf(key) && room === key && !leaves && !this.#entering;
    if (stays) return this.#withinRoom();

    const held = await this.#step('hold', () => this.#holdSomewhere());
    if (!held.ok) return held;
    // Past this line nothing can be taken back, so do not join a write that is already in trouble.
    if (saves.failing || !saves.accepting) return refuse('unavailable');
    const unpaid = this.#takeTolls();
    if (unpaid !== undefined) return this.#callOff(held, unpaid);
    if (!(await this.#commit(held.room, held.life))) return refuse('interrupted');

    const arrivals = this.#group.map((player) => this.#handOver(player, held.room));
    // A login goes on to enter there, and finds its place held.
    if (held.hold && !this.#entering) await this.#arrive(held.room, held.hold, arrivals);
    return { ok: true, room: held.room };
  }

  #report(outcome: Outcome): void {
    const { cue, gate = '', scene } = this.#trip;
    this.#host.observer.crossed({
      id: this.#id,
      players: this.#group.map(({ id }) => id),
      cause: this.#departure.trip.byOperator ? 'operator' : cue.cause,
      gate,
      from: this.#room.key,
      to: this.#target ?? scene,
      outcome: outcome.ok ? 'arrived' : 'refused',
      reason: outcome.ok ? undefined : outcome.reason,
      steps: this.#steps,
    });
  }

  async #turnBack(reason: string): Promise<void> {
    const room = this.#room;
    // A game may answer each refusal with another try. With no wait, nothing else would ever run.
    if (this.#group.some(({ visit }) => visit)) await room.afterTicks(1);
    forgetWayBack(this.#group, this.#trip, reason);
    for (const player of this.#group) room.players.apply(player, { type: 'stayed' });
    // What it was told of the rooms across its seams is out of date.
    if (this.#trip.cue.seam) for (const { id } of this.#group) room.links.get(id)?.askAgain(0);
    if (room.state === 'open') room.sim?.turnBack(this.#departure, reason);
  }

  /** The dead and the returning go elsewhere if a room by key turns them away. */
  async #holdSomewhere(): Promise<Held | Refusal> {
    const others = detours(this.#room, this.#group, this.#trip);
    let held = await this.#hold();
    for (const trip of others) {
      if (held.ok || !isFinal(held.reason)) break;
      this.#trip = trip;
      held = await this.#hold();
    }
    return held;
  }

  /** Step 2: finds a copy of the scene that promises the whole group a place. */
  async #hold(): Promise<Held | Refusal> {
    const [host, room, group] = [this.#host, this.#room, this.#group];
    const { scene, cue, forced, place, body, life } = this.#trip;
    // Afresh: a friend may have gone ahead a moment ago, and a private copy's owner must be right.
    // At a seam the copy has been chosen already, and is on the screen.
    const members = cue.seam ? [] : group.filter(({ record }) => record.inParty);
    if (members.length > 0 && !(await host.parties.read(room, ...members))) {
      return refuse('unavailable');
    }
    const copies = this.#copies();
    if (!copies) return refuse('private');
    // Offline players take no place, so there is nothing to hold.
    if (!this.#entering && group.every(({ visit }) => !visit)) {
      return { ok: true, room: copies.prefer.find(Boolean) ?? roomKey(scene, 0) };
    }
    const call: Call<'hold'> = {
      type: 'hold',
      crossing: this.#id,
      node: host.id,
      newcomer: this.#entering,
      cause: forced ? undefined : cue.cause,
      travellers: group.map(travellerOf),
      seam: cue.seam && body && 'gate' in place ? { gate: place.gate, body } : undefined,
      life,
    };
    // An unreadable room is asked like any other, so that its answer leads on to a stand-in.
    const skip = room.unreadable ? undefined : room.key;
    const choice = merge(copies, { skip });
    const { room: target, answer } = await askCopies<'hold'>(host, scene, call, choice);
    if (target === undefined) return answer;
    this.#target = target;
    if (!answer.ok) return answer;
    group.forEach(({ id }, i) => room.links.get(id)?.offer(answer.links[i]));
    return { ok: true, room: target, hold: answer.hold, life: answer.life };
  }

  #copies(): Choice | undefined {
    const { scene, room: copy, cue } = this.#trip;
    // The player may have been removed from the party since the copy was named.
    if (copy && this.#group.some((player) => isOtherPartys(copy, player))) return undefined;
    if (copy) return { prefer: [copy], only: true };
    const choice = choiceOfCopy(this.#room, this.#group, scene, cue.seam);
    const seen =
      cue.seam && this.#room.links.get(this.#group[0]?.id ?? '')?.spares.get(scene)?.room;
    if (seen && !choice?.only) return { prefer: [seen], only: true };
    // Entering always works: with its party's copy full, a player gets one of its own.
    if (choice?.only && this.#entering) {
      const { world } = this.#room.game;
      choice.prefer.push(...this.#group.map(({ id }) => ownCopy(world, scene, { id })));
    }
    return choice;
  }

  #takeTolls(): string | undefined {
    return this.#room.sim?.takeTolls({ leavers: this.#departure.leavers, trip: this.#trip });
  }

  /** Gives the places back, or those who cannot pay would keep others out of the target. */
  #callOff({ room, hold }: Held, reason: string): Refusal {
    const players = this.#group.map(({ id }) => id);
    if (hold) void this.#host.router.call<'release'>(room, { type: 'release', hold, players });
    return refuse(reason);
  }

  /** Step 3, the only point of no return. The records go out with the room's own save, in one write. */
  #commit(target: RoomKey, life?: number): Promise<boolean> {
    const { key, game, limits, saves, sim } = this.#room;
    const { cue, delay, body, lock = 0, place } = this.#trip;
    this.#target = target;
    for (const { player, before } of this.#departure.leavers) {
      const { record, visit } = player;
      const left = [key, ...record.left.filter((other) => sceneOf(other) !== sceneOf(key))];
      const direction = game.rules.view === 'top-down' ? visit?.hero.direction : undefined;
      const fields: Partial<PlayerRecord> = {
        room: target,
        crossing: this.#id,
        visit: record.visit + 1,
        place,
        facing: visit?.hero.facing ?? record.facing,
        left:
          visit && keyOf(key) === undefined ? left.slice(0, limits.rememberedRooms) : record.left,
      };
      // A login that overflows is still on its way to the arrival that it had coming.
      if (!this.#entering) {
        fields.pending = { cue, delay, body, direction };
        fields.locked = toTicks(game.rules, lock);
      }
      if (cue.seam) {
        fields.locked = before?.hero.locked;
        fields.respawn = this.#respawnBehind(player);
      }
      if (record.followers) {
        fields.followers = sim?.entities.followers.packed(player) ?? record.followers;
      }
      if (target !== key) {
        fields.life = life;
        fields.back = waysBackAfter(this.#room, player, this.#trip);
      }
      player.change(fields);
    }
    return this.#step('commit', () => saves.commit());
  }

  /** For a hero that falls through a seam onto spikes. */
  #respawnBehind({ record, visit }: LoadedPlayer): PlayerRecord['respawn'] {
    const { key, sim } = this.#room;
    const stood = sim && visit && isSafe(sim.state.space, visit.safe);
    return stood ? { scene: sceneOf(key), place: visit.safe } : record.respawn;
  }

  /** The player is the target's now. What stays here is its link, and a ghost of its hero. */
  #handOver(player: LoadedPlayer, target: RoomKey): Arriving {
    const { key, clock, limits, players, links, holds, sim } = this.#room;
    const { record, visit } = player;
    const link = visit && links.get(player.id);
    const bookmark = this.#host.news.bookmark(player);
    const arrival = merge(arrivalOf(this.#room, player), { from: key, bookmark });
    this.#room.inbox.close(link, player);
    players.apply(player, { type: 'crossed' });
    if (!arrival.seam && visit?.hero.countdown === 0) players.apply(player, { type: 'removed' });
    if (link && arrival.seam) {
      arrival.seam.spares = passSpares(this.#room, link, target);
      link.viewpoint = { x: visit.hero.x, y: visit.hero.y };
      // It is right beside this room, and may turn round.
      holds.keepEarly(player.id, clock.now() + limits.holdMs);
    } else if (link) {
      dropSpares(this.#host, link, CloseCode.spare, (spare) => spare !== target);
    }
    links.keep(link);
    if (visit) this.#room.leftFor.set(sceneOf(target), target);
    if (visit) sim?.departed(visit, sceneOf(target), this.#departure.trip.gate);
    return { record, arrival, connected: link !== undefined };
  }

  /** Step 4. It is only a short cut: the players are in the target already, on disk. */
  async #arrive(target: RoomKey, hold: string, arrivals: Arriving[]): Promise<void> {
    const [host, room] = [this.#host, this.#room];
    const call: Call<'arrive'> = { type: 'arrive', hold, crossing: this.#id, arrivals };
    const answer = await this.#step('arrive', () => host.router.call<'arrive'>(target, call));
    if (answer.ok) {
      arrivals.forEach(({ record }, i) => room.links.get(record.id)?.offer(answer.links[i]));
      return;
    }
    const facts = { crossing: this.#id, target, reason: answer.reason };
    room.log.info(facts, 'an arrival failed; entering instead');
    // Not waited for: the enter path may lead back to this room, and need the turn that we hold.
    for (const { record, arrival, connected } of arrivals) {
      if (connected) room.turns.track(forward(host, room, record, arrival.bookmark));
    }
  }

  /** No hold and no second link: the hero is placed again when its exit has played out. */
  async #withinRoom(): Promise<Outcome> {
    const room = this.#room;
    if (!room.saves.accepting) return refuse('unavailable');
    const unpaid = this.#takeTolls();
    if (unpaid !== undefined) return refuse(unpaid);
    if (!(await this.#commit(room.key))) return refuse('interrupted');
    const exits = this.#group.map(({ visit }) =>
      visit?.passing ? 0 : (visit?.hero.countdown ?? 0),
    );
    await room.afterTicks(Math.max(...exits));
    for (const player of this.#group) room.players.apply(player, { type: 'stayed' });
    for (const player of this.#group) {
      // An `onArrive` may have sent the rest of the group off again.
      if (!player.visit || player.leaving || room.state !== 'open') continue;
      const hero = room.sim?.heroFor(player.record);
      if (hero) room.appear(player, hero, arrivalOf(room, player));
      else room.disconnect(player, CloseCode.roomClosed);
    }
    return { ok: true, room: room.key };
  }

  async #step<T>(name: CrossingTrace['steps'][number]['name'], work: () => Promise<T>): Promise<T> {
    const { clock } = this.#host;
    const startedAt = clock.now();
    const result = await work();
    this.#steps.push({ name, ms: clock.now() - startedAt });
    return result;
  }
}

function arrivalOf({ links, sim }: Room, { id, visit, party }: LoadedPlayer): Arrival {
  const arrival = { leavingLeft: visit?.hero.countdown ?? 0, credit: visit?.credit ?? 0, party };
  if (!visit?.passing) return arrival;
  const { input, before, frames } = visit.passing;
  const queue = links.get(id)?.connection?.frames;
  const taken = queue?.numbered ? queue.taken : undefined;
  const creditAt = visit.creditAt ?? sim?.state.tickAt ?? 0;
  const seam = { input, before, frames, taken, creditAt, spares: [] };
  return merge(arrival, { leavingLeft: 0, seam });
}
