import { messageOf } from '#shared/errors';
import { endOfEntry } from '#shared/hero/entry';
import { type Hero, Phase, waitingHero } from '#shared/hero/hero';
import { passFinishedPhases, stepPhase } from '#shared/hero/phases';
import type { Limits } from '#shared/limits';
import { isSafe, nearestFreeSpot } from '#shared/movement/spots';
import type { Cue, GameMessage, UnstickTo } from '#shared/protocol';
import { toTicks } from '#shared/rules';
import { merge } from '#shared/shapes';
import type { Gate } from '#shared/world/gate';
import { Cell } from '#shared/world/grid';
import { drawnId } from '#shared/world/keys';
import { findGate } from '#shared/world/scene';
import type { GameRoom, GameServer } from '../game/api.ts';
import { validate } from '../game/data.ts';
import type { Handler } from '../game/define-game.ts';
import type { Game } from '../game/prepare.ts';
import type { Arrival, Call, Refusal, Traveller, Trip } from '../ports/calls.ts';
import type { Clock, ClusterView, Connection, Log } from '../ports/ports.ts';
import type { EntityRows } from '../ports/entities.ts';
import type { GlobalView } from '../ports/mail.ts';
import {
  type Here,
  ownerOf,
  type PlayerRecord,
  type RoomKey,
  type SavedData,
} from '../ports/records.ts';
import { standApart } from './apart.ts';
import { type Client, Controller, type Surroundings } from './controller.ts';
import type { Departures } from './departure.ts';
import { Entities } from './entities.ts';
import { friendRoute, type Route } from './friend-route.ts';
import { Gatherings } from './gatherings.ts';
import type { Hooks } from './hooks.ts';
import type { Departure, Intent, Intents } from './intents.ts';
import type { Journal } from './journal.ts';
import { Locks } from './locks.ts';
import type { Outbox, PostOffice } from './outbox.ts';
import { endingOf, placeHero, respawnAfter } from './placing.ts';
import { rescueOf } from './stranded.ts';
import { type LoadedPlayer, type Players, Visit } from './player.ts';
import { PlayerHandles } from './player-handle.ts';
import { Rewind } from './rewind.ts';
import { RoomHandle } from './room-handle.ts';
import { SavedEntities } from './saved-entities.ts';
import type { SceneState, Tick } from './scene-state.ts';
import { isBlocked } from './seam.ts';
import { Solids } from './solids.ts';
import { takeTolls } from './tolls.ts';
import { Trails } from './trails.ts';
import { unstickTrip } from './unstick.ts';

export interface SimOptions {
  key: RoomKey;
  here: Here;
  game: Game;
  limits: Limits;
  clock: Clock;
  log: Log;
  server: GameServer;
  state: SceneState;
  players: Players;
  hooks: Hooks;
  journal: Journal;
  intents: Intents;
  departures: Departures;
  outbox: Outbox;
  post: PostOffice;
  global: GlobalView;
  now(): number;
  random(): number;
  save(): Promise<boolean>;
  isOpen(): boolean;
  roomBehind(gate: Gate): RoomKey | undefined;
  connectionOf(player: string): Connection | undefined;
  closedGates(): ClusterView['closedGates'];
}

interface Clients {
  get(player: string): Client | undefined;
  /** One of them sees the room across a seam. */
  readonly watched: boolean;
}

/** The game in one room: its tick, and what its heroes and hooks do between ticks. It does no I/O. */
export class Sim {
  readonly state: SceneState;
  readonly entities: Entities;
  /** None if the game saves no entity, and has no `onOpen`. */
  readonly saved: SavedEntities | undefined;
  readonly solids: Solids;
  /** The room as the game's hooks are handed it. */
  readonly handle: GameRoom;
  readonly #parts: SimOptions & Surroundings;
  readonly #rewind: Rewind;
  readonly #trails: Trails;
  #global: SavedData | undefined;
  #started = false;
  readonly #controllers = new WeakMap<Visit, Controller>();

  constructor(options: SimOptions) {
    const handles = new PlayerHandles(
      merge(options, {
        followersOf: (player: LoadedPlayer) =>
          this.entities.followers.of(player).map((one) => one.lend()),
      }),
    );
    const rewind = (this.#rewind = new Rewind(options));
    const trails = (this.#trails = new Trails(options));
    const room: GameRoom = new RoomHandle(
      merge(options, {
        handles,
        rewind,
        entities: () => this.entities,
      }),
    );
    const locks = new Locks(merge(options, { room, handles }));
    const solids = new Solids(merge(options, { locks }));
    const entities = new Entities(merge(options, { room, handles, locks, solids, trails }));
    const gatherings = new Gatherings(merge(options, { locks }));
    const checkpoints = options.state.scene.markers.filter(({ type }) => type === 'checkpoint');
    this.#parts = merge(options, {
      handles,
      room,
      locks,
      solids,
      entities,
      gatherings,
      checkpoints,
    });
    this.state = options.state;
    this.entities = entities;
    if (options.game.savesEntities) this.saved = new SavedEntities(merge(options, { entities }));
    this.solids = solids;
    this.handle = room;
  }

  /** The world's data as the room last took it into account. */
  get global(): SavedData | undefined {
    return this.#global;
  }

  /** Once, with the entities that the room has saved. */
  open(rows: EntityRows): void {
    this.saved?.open(rows);
    this.review();
    if (!ownerOf(this.#parts.key)) this.start();
  }

  /**
   * Runs `onOpen`, once. A private copy or a room by key waits with that for someone or something
   * to come: it also opens for the record of a player who is away, and may have been reset since.
   */
  start(): void {
    const { game, hooks, room } = this.#parts;
    const { onOpen } = game.definition;
    if (!onOpen || this.#started) return;
    this.#started = true;
    const openAt = this.saved?.openAt;
    const first = openAt === undefined;
    const closedFor = Math.max(0, room.now - (openAt ?? Infinity)) / 1000;
    const ran = hooks.call('onOpen', undefined, () => onOpen({ room, closedFor, first }) ?? null);
    // What has failed is undone, so the room has still to be set up.
    if (ran !== undefined || !first) this.saved?.keepTime();
    this.review();
  }

  /** Asks `exists` and `variant` again: as the room opens, and after what may have changed them. */
  review(): void {
    const { game, state, players, hooks, room, global } = this.#parts;
    if (this.#global !== global.data) this.entities.markers.outdate();
    this.#global = global.data;
    this.entities.markers.review();
    const { variant } = game.definition;
    const name = variant && hooks.ask('variant', undefined, () => variant({ room }) ?? '');
    if (name === undefined || !state.show(name)) return;
    // A wall may have grown where a hero stands.
    for (const { hero, passing } of players.shown.values()) {
      if (hero.phase === Phase.leaving || passing || !state.space.touches(hero, Cell.solid))
        continue;
      Object.assign(hero, nearestFreeSpot(state.space, hero));
    }
  }

  tick(clients: Clients, { at, behind }: Tick): Intent[] {
    const { game, state, players, hooks, room, solids, gatherings, intents } = this.#parts;
    state.ticks++;
    state.tickAt = at;
    this.catchUp();
    for (const [id, visit] of players.shown) {
      const { player, hero } = visit;
      const controller = this.#controllers.get(visit);
      if (visit.ghost && visit.passing) {
        controller?.tick(clients.get(id), behind);
        if (controller?.faded) players.apply(player, { type: 'removed' });
      } else if (visit.ghost) {
        stepPhase(hero, state.scene, game.rules, solids.all);
        if (hero.countdown === 0) players.apply(player, { type: 'removed' });
      } else if (this.#hasLingered(visit)) {
        this.remove(player);
      } else {
        controller?.tick(clients.get(id), behind);
      }
    }
    gatherings.tick();
    const seen = game.scripted && (players.online > 0 || clients.watched);
    if (seen || this.entities.migrants.restless) {
      this.entities.tick(seen);
      const { onTick } = game.definition;
      if (seen && onTick) hooks.call('onTick', undefined, () => onTick({ room }));
      this.review();
      this.entities.checkPlaces();
      solids.follow();
      this.#rewind.record(this.entities);
    }
    this.entities.followers.tick();
    return intents.take();
  }

  /** With the world's data. A room that does not tick does so only when someone is coming. */
  catchUp(): void {
    const { global, outbox } = this.#parts;
    // The newest copy vouches for those before it, whose writers the database soon forgets.
    if (outbox.unvouched) outbox.noteRead(global.stamp);
    if (this.#global !== global.data) this.review();
  }

  /** A waiting hero for the record's place. None if it fits nowhere in the scene. */
  heroFor(record: PlayerRecord): Hero | undefined {
    this.start();
    const { game, log } = this.#parts;
    const { space } = this.state;
    const resumes = endingOf(record).cue.cause === 'resume';
    const place = resumes ? rescueOf(game.world, space, record) : undefined;
    if (place) log.warn({ player: record.id, from: record.place, place }, 'the place is walled in');
    return placeHero(space, place ? { ...record, place } : record, log);
  }

  /** Shows a waiting hero: in place of its ghost, or of its old self after a move in this room. */
  appear(player: LoadedPlayer, hero: Hero, arrival: Arrival, ready: boolean): void {
    const { scene, space } = this.state;
    const { cue } = endingOf(player.record);
    player.party ??= arrival.party;
    if (player.party) standApart(this.#parts, player.id, player.party, hero, cue);
    // It has its body, or else the world has been edited since, and it plays its gate's entry.
    const seam = hero.side === '' ? arrival.seam : undefined;
    // With instant timing, it has been placed there already.
    const { x, y } = space.rules.timing.instant ? hero : endOfEntry(hero, scene, space.rules);
    // Its frames were lost on the way, so its client has to start afresh.
    const shown: Cue = cue.seam && !seam ? { cause: 'resume' } : cue;
    const visit = new Visit(player, hero, JSON.stringify(shown), { x, y });
    const comesIn = cue.cause !== 'resume' || hero.gate !== '';
    const end = comesIn && isSafe(space, visit.safe) ? visit.safe : undefined;
    const respawn = comesIn && respawnAfter(scene, hero, end);
    // With no marker here, the last room's stands until the hero has found its feet.
    const keeps = cue.seam && findGate(scene, hero.gate)?.respawn === undefined;
    const crossed = !['hazard', 'login', 'resume'].includes(cue.cause);
    const entry = crossed && { entry: { scene: scene.id, place: player.record.place } };
    player.change({ pending: undefined, ...entry, ...(!keeps && respawn) });
    visit.bySeam = cue.seam === true;
    visit.creditAt = seam?.creditAt;
    visit.credit = arrival.credit;
    hero.leavingLeft = arrival.leavingLeft;
    hero.locked = player.record.locked ?? 0;
    // Within a room nothing is loaded, so nobody is waited for who was ready before.
    hero.ready = ready || seam !== undefined || (player.visit?.hero.ready ?? false);
    passFinishedPhases(hero, space);
    this.#begin(visit, player.visit ? 'placed' : 'appeared', cue);
    if (seam) this.#controllers.get(visit)?.comeThrough(seam);
  }

  /** Gives a client that has entered again the very body that it left, as that is now. */
  resume({ player, hero, ...old }: Visit, cue: Cue): void {
    const shown = hero.phase === Phase.playing ? JSON.stringify(cue) : old.cue;
    const visit = new Visit(player, hero, shown, old.safe);
    visit.credit = old.credit;
    visit.refusals = old.refusals;
    hero.visit = player.record.visit;
    this.#begin(visit, 'appeared', cue);
  }

  /** Its client has loaded the scene. */
  ready({ player, hero }: Visit): void {
    hero.ready = true;
    passFinishedPhases(hero, this.state.space);
    this.#parts.intents.add({ type: 'patch', to: player.id });
  }

  /** Takes the hero out of the room. The player stays in it, and is saved. */
  remove(player: LoadedPlayer): void {
    const { players, intents } = this.#parts;
    const { visit } = player;
    if (!visit) return;
    const { phase, countdown, locked } = visit.hero;
    // What is left of a wait is served with locked input, or dropping the line would skip it.
    if (phase === Phase.waiting && countdown > locked) player.change({ locked: countdown });
    players.apply(player, { type: 'removed' });
    this.departed(visit, undefined);
    intents.add({ type: 'save' });
  }

  /** `to` is the scene that the player has crossed to, perhaps by a gate; none if it went offline. */
  departed(visit: Visit, to: string | undefined, gate = ''): void {
    const { game, hooks, room, handles } = this.#parts;
    if (game.definition.entities)
      this.#trails.left(visit.player.id, to, findGate(this.state.scene, gate));
    this.entities.followers.leave(visit);
    const { onDepart } = game.definition;
    if (!onDepart) return;
    const player = handles.of(visit);
    hooks.call('onDepart', player.id, () => onDepart({ room, player, to: to && drawnId(to) }));
    this.review();
  }

  /** After a refusal. */
  turnBack({ leavers, trip: { gate = '' } }: Departure, reason: string): void {
    const { clock, limits, intents } = this.#parts;
    for (const { player, before } of leavers) {
      const { visit } = player;
      if (!visit || !before) continue;
      const { hero } = visit;
      const until = clock.now() + limits.refusalMs;
      if (gate) visit.refusals = new Map(visit.refusals).set(gate, { until, reason });
      intents.add({ type: 'patch', to: player.id });
      const seam = visit.passing && findGate(this.state.scene, gate);
      if (seam) {
        visit.cue = before.cue;
        this.#controllers.get(visit)?.putBack(before.hero, seam);
        continue;
      }
      // It has touched a gate or a hazard. Any other goes on as it was, in mid-fall too.
      if (before.hero.phase === Phase.leaving) {
        const spot = nearestFreeSpot(this.state.space, visit.safe) ?? visit.safe;
        const back = {
          phase: Phase.playing,
          ready: true,
          locked: hero.locked,
          direction: hero.direction,
        };
        Object.assign(hero, waitingHero(spot, hero.facing, hero.visit), back);
      } else {
        Object.assign(hero, before.hero, { ready: hero.ready });
        visit.cue = before.cue;
      }
    }
    // Only once all are back, since the game may send them off again.
    const visits = leavers.flatMap(({ player }) => player.visit ?? []);
    for (const visit of visits) this.#controllers.get(visit)?.refuse({ gate, reason });
  }

  /** One of the game's own messages, from a client. */
  receive(visit: Visit, { type, payload }: GameMessage, message: Handler): void {
    const { hooks, room, handles, intents } = this.#parts;
    const player = handles.of(visit);
    hooks.call(`messages.${type}`, player.id, () => {
      let valid: unknown;
      try {
        valid = validate(message.schema, payload, type);
      } catch (error) {
        const rejected = { type, reason: 'invalid', message: messageOf(error) } as const;
        return intents.send(player.id, 'rejected', rejected);
      }
      return message.handle({ room, player, payload: valid });
    });
  }

  /** The game's reason for refusing these players, if it has one. */
  admit(travellers: Traveller[], cause: Cue['cause']): string | undefined {
    this.start();
    const { game, hooks, room } = this.#parts;
    const { admit } = game.definition;
    // The dead and the returning have nowhere else to go, unless it is a room by key.
    const isAsked = room.key !== undefined || ['gate', 'script', 'friend'].includes(cause);
    if (!admit || !isAsked) return undefined;
    const players = travellers.map(({ id, name, data, party }) => {
      return { id, name, data: data.value, party };
    });
    return hooks.reason('admit', players[0]?.id, () => admit({ room, players }));
  }

  /** Whether a hero that comes through a seam would be in a wall. */
  blocks({ gate: id, body }: NonNullable<Call<'hold'>['seam']>): boolean {
    const gate = findGate(this.state.scene, id);
    return gate !== undefined && isBlocked(this.state.space, this.solids.all ?? [], gate, body);
  }

  /** Call in the instant of the commit. Returns the game's reason, if it refuses. */
  takeTolls(departure: Departure): string | undefined {
    return takeTolls(this.#parts, departure);
  }

  keyAt(visit: Visit, gate: Gate): string | undefined {
    return this.#parts.locks.keyAt(visit, gate);
  }

  routeTo(visit: Visit, friend: { id: string; room: RoomKey }): Route | Refusal {
    return friendRoute(this.#parts, visit, friend);
  }

  unstickTrip(visit: Visit, to: UnstickTo): Trip | Refusal {
    return unstickTrip(this.#parts, visit, to);
  }

  /** For how long this private copy, which has emptied, is kept. If the rule fails, for ever. */
  keepMs(): number {
    const { game, hooks, room } = this.#parts;
    const { keep } = game.definition;
    if (!keep) return Infinity;
    const seconds = hooks.call('keep', undefined, () => {
      const answer: unknown = keep({ room });
      if (typeof answer === 'number' && answer >= 0) return answer;
      throw new RangeError(`keep must return a number of seconds, not ${String(answer)}`);
    });
    return (seconds ?? Infinity) * 1000;
  }

  #begin(visit: Visit, type: 'appeared' | 'placed', { cause }: Cue): void {
    const { game, players, hooks, room, handles, intents } = this.#parts;
    players.apply(visit.player, { type, visit });
    this.entities.followers.bring(visit);
    this.#controllers.set(visit, new Controller(this.#parts, visit));
    intents.add({ type: 'patch', to: visit.player.id });
    const { onArrive } = game.definition;
    if (!onArrive) return;
    const [player, gate] = [handles.of(visit), findGate(room.scene, visit.hero.gate)];
    hooks.call('onArrive', player.id, () => onArrive({ room, player, cause, gate }));
  }

  /** A hero whose client has gone stays for `lingerMs`, and for as long again to end a fall. */
  #hasLingered({ player: { state }, hero }: Visit): boolean {
    if (state.is !== 'lingering') return false;
    const { game, limits } = this.#parts;
    const stands = hero.phase === Phase.playing && (hero.grounded || hero.climbing);
    const ticks = toTicks(game.rules, limits.lingerMs / 1000) * (stands ? 1 : 2);
    // One that is not ready has never been in play here.
    return !hero.ready || this.state.ticks - state.since > ticks;
  }
}
