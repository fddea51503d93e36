// The shipped client's way in: one socket, with each of its links to this node as a channel.
import { pack, unpack } from 'msgpackr';
import {
  CHANGES_AT,
  CHANNEL_AT,
  CLIENT_HEADER,
  ClientKind,
  type Description,
  FED_LINKS,
  LENGTH_AT,
  NODE_HEADER,
  NodeKind,
  SHORT_CHANGES_AT,
} from '#shared/channels';
import { CloseCode } from '#shared/protocol';
import { ClientConnection } from './client-connection.ts';
import type { GuardedSocket, Receiver } from './guarded-socket.ts';
import { type Patch, STATE_TYPES, writePatch } from './patches.ts';
import type { Transports } from './room-transport.ts';
import { bufferFor, LONGEST_HEADER, writeHeader } from './websocket-frames.ts';

/** What a node's channel sockets share. */
interface Given {
  transports: Transports;
  /** Has `flush` called at the end of this tick, or of this turn of the event loop. */
  flushSoon(socket: ChannelSocket): void;
}

interface Part {
  kind: number;
  channel: number;
  body: Buffer;
  /** What a patch says to this client alone: the inputs taken, or in a short one, the ms since its last. */
  stamp: number;
}

export class ChannelSocket implements Receiver {
  readonly guard: GuardedSocket;
  readonly #given: Given;
  readonly #channels = new Map<number, Channel>();
  /** Whose links it carries. The limit on an address's sockets is thus one on its players too. */
  #player: string | undefined;
  #outbox: Part[] = [];
  #hurried = false;

  constructor(guard: GuardedSocket, given: Given) {
    this.guard = guard;
    this.#given = given;
    const description: Description = { state: STATE_TYPES, input: guard.rules.input.fields };
    this.tell(NodeKind.description, 0, description);
  }

  receive(frame: Buffer, length: number): void {
    if (length < CLIENT_HEADER) return this.guard.close(CloseCode.malformed);
    const [kind, id] = [frame[0], frame.readUInt16LE(CHANNEL_AT)];
    if (kind === ClientKind.open) return this.#open(id, bodyOf(frame, length));
    // There is none if the node has closed it, and the client has yet to hear.
    const channel = this.#channels.get(id);
    if (!channel) return;
    if (kind === ClientKind.input && channel.frames.read(frame, CLIENT_HEADER, length)) {
      this.guard.steady = true;
      // At a corner of four rooms, each of them is sent every frame.
      if (channel.frames.numbered) this.guard.refund(1 - 1 / FED_LINKS);
    } else if (kind === ClientKind.number && length === CLIENT_HEADER + 4) {
      channel.frames.renumber(frame.readUInt32LE(CLIENT_HEADER) || 1);
    } else if (kind === ClientKind.ready) channel.ready();
    else if (kind === ClientKind.game) channel.game(bodyOf(frame, length));
    else if (kind === ClientKind.close) this.forget(channel);
    else channel.leave(CloseCode.malformed);
  }

  ended(): void {
    for (const channel of this.#channels.values()) this.forget(channel);
    this.#outbox = [];
  }

  queue(part: Part): void {
    this.#outbox.push(part);
  }

  hurry(): void {
    if (!this.#hurried) this.#given.flushSoon(this);
    this.#hurried = true;
  }

  tell(kind: number, channel: number, value: unknown): void {
    this.queue({ kind, channel, body: pack(value), stamp: 0 });
    this.hurry();
  }

  /** Sends all that is queued, for every channel, as one message in one write. */
  flush(): void {
    const parts = this.#outbox;
    this.#hurried = false;
    if (parts.length === 0) return;
    this.#outbox = [];
    let length = 0;
    for (const { body } of parts) length += NODE_HEADER + body.length;
    const bytes = bufferFor(LONGEST_HEADER + length);
    let at = writeHeader(bytes, 0, length);
    for (const { kind, channel, body, stamp } of parts) {
      bytes[at] = kind;
      bytes.writeUInt16LE(channel, at + CHANNEL_AT);
      at = bytes.writeUInt32LE(body.length, at + LENGTH_AT);
      if (kind === NodeKind.patch) writePatch(bytes, at, body, stamp);
      else bytes.set(body, at);
      if (kind === NodeKind.shortPatch) bytes[at] = stamp;
      at += body.length;
    }
    this.guard.write(bytes, at);
  }

  forget(channel: Channel): void {
    this.#channels.delete(channel.id);
    channel.leave();
    if (this.#channels.size > 0) return;
    this.guard.listen();
    this.guard.closeIn(this.guard.rules.limits.idleSocketMs, CloseCode.spare);
  }

  #open(id: number, seat: unknown): void {
    const { guard } = this;
    if (this.#channels.has(id)) return guard.close(CloseCode.malformed);
    const channel = new Channel(this, id);
    if (this.#channels.size >= guard.rules.limits.channelsPerSocket) {
      return channel.refuse(CloseCode.flood);
    }
    if (!Array.isArray(seat)) return channel.refuse(CloseCode.malformed);
    const [roomId, sessionId] = seat as [string, string];
    const link = channel.takeSeat(this.#given.transports.get(roomId), sessionId);
    if (!link) return channel.refuse(CloseCode.noSeat);
    if ((this.#player ??= link.player) !== link.player) return channel.leave(CloseCode.noSeat);
    this.#channels.set(id, channel);
    guard.keepOpen();
    channel.queue(channel.subscribe());
    this.hurry();
  }
}

class Channel extends ClientConnection {
  readonly id: number;
  readonly #carrier: ChannelSocket;
  /** As of the last patch. */
  #time = 0;
  #taken: number | undefined;

  constructor(carrier: ChannelSocket, id: number) {
    super(carrier.guard);
    this.id = id;
    this.#carrier = carrier;
  }

  /** With few players to a room, most of what a neighbour sends would be the start of each patch. */
  queue(patch: Patch): void {
    const { id: channel, frames } = this;
    const time = patch.readUInt32LE(0);
    const sinceMs = (time - this.#time) >>> 0;
    const short = this.looksOn && frames.taken === this.#taken && sinceMs <= 0xff;
    this.#time = time;
    this.#taken = frames.taken;
    if (short) {
      const body = patch.subarray(CHANGES_AT - SHORT_CHANGES_AT);
      this.#carrier.queue({ kind: NodeKind.shortPatch, channel, body, stamp: sinceMs });
    } else this.#carrier.queue({ kind: NodeKind.patch, channel, body: patch, stamp: frames.taken });
  }

  hurry(): void {
    this.#carrier.hurry();
  }

  close(code: CloseCode): void {
    this.refuse(code);
    this.#carrier.forget(this);
  }

  refuse(code: CloseCode): void {
    this.socket.rules.closed(code);
    this.#carrier.tell(NodeKind.closed, this.id, code);
  }

  protected tell(type: string, message: unknown): void {
    this.#carrier.tell(NodeKind.message, this.id, [type, message]);
  }
}

/** Nothing if it does not decode. It is copied first, since binary values would point into it. */
function bodyOf(frame: Buffer, length: number): unknown {
  try {
    return unpack(Buffer.from(frame.subarray(CLIENT_HEADER, length)));
  } catch {
    return undefined;
  }
}
