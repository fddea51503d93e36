// One connection to one room: Colyseus's protocol, as far as a Waygate client uses it.
import { decode } from '@colyseus/schema';
import { Protocol } from '@colyseus/sdk';
import { SESSION_LIMITS } from '#client/session/limits';
import type { Input } from '#shared/movement/body';
import type { LinkMessage, OwnMessage, RefusedMessage, SceneResponse } from '#shared/protocol';
import { RecentlyUsed } from '#shared/recently-used';
import type { RoomState } from '#shared/state';
import { type Layout, readLayout } from './layout.ts';
import type { Network } from './network.ts';
import { Replica } from './replica.ts';
import { frameOf, Socket, type SocketListener } from './socket.ts';
import { unpack } from './unpack.ts';

export interface LinkHost {
  network: Network;
  playerId: string;
  /** Of the game's own inputs, in their order. Only buttons are ever pressed. */
  inputs: readonly string[];
  patched(link: Link, first: boolean): void;
  invited(message: LinkMessage): void;
  refused(message: RefusedMessage): void;
  closed(link: Link, cause: number | Error): void;
}

const CODE = 0x1f;
/** The frame starts with the room's time and the count of inputs that it has taken. */
const TIMED = 0x80;
const SET_FIELD = 0x80;
const JOINED = frameOf([Protocol.JOIN_ROOM]);
const READY = frameOf([Protocol.ROOM_DATA, 0xa5, ...Buffer.from('ready')]);
const SAME_INPUT = frameOf([Protocol.ROOM_INPUT_RELIABLE]);
const STANDARD_INPUTS = ['moveX', 'moveY', 'jump', 'interact'];

/** By process id. Like the page, a bot asks each node for its description only once. */
const layouts = new RecentlyUsed<Layout>(SESSION_LIMITS.knownNodes);

export class Link implements SocketListener {
  /** Colyseus's id, which no other room ever has. */
  readonly roomId: string;
  readonly openedAt = performance.now();
  scene: SceneResponse | undefined;
  state: RoomState | undefined;
  own: OwnMessage | undefined;
  ready = false;
  patchedAt = 0;
  /** Input frames sent, and taken by the room. */
  sent = 0;
  taken = 0;
  readonly #host: LinkHost;
  readonly #processId: string;
  #socket: Socket | undefined;
  #layout: Layout | undefined;
  #replica: Replica | undefined;
  #lastInput: Input | undefined;
  #ended = false;

  constructor(host: LinkHost, entrance: string, { scene, seat, world }: LinkMessage) {
    this.#host = host;
    this.roomId = seat.roomId;
    this.#processId = seat.processId;
    this.#layout = layouts.get(seat.processId);
    const url = seat.publicAddress
      ? entrance.replace(/\/\/.*/, `//${seat.publicAddress}`)
      : entrance;
    const query = `sessionId=${seat.sessionId}${this.#layout ? '&skipHandshake=1' : ''}`;
    Promise.all([
      host.network.addressOf(url).then((address) => {
        if (this.#ended) return;
        this.#socket = new Socket(address, `/${seat.processId}/${seat.roomId}?${query}`, this);
      }),
      host.network.scene(url, world, scene).then((loaded) => {
        this.scene = loaded;
        this.#sayReady();
      }),
    ]).catch((error: Error) => this.fail(error));
  }

  /** In one write. A frame holds only the fields that have changed. */
  send(inputs: readonly Input[]): void {
    const frames = inputs.map((input) => this.#encode(input));
    this.sent += inputs.length;
    this.#socket?.write(frames.length === 1 && frames[0] ? frames[0] : Buffer.concat(frames));
  }

  /** Tells the host nothing. */
  close(): void {
    this.#ended = true;
    this.ready = false;
    this.#socket?.destroy();
  }

  fail(error: Error): void {
    this.#socket?.destroy();
    this.closed(error);
  }

  closed(cause: number | Error): void {
    if (this.#ended) return;
    this.#ended = true;
    this.ready = false;
    this.#host.closed(this, cause);
  }

  message(bytes: Buffer, start: number, end: number): void {
    const head = bytes[start] ?? 0;
    const code = head & CODE;
    const it = { offset: start + (head & TIMED ? 9 : 1) };
    if (head & TIMED) this.taken = bytes.readUInt32LE(start + 5);
    if (this.#replica && (code === Protocol.ROOM_STATE_PATCH || code === Protocol.ROOM_STATE)) {
      const first = !this.state;
      this.#replica.apply(bytes, it, end);
      this.state = this.#replica.state;
      this.patchedAt = performance.now();
      this.#host.patched(this, first);
    } else if (code === Protocol.ROOM_DATA) {
      const type = decode.string(bytes, it);
      if (type === 'link') this.#host.invited(unpack(bytes, it) as LinkMessage);
      else if (type === 'refused') this.#host.refused(unpack(bytes, it) as RefusedMessage);
      else if (type === 'own') this.own = unpack(bytes, it) as OwnMessage;
    } else if (code === Protocol.JOIN_ROOM) {
      // Past a reconnection token and the serializer's name.
      for (let text = 0; text < 2; text++) it.offset += 1 + bytes.readUInt8(it.offset);
      const length = decode.number(bytes, it);
      this.#layout ??= readLayout(bytes.subarray(it.offset, it.offset + length));
      layouts.set(this.#processId, this.#layout);
      this.#replica = new Replica(this.#layout, this.#host.playerId);
      this.ready = this.scene !== undefined;
      this.#socket?.write(this.ready ? Buffer.concat([JOINED, READY]) : JOINED);
    }
  }

  #sayReady(): void {
    if (!this.#replica || this.#ended) return;
    this.ready = true;
    this.#socket?.write(READY);
  }

  #encode(input: Input): Buffer {
    const last = this.#lastInput;
    this.#lastInput = input;
    if (input === last) return SAME_INPUT;
    const bytes: number[] = [Protocol.ROOM_INPUT_RELIABLE];
    for (const [index, name] of [...STANDARD_INPUTS, ...this.#host.inputs].entries()) {
      const value = Number(input[name] ?? 0);
      if (!last || value !== Number(last[name] ?? 0)) bytes.push(SET_FIELD | index, value & 0xff);
    }
    return bytes.length > 1 ? frameOf(bytes) : SAME_INPUT;
  }
}
