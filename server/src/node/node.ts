import { messageOf } from '#shared/errors';
import type { Limits } from '#shared/limits';
import { PROTOCOL } from '#shared/protocol';
import { merge } from '#shared/shapes';
import { isGenerated } from '#shared/world/keys';
import { drainRoom } from '../crossing/drain.ts';
import type { Host } from '../crossing/host.ts';
import { dropSpares, reviewSpares } from '../crossing/prelink.ts';
import { cross } from '../crossing/source.ts';
import type { GameServer } from '../game/api.ts';
import type { Game } from '../game/prepare.ts';
import { Courier } from '../mail/courier.ts';
import { GlobalCopy } from '../mail/global.ts';
import { Parties } from '../party/parties.ts';
import { Reaper } from '../party/reaper.ts';
import { type Answer, type Refusal, type Request, refuse } from '../ports/calls.ts';
import type {
  Clock,
  Interrupt,
  Log,
  Observer,
  Peers,
  RoomTransport,
  Store,
} from '../ports/ports.ts';
import { copyOf, type NodeRecord, type RoomKey, sceneOf } from '../ports/records.ts';
import { SingleFlight, within } from '../ports/waits.ts';
import { ChatRates } from '../room/chat.ts';
import { Room, type RoomOptions } from '../room/room.ts';
import { Watchdog } from '../sim/watchdog.ts';
import { Balancer } from './balancer.ts';
import { dispatch, isDelivery } from './dispatch.ts';
import { gameServer } from './game-server.ts';
import { GeneratedScenes } from './generated-scenes.ts';
import { Lease } from './lease.ts';
import { Load } from './load.ts';
import { News } from './news.ts';
import { Placement } from './placement.ts';
import { opens, Router } from './router.ts';
import { Ticker } from './ticker.ts';

export interface NodeOptions {
  /** New at each boot. */
  id: string;
  /** How clients reach this node; for operators to read. */
  address: string;
  game: Game;
  limits: Limits;
  clock: Clock;
  log: Log;
  store: Store;
  /** A lone node has none. */
  peers: Peers | undefined;
  observer: Observer;
  interrupt: Interrupt;
  /** For `room.random()`. */
  random(): number;
  openTransport(room: Room): Promise<RoomTransport>;
  /** Called before each tick, to read what clients have sent. */
  collectInputs?(): void;
  /** Called after each tick, to send each client what all rooms have for it. */
  flush?(): void;
}

/** One server process: the rooms that it holds, and its answers to calls for them. */
export class Node implements Host {
  readonly id: string;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly log: Log;
  readonly store: Store;
  readonly peers: Peers | undefined;
  readonly observer: Observer;
  /** What rooms that open from now on play. */
  game: Game;
  draining = false;
  readonly rooms = new Map<RoomKey, Room>();
  readonly lease: Lease;
  readonly load: Load;
  readonly router: Router;
  readonly placement: Placement;
  readonly parties: Parties;
  readonly courier: Courier;
  readonly global: GlobalCopy;
  readonly news: News;
  readonly server: GameServer;
  readonly #options: NodeOptions;
  readonly #ticker: Ticker;
  readonly #reaper: Reaper;
  readonly #balancer: Balancer;
  readonly #generated: GeneratedScenes;
  readonly #forRooms: Omit<RoomOptions, 'game'>;
  /** Its shared rooms, by scene. */
  readonly #shared = new Map<string, Set<Room>>();
  readonly #opening = new SingleFlight<Refusal | undefined>();
  /** So that no epoch is given to this node twice, even by a database that has gone back. */
  #highestEpoch = 0;
  #ids = 0;
  #cancelSweep = () => {};

  constructor(options: NodeOptions) {
    const { clock, limits, peers } = (this.#options = options);
    const { rooms } = this;
    const watchdog = new Watchdog(clock, limits, options.interrupt);
    this.id = options.id;
    this.game = options.game;
    this.limits = limits;
    this.clock = clock;
    this.log = options.log;
    this.store = options.store;
    this.peers = peers;
    this.observer = options.observer;
    this.lease = new Lease({ ...options, rooms, describe: () => this.#describe() });
    this.load = new Load({ ...options, rooms });
    this.router = new Router(this);
    this.placement = new Placement(this);
    this.parties = new Parties(this);
    this.courier = new Courier(this);
    this.global = new GlobalCopy(this);
    this.news = new News(this, watchdog.journal);
    this.server = gameServer(this, watchdog.journal);
    this.#reaper = new Reaper(this);
    this.#balancer = new Balancer(this);
    this.#generated = new GeneratedScenes({ ...options, watchdog });
    this.#ticker = new Ticker({
      ...options,
      watchdog,
      lease: this.lease,
      load: this.load,
      game: () => this.game,
      reopen: (room) => void drainRoom(this, room),
    });
    this.#forRooms = {
      ...options,
      watchdog,
      chatRates: new ChatRates(this),
      server: this.server,
      post: this.courier,
      global: this.global,
      now: () => this.lease.now(),
      closedGates: () => this.lease.view.closedGates,
      isPaused: () => !this.lease.safe,
      events: {
        cross: (room, departure) => cross(this, room, departure),
        prelink: (room, visit) => reviewSpares(this, room, visit),
        migrate: async (to, migrant) =>
          (await this.router.call(to, { type: 'migrate', migrant })).ok,
        appeared: (room, player, bookmark) => {
          this.parties.watch(room, player);
          this.news.listeners.add(room, player, bookmark);
        },
        passOn: (link, message) => this.news.passOn(link, message),
        unlinked: (link, code) => dropSpares(this, link, code),
        globalSaved: () => this.global.changed(),
        woke: (room) => this.#ticker.add(room),
        released: (room) => {
          if (rooms.get(room.key) === room) rooms.delete(room.key);
          this.#shared.get(sceneOf(room.key))?.delete(room);
        },
      },
    };
    peers?.serve('room', (request: Request) => this.answer(request));
  }

  get players(): number {
    let count = 0;
    for (const room of this.rooms.values()) count += room.players.online;
    return count;
  }

  async start(): Promise<void> {
    await this.lease.renew();
    this.#sweep();
  }

  copiesHere(scene: string): RoomKey[] {
    // On a lone node the lowest is as near as any.
    const open = this.peers ? [...(this.#shared.get(scene) ?? [])] : [];
    const keys = open.filter((room) => !room.full && room.state === 'open').map(({ key }) => key);
    return keys.sort((a, b) => copyOf(a) - copyOf(b));
  }

  nextId(): string {
    return `${this.id}-${(++this.#ids).toString(36)}`;
  }

  /** Answers a call from this node or another, opening the room if need be. Never rejects. */
  async answer(request: Request): Promise<Answer> {
    const { room: key, call } = request;
    try {
      for (let tries = 0; tries < this.limits.hops; tries++) {
        if (!this.lease.valid) await this.lease.renew();
        if (!this.lease.valid) break;
        const room = this.rooms.get(key);
        if (room?.state === 'open') {
          if (call.type === 'enter') this.courier.welcome(call);
          const answer = await dispatch(this, room, call);
          if ('unread' in answer && answer.unread) return await this.#handOn(room, request, answer);
          const moves = !answer.ok && answer.reason === 'node-full' && room.empty && this.#sheds;
          if (!moves) return answer;
          void drainRoom(this, room);
          continue;
        }
        if (!opens(request)) return refuse('no-hold');
        const refusal = await (room?.released ?? this.#opening.run(key, () => this.#open(request)));
        if (refusal) return refusal;
      }
    } catch (error) {
      this.log.warn({ room: key, call: call.type, error: messageOf(error) }, 'a call failed');
    }
    return refuse('unavailable');
  }

  /** Moves every room, with its players, onto a new game on this same node. */
  async reload(game: Game): Promise<void> {
    this.game = game;
    await Promise.all([this.lease.renew(), this.#drainRooms()]);
  }

  /** Hands every room to the other nodes, or just saves it if there are none, and stops. */
  async drain(): Promise<void> {
    const { clock, limits } = this;
    this.draining = true;
    // The others learn of it at their next renewal; until then they are answered `elsewhere`.
    const drained = this.lease
      .renew()
      .then(() => this.#drainRooms())
      .then(() => this.news.sent());
    await within(clock, limits.drainMs, drained).catch(() => {});
    await this.stop();
    await within(clock, limits.renewMs, this.store.retire(this.id)).catch(() => {});
  }

  /** Stops at once, saving nothing. */
  stop(): Promise<void> {
    this.draining = true;
    for (const room of this.rooms.values()) room.abandon('the node stopped');
    this.#ticker.stop();
    this.courier.stop();
    this.#cancelSweep();
    return this.lease.stop();
  }

  /** Whether a room that nobody is in is better off on another node. */
  get #sheds(): boolean {
    return this.load.full && this.placement.hasPlaces;
  }

  /** Another version of the game may be able to read the room's mail. It gets the room if nobody is in it. */
  async #handOn(room: Room, { lastResort }: Request, answer: Answer): Promise<Answer> {
    const node = this.placement.otherVersion;
    if (!node || lastResort || !room.empty || room.links.size > 0) return answer;
    await drainRoom(this, room);
    return { ...refuse('elsewhere'), node };
  }

  #describe(): NodeRecord {
    return {
      id: this.id,
      address: this.#options.address,
      protocol: PROTOCOL,
      world: this.game.hash,
      players: this.players,
      rooms: this.rooms.size,
      closed: this.draining || this.load.full || this.peers?.connected !== true,
    };
  }

  async #drainRooms(): Promise<void> {
    await this.#opening.settled();
    await Promise.all([...this.rooms.values()].map((room) => drainRoom(this, room)));
  }

  async #open({ room: key, call, lastResort }: Request): Promise<Refusal | undefined> {
    const { clock, store, limits, lease } = this;
    const node = this.placement.movingTo(key);
    if (node) return { ...refuse('elsewhere'), node };
    const sheds = this.#sheds;
    // A room that the database has down as this node's must be released before another can have it.
    const isOurs = () => lease.view.held.some((held) => held.key === key);
    if (this.draining || (sheds && !isOurs())) return refuse('elsewhere');
    if (!this.global.loaded) await this.global.load();
    const { gaps } = lease;
    const taking = store.takeRoom(key, this.id, lease.evictBy, this.#highestEpoch);
    const record = await within(clock, limits.callMs, taking);
    if (!record) return refuse('elsewhere');
    this.#highestEpoch = Math.max(this.#highestEpoch, record.epoch);
    const { game } = this;
    const map = isGenerated(key) ? await this.#generated.open(game, key) : undefined;
    const room = new Room(merge(this.#forRooms, { game, map }), record);
    // During a deploy, a node with the other version of the game may be able to read it.
    const reader = room.unreadable && !lastResort ? this.placement.otherVersion : undefined;
    if (reader || sheds) {
      await room.saves.release();
      return { ...refuse('elsewhere'), node: reader };
    }
    const entities = room.sim?.saved
      ? await within(clock, limits.callMs, store.readEntities(key))
      : [];
    const transport = await this.#options.openTransport(room);
    // After a stall the room may already be another's, and the recheck could not see it yet.
    if (!lease.valid || lease.gaps !== gaps) {
      transport.close();
      return undefined;
    }
    if (room.unreadable) {
      this.observer.unreadable();
      const text = "a room's data cannot be read: it is kept, and its players get another copy";
      room.log.error({ error: room.unreadable }, text);
    }
    if (isDelivery(call)) room.idleMs = Math.min(limits.idleMs, limits.mailIdleMs);
    this.rooms.set(key, room);
    const scene = sceneOf(key);
    if (!room.owner)
      this.#shared.set(scene, (this.#shared.get(scene) ?? new Set<Room>()).add(room));
    room.start(transport, entities);
    return undefined;
  }

  #sweep(): void {
    const now = this.clock.now();
    this.#cancelSweep = this.clock.after(this.limits.sweepMs, () => this.#sweep());
    for (const part of [
      this.lease,
      this.load,
      this.parties,
      this.courier,
      this.global,
      this.news.listeners,
      this.#forRooms.chatRates,
      this.#reaper,
      this.#balancer,
    ])
      part.sweep(now);
    this.#forRooms.watchdog.sweep(now);
    const { lost } = this.lease;
    for (const room of this.rooms.values()) {
      if (lost) room.abandon('the database stayed away');
      else if (room.sweep(now)) void drainRoom(this, room);
    }
  }
}
