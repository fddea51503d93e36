// What stands in for Colyseus and its sockets. What a client does reaches a room by its node's clock.
import type { Channel, ChannelListener, SyncedHero, SyncedRoom } from '#client/session/ports';
import type { Input } from '#shared/movement/body';
import type { GameMessage, Seat } from '#shared/protocol';
import type { EntityImage } from '../net/entity-images.ts';
import type { HeroImage } from '../net/hero-images.ts';
import { Mirror } from '../net/mirror.ts';
import { Sights } from '../net/sights.ts';
import { FrameQueue } from '../ports/frames.ts';
import type { Connection, RoomTransport } from '../ports/ports.ts';
import type { Link } from '../room/link.ts';
import type { Room } from '../room/room.ts';
import type { ProcessClock } from './fake-clock.ts';

/** What a WebSocket reports when the other end has vanished. */
const DROPPED = 1006;

export class FakeTransport implements RoomTransport {
  readonly id: string;
  readonly room: Room;
  readonly clock: ProcessClock;
  readonly mirror: Mirror;
  readonly sights: Sights;
  /** As of the last patch. */
  heroes = new Map<string, SyncedHero>();
  readonly sockets = new Set<FakeSocket>();

  constructor(id: string, room: Room, clock: ProcessClock) {
    this.id = id;
    this.room = room;
    this.clock = clock;
    this.mirror = new Mirror(room);
    this.sights = new Sights(room, this.mirror.entities);
  }

  async reserveSeat(ticket: number): Promise<Seat> {
    return { name: 'scene', processId: '', roomId: this.id, sessionId: `${this.id}/${ticket}` };
  }

  publish(only?: ReadonlySet<string>): void {
    this.mirror.update();
    this.sights.update();
    this.heroes = new Map([...this.mirror.heroes.all].map(([id, image]) => [id, toHero(image)]));
    for (const socket of this.sockets) socket.patch(only);
  }

  close(): void {
    for (const socket of this.sockets) socket.drop();
  }
}

/** What lies between a client and a room. */
export interface Line {
  connectMs: number;
  /** Runs `deliver` once what was sent has travelled one way. Absent if that takes no time. */
  delay?(deliver: () => void): void;
}

/** Both ends of one link: the client's `Channel`, and the room's `Connection`. */
export class FakeSocket implements Channel {
  readonly worldUrl = '';
  readonly #transport: FakeTransport;
  readonly #line: Line;
  readonly #frames: FrameQueue;
  #listener: ChannelListener | undefined;
  #link: Link | undefined;
  #ready = false;

  constructor(transport: FakeTransport, seat: Seat, listener: ChannelListener, line: Line) {
    this.#transport = transport;
    this.#listener = listener;
    this.#line = line;
    this.#frames = new FrameQueue(transport.room.limits.bufferedFrames);
    transport.sockets.add(this);
    transport.clock.after(line.connectMs, () =>
      this.#connect(Number(seat.sessionId.split('/')[1])),
    );
  }

  ready(): void {
    this.#ready = true;
    this.#toRoom((room, link) => room.ready(link));
  }

  frame(input: Input): void {
    this.#travel(() => this.#frames.add(input));
  }

  number(next: number): void {
    this.#travel(() => this.#frames.renumber(next));
  }

  send(message: GameMessage): void {
    const copy = structuredClone(message);
    this.#toRoom((room, link) => room.receive(link, copy));
  }

  close(): void {
    this.#listener = undefined;
    this.#transport.sockets.delete(this);
    this.#toRoom((room, link) => room.unlink(link));
  }

  /** The line breaks, and both ends find out. */
  drop(code: number = DROPPED): void {
    const listener = this.#listener;
    this.close();
    this.#travel(() => listener?.closed(code));
  }

  patch(only?: ReadonlySet<string>): void {
    if (!this.#link || only?.has(this.#link.player) === false) return;
    const { mirror, heroes, sights, clock } = this.#transport;
    const { scene, copy, variant, data, global } = mirror.fields;
    const entities = new Map(sights.knownTo(this.#link).map(toEntry));
    const state = { scene, copy, variant, data, global, heroes, entities } as SyncedRoom;
    const [listener, time, taken] = [this.#listener, clock.now(), this.#frames.taken];
    this.#travel(() => listener?.patched(state, time, taken));
  }

  #connect(ticket: number): void {
    if (!this.#listener) return;
    const connection: Connection & { roundTripMs: number } = {
      send: (type, message) => {
        const listener = this.#listener;
        this.#travel(() => listener?.received(type, message));
      },
      close: (code) => this.drop(code),
      frames: this.#frames,
      roundTripMs: 0,
    };
    const { clock } = this.#transport;
    const pingedAt = clock.now();
    this.#travel(() => this.#travel(() => (connection.roundTripMs = clock.now() - pingedAt)));
    this.#link = this.#transport.room.links.connect(ticket, connection);
    if (!this.#link) return this.drop();
    this.patch();
    if (this.#ready) this.ready();
  }

  #toRoom(act: (room: Room, link: Link) => void): void {
    const [{ room, clock }, link] = [this.#transport, this.#link];
    if (link) this.#travel(() => clock.after(0, () => act(room, link)));
  }

  #travel(deliver: () => void): void {
    if (this.#line.delay) this.#line.delay(deliver);
    else deliver();
  }
}

function toHero(image: HeroImage): SyncedHero {
  return { ...image, extra: new Map(image.numbers.filter((entry) => entry !== undefined)) };
}

function toEntry({
  id,
  kind,
  x,
  y,
  width,
  height,
  facing,
  data,
  solid,
  visit,
  carrier,
}: EntityImage) {
  return [
    id,
    {
      kind,
      x: Math.fround(x),
      y: Math.fround(y),
      width,
      height,
      facing,
      data,
      solid,
      visit,
      carrier,
    },
  ] as const;
}
