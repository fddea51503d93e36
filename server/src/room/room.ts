import { messageOf } from '#shared/errors';
import type { Hero } from '#shared/hero/hero';
import type { Limits } from '#shared/limits';
import { CloseCode, type Cue, type GameMessage, PROTOCOL } from '#shared/protocol';
import { merge } from '#shared/shapes';
import type { Gate } from '#shared/world/gate';
import type { Scene } from '#shared/world/scene';
import type { GameServer } from '../game/api.ts';
import type { Game } from '../game/prepare.ts';
import type { Arrival } from '../ports/calls.ts';
import type { EntityRows, Migrant } from '../ports/entities.ts';
import { logWith } from '../ports/log.ts';
import { ENTITY, GLOBAL, type GlobalView, stampAfter } from '../ports/mail.ts';
import type { Bookmark } from '../ports/news.ts';
import type { Clock, ClusterView, Log, Observer, RoomTransport, Store } from '../ports/ports.ts';
import {
  assertKnownFormat,
  type Here,
  keyOf,
  type Owner,
  ownerOf,
  type RoomKey,
  type RoomRecord,
  type RoomWrite,
  type SavedData,
  sceneOf,
} from '../ports/records.ts';
import { deferred } from '../ports/waits.ts';
import { Departures } from '../sim/departure.ts';
import { Hooks } from '../sim/hooks.ts';
import { type Departure, type Intent, Intents, type Outcome } from '../sim/intents.ts';
import { Outbox, type PostOffice } from '../sim/outbox.ts';
import { type LoadedPlayer, Players, type Visit } from '../sim/player.ts';
import { SceneState, type Tick } from '../sim/scene-state.ts';
import { Sim } from '../sim/sim.ts';
import type { Watchdog } from '../sim/watchdog.ts';
import { roomBehind } from './behind.ts';
import { type ChatRates, handlersOf } from './chat.ts';
import { Crowd } from './crowd.ts';
import { Holds } from './holds.ts';
import { Inbox } from './inbox.ts';
import { Lifetime } from './lifetime.ts';
import type { Link } from './link.ts';
import { Links } from './links.ts';
import { Saves } from './saves.ts';
import { Turns } from './turns.ts';

/** Frames sent on a link with no hero are thrown away once in this many ticks. */
const SPARE_FRAME_TICKS = 8;

/** What a room asks of its node, and tells it. */
interface RoomEvents {
  cross(room: Room, departure: Departure): Promise<Outcome>;
  prelink(room: Room, visit: Visit): void;
  /** True once that room has the entity. */
  migrate(to: RoomKey, migrant: Migrant): Promise<boolean>;
  appeared(room: Room, player: LoadedPlayer, bookmark: Bookmark | undefined): void;
  /** Sends a client's message after its hero. False if it cannot. */
  passOn(link: Link, message: GameMessage): boolean;
  unlinked(link: Link, code: CloseCode): void;
  /** A change of the world's data is on disk. */
  globalSaved(): void;
  /** It has someone to tick for. */
  woke(room: Room): void;
  /** From now on, calls for its key open it anew or go to another node. */
  released(room: Room): void;
}

/** A generated room's scene. Only those who are told its hash can fetch it. */
export interface RoomMap {
  scene: Scene;
  hash: string;
}

export interface RoomOptions {
  game: Game;
  map?: RoomMap;
  limits: Limits;
  clock: Clock;
  log: Log;
  store: Pick<Store, 'write' | 'isInhabited' | 'readPlayer'>;
  observer: Observer;
  server: GameServer;
  watchdog: Watchdog;
  chatRates: ChatRates;
  events: RoomEvents;
  post: PostOffice;
  global: GlobalView;
  /** On the database's clock. */
  now(): number;
  random(): number;
  closedGates(): ClusterView['closedGates'];
  /** Another node may have taken the room, so nothing may happen in it. */
  isPaused(): boolean;
}

/** One open copy of a scene: its players, their links, its save, and the game that plays in it. */
export class Room {
  readonly key: RoomKey;
  readonly epoch: number;
  readonly game: Game;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly log: Log;
  readonly here: Here;
  readonly map: RoomMap | undefined;
  /** Only a private copy or a room by key has these two. */
  readonly owner: Owner | undefined;
  readonly lifetime: Lifetime | undefined;
  /** Why this node cannot read the room's stored data, which it then never writes. */
  readonly unreadable: string | undefined;
  /** None if it is unreadable, or the world has lost its scene. The room then only sends players on. */
  readonly sim: Sim | undefined;
  /** Where its data is, if it can be read. The room of the world's data has nothing else. */
  readonly contents: { data: SavedData } | undefined;
  readonly outbox: Outbox;
  readonly now: () => number;
  readonly players = new Players();
  readonly links: Links;
  readonly inbox: Inbox;
  readonly holds: Holds;
  readonly crowd: Crowd;
  readonly turns: Turns;
  readonly saves: Saves;
  readonly hooks: Hooks;
  readonly departures: Departures;
  /** By scene: the copy that a hero has last gone to. */
  readonly leftFor = new Map<string, RoomKey>();
  /** A `closing` room is frozen, and takes no calls. */
  state: 'open' | 'closing' | 'closed' = 'open';
  /** When the room last had a call, or anyone in it. */
  usedAt: number;
  /** For how long it stays open after that. */
  idleMs: number;
  readonly #options: RoomOptions;
  readonly #intents: Intents;
  readonly #released = deferred<void>();
  #transport: RoomTransport | undefined;
  readonly #openedAt: number;
  #savedAt: number;
  /** What the tick has returned. Set from the start of a tick until `finishTick`. */
  #ticked: Intent[] | undefined;
  #alarms: { ticksLeft: number; ring(): void }[] = [];
  #patchDebt = 0;
  /** The players who wait for a change that has not been sent yet. */
  readonly #urgent = new Set<string>();

  constructor(options: RoomOptions, record: RoomRecord) {
    const { game, limits, clock, watchdog, events } = (this.#options = options);
    const { key, epoch } = record;
    const { players } = this;
    const { journal } = watchdog;
    const log = logWith(options.log, { room: key });
    const isOpen = () => this.state === 'open';
    const intents = new Intents(journal, () => this.#actSoon());
    const sendsOut = (kind: string) => this.#noteSent(kind);
    const outbox = new Outbox(merge(options, { key, journal, intents, sendsOut }));
    const { map } = options;
    const here: Here = { scene: sceneOf(key) };
    if (record.life !== undefined) Object.assign(here, { key: keyOf(key), life: record.life });
    const parts = merge(options, { key, here, log, players, journal, intents, outbox, isOpen });
    const [hooks, departures] = [new Hooks(parts), new Departures(parts)];
    const scene = map?.scene ?? game.world.scenes.get(here.scene);
    const data = openData(game, record);
    if (typeof data === 'string') this.unreadable = data;
    else if (key === GLOBAL) this.contents = { data };
    else if (scene && scene.kind !== 'menu') {
      const state = (this.contents = new SceneState(scene, game.rules, data));
      const save = () => this.saves.save();
      const connectionOf = (id: string) => this.links.get(id)?.connection;
      const behind = (gate: Gate) =>
        roomBehind(game.world, key, gate, this.links.beside, this.leftFor);
      this.sim = new Sim(
        merge(parts, {
          roomBehind: behind,
          hooks,
          departures,
          state,
          connectionOf,
          save,
        }),
      );
    }

    this.key = key;
    this.epoch = epoch;
    this.game = game;
    this.limits = limits;
    this.clock = clock;
    this.log = log;
    this.here = here;
    this.map = map;
    this.owner = ownerOf(key);
    this.hooks = hooks;
    this.outbox = outbox;
    this.now = () => options.now();
    this.idleMs = limits.idleMs;
    this.departures = departures;
    this.holds = new Holds(`${key}@${epoch}`);
    this.crowd = new Crowd(clock, limits);
    this.turns = new Turns(limits.queuedTurns);
    this.usedAt = this.#savedAt = this.#openedAt = clock.now();
    this.#intents = intents;
    this.lifetime = this.owner && new Lifetime(options, record, () => this.sim?.keepMs());
    this.links = new Links(
      merge(parts, {
        holds: this.holds,
        about: {
          scene: here.scene,
          world: game.hash,
          protocol: PROTOCOL,
          ...(map && { map: map.hash }),
        },
        reserveSeat: async (ticket: number) => {
          if (!this.#transport) throw new Error(`room ${key} has not started`);
          events.woke(this);
          return this.#transport.reserveSeat(ticket);
        },
      }),
    );
    this.inbox = new Inbox({
      limits,
      players,
      sim: this.sim,
      handlers: handlersOf(merge(parts, { links: this.links })),
      plays: () => isOpen() && !options.isPaused(),
      passOn: (link, message) => events.passOn(link, message),
    });
    this.saves = new Saves(
      record,
      merge(parts, {
        data: () => this.contents?.data,
        entities: () => this.sim?.saved,
        isFull: () => this.full,
        keepMs: () => this.lifetime?.leftMs,
        isClosed: () => this.state === 'closed',
        landed: (write: RoomWrite) => stampAfter(write) && events.globalSaved(),
        failed: (why: string) => this.abandon(why),
      }),
    );
  }

  /** Resolves once this node no longer counts the room as its own. */
  get released(): Promise<void> {
    return this.#released.promise;
  }

  get freePlaces(): number {
    return this.sim ? this.game.capacity - this.players.online - this.holds.size : 0;
  }

  get full(): boolean {
    return this.freePlaces <= 0;
  }

  /** Nobody is to be seen in it, or on the way. */
  get empty(): boolean {
    return this.players.shown.size + this.holds.size === 0;
  }

  /** Whether there is anyone to tick for. */
  get awake(): boolean {
    const { links, players } = this;
    const needed = links.size + players.shown.size + this.#alarms.length > 0;
    return this.state === 'open' && (needed || this.#restless);
  }

  /** Whether anything may be moving that someone sees. */
  get moving(): boolean {
    const { players, links, sim } = this;
    return (
      players.shown.size > 0 ||
      (((sim?.entities.live.size ?? 0) > 0 || this.#restless) && links.watched)
    );
  }

  get #restless(): boolean {
    return this.sim?.entities.migrants.restless ?? false;
  }

  start(transport: RoomTransport, entities: EntityRows): void {
    this.#transport = transport;
    this.sim?.open(entities);
  }

  /** Throws if the room cannot take the entity. */
  takeIn(migrant: Migrant): void {
    this.sim?.entities.arrive(migrant);
    // Or a room that no player has been in would be deleted as unused, and the entity with it.
    if (this.game.entities.get(migrant.entity.kind)?.definition.saved) this.lifetime?.occupied();
    this.#options.events.woke(this);
  }

  // Heroes

  /** Shows a waiting hero. */
  appear(player: LoadedPlayer, hero: Hero, arrival: Arrival): void {
    const link = this.links.get(player.id);
    // Frames sent before the hero was here are not its own. Within one room, they are.
    if (!player.visit || arrival.seam) link?.startAt(arrival.seam?.taken);
    if (link) link.viewpoint = undefined;
    this.sim?.appear(player, hero, arrival, link?.ready ?? false);
    this.#appeared(player, arrival.bookmark);
  }

  /** Shows a client that has entered again the body that it left. */
  resume(visit: Visit, cue: Cue): void {
    this.sim?.resume(visit, cue);
    this.#appeared(visit.player);
  }

  /** Closes the player's link with a code that says why, and takes its hero out at once. */
  disconnect(player: LoadedPlayer, code: CloseCode): void {
    this.unlink(this.links.get(player.id), code);
    this.sim?.remove(player);
  }

  // Clients

  /** The client has loaded the scene. If it says so again, it has lost one of its other links. */
  ready(link: Link): void {
    if (link.removed) return;
    if (link.ready) return link.askAgain(this.limits.enterRetryMs);
    link.markReady();
    const visit = this.players.visitOf(link.player);
    if (visit) this.sim?.ready(visit);
  }

  receive(link: Link, message: GameMessage): void {
    this.inbox.receive(link, message);
  }

  /** Without a code, the link has closed by itself. Its hero lingers, so that this gains nothing. */
  unlink(link: Link | undefined, code?: CloseCode): void {
    if (!link || !this.links.remove(link, code)) return;
    if (this.players.visitOf(link.player)) {
      this.links.noteDrop(link);
      this.lifetime?.noteDrop();
    }
    this.#options.events.unlinked(link, code ?? CloseCode.spare);
    const player = this.players.loaded.get(link.player);
    if (player) this.players.apply(player, { type: 'dropped', tick: this.sim?.state.ticks ?? 0 });
  }

  // Time

  /** This may be stopped where it stands, so it does no I/O. `finishTick` does that. */
  tick(tick: Tick): void {
    this.#ticked = [];
    if (this.sim) this.#ticked = this.sim.tick(this.links, tick);
  }

  finishTick(): void {
    const intents = this.#ticked;
    this.#ticked = undefined;
    if (intents) this.#carryOut(intents);
    // Left over, if a hook was stopped.
    this.#carryOut(this.#intents.take());
    this.inbox.review();
    if ((this.sim?.state.ticks ?? 0) % SPARE_FRAME_TICKS === 0) this.links.dropSpareFrames();
    if (this.#alarms.length === 0) return;
    for (const alarm of this.#alarms) if (--alarm.ticksLeft === 0) alarm.ring();
    this.#alarms = this.#alarms.filter(({ ticksLeft }) => ticksLeft > 0);
  }

  /** Resolves after this many of the room's ticks, or when it stops ticking for good. */
  afterTicks(ticksLeft: number): Promise<void> {
    if (ticksLeft === 0 || this.state !== 'open') return Promise.resolve();
    this.#options.events.woke(this);
    return new Promise((ring) => this.#alarms.push({ ticksLeft, ring }));
  }

  /** Called after the ticks that were due. Sends a patch, if one is due or waited for. */
  patch(): void {
    const { patchesPerSecond, idlePatchMs } = this.limits;
    const { tickRate } = this.game.rules;
    this.#patchDebt += this.moving ? patchesPerSecond : 1000 / idlePatchMs;
    this.#publish(this.#patchDebt >= tickRate);
    this.#patchDebt %= tickRate;
  }

  /** The slow clock: deadlines and regular saves. True if the room is finished with. */
  sweep(now: number): boolean {
    if (this.state !== 'open') return false;
    const { limits, players, links, holds, turns, saves } = this;
    // Most of a node's rooms may be vacant.
    if (holds.size + links.size + players.loaded.size > 0) this.#expire(now);
    // Early by one sweep, so that no change waits longer than the limit.
    if (now - this.#savedAt > limits.saveMs - limits.sweepMs) {
      this.#savedAt = now;
      if (saves.dirty) void saves.save();
    }
    const quiet = this.empty && turns.idle && !this.#restless;
    const isSeen = this.here.key !== undefined && links.watched;
    if (quiet && this.lifetime?.isOver() && !isSeen) return true;
    // However often it is asked for: the data may have been mended.
    if (quiet && this.unreadable && now - this.#openedAt >= limits.idleMs) return true;
    if (!quiet || links.size + players.loaded.size > 0 || !saves.idle) this.usedAt = now;
    return now - this.usedAt >= this.idleMs;
  }

  // Closing

  /** Stops the ticks and takes no more calls. */
  freeze(): void {
    if (this.state === 'open') this.state = 'closing';
    for (const alarm of this.#alarms.splice(0)) alarm.ring();
  }

  letGo(): void {
    this.#options.events.released(this);
    this.#released.resolve();
  }

  /** Closes at once. What is not saved is lost as a whole, as in a crash. */
  abandon(why: string): void {
    if (this.state !== 'closed') this.log.warn({ why }, 'room closed without saving');
    this.close();
  }

  close(): void {
    if (this.state === 'closed') return;
    this.freeze();
    this.state = 'closed';
    this.letGo();
    for (const link of this.links.all()) this.links.remove(link, CloseCode.roomClosed);
    this.#transport?.close();
  }

  /** A room that nobody has come into is soon reset, and would then give the same out again. */
  #noteSent(kind: string): void {
    const { here, lifetime, links } = this;
    if (here.key === undefined) return;
    if (kind === ENTITY || links.watched || lifetime?.unused) lifetime?.occupied();
  }

  #expire(now: number): void {
    const { players, links, holds, turns } = this;
    holds.sweep(now);
    for (const [link, code] of links.overdue(now)) this.unlink(link, code);
    for (const [id, player] of players.loaded) {
      const done = player.state.is === 'offline' && !player.dirty && !turns.has(id);
      if (done) players.loaded.delete(id);
    }
  }

  #appeared(player: LoadedPlayer, bookmark?: Bookmark): void {
    this.lifetime?.occupied();
    this.#options.events.woke(this);
    this.#options.events.appeared(this, player, bookmark);
  }

  /** For intents that come between ticks: as soon as the present work is done. */
  #actSoon(): void {
    if (this.#ticked) return;
    void Promise.resolve().then(() => {
      this.#carryOut(this.#intents.take());
      this.#publish(false);
    });
  }

  #carryOut(intents: Intent[]): void {
    const { events } = this.#options;
    for (const intent of intents) {
      if (intent.type === 'cross') void events.cross(this, intent.departure).then(intent.done);
      else if (intent.type === 'prelink') events.prelink(this, intent.visit);
      else if (intent.type === 'send') this.links.get(intent.to)?.send(intent.kind, intent.message);
      else if (intent.type === 'migrate')
        void events.migrate(intent.to, intent.migrant).then((ok) => ok && intent.arrived());
      else if (intent.type === 'barred') this.#barred(intent);
      else if (intent.type === 'patch') this.#urgent.add(intent.to);
      else if (intent.type === 'locate') this.#locate(intent.player, intent.done);
      else if (this.state === 'open' && this.saves.dirty) void this.saves.save();
    }
  }

  #locate(player: string, found: (scene: string | null) => void): void {
    this.#options.store.readPlayer(player).then(
      (record) => found(record ? sceneOf(record.room) : null),
      (err: unknown) => this.log.debug({ err, player }, 'a player could not be looked up'),
    );
  }

  #barred({ player, gate, to, reason }: Intent & { type: 'barred' }): void {
    const { observer, post } = this.#options;
    const way = { cause: 'gate', gate, from: this.key, to } as const;
    observer.barred({
      id: post.nextId(),
      players: [player],
      ...way,
      outcome: 'refused',
      reason,
      steps: [],
    });
  }

  #publish(toAll: boolean): void {
    if (!toAll && this.#urgent.size === 0) return;
    const shown = this.state !== 'closed' && !this.#options.isPaused();
    if (shown) this.#transport?.publish(toAll ? undefined : this.#urgent);
    if (this.#urgent.size > 0) this.#urgent.clear();
  }
}

/** The data, or why it cannot be read. */
function openData(game: Game, { key, format, data, damage }: RoomRecord): SavedData | string {
  try {
    assertKnownFormat(format);
    return damage ?? (key === GLOBAL ? game.globalData : game.roomData).open(data);
  } catch (error) {
    return messageOf(error);
  }
}
