import type { IncomingMessage, Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { SOCKET_PATH } from '#shared/channels';
import { CloseCode } from '#shared/protocol';
import type { RoomTransport } from '../ports/ports.ts';
import type { Room } from '../room/room.ts';
import { ChannelSocket } from './channel-socket.ts';
import { GuardedSocket, type SocketRules } from './guarded-socket.ts';
import { type SeatAddress, SocketTransport, type Transports } from './room-transport.ts';
import type { Shortcut } from './shortcut.ts';
import type { StockRoom } from './stock-room.ts';
import { StockSocket } from './stock-socket.ts';

interface Options extends SocketRules {
  address: SeatAddress;
  stockRoom: StockRoom;
  /** The HTTP status to refuse a socket with, if any. */
  refuse(request: IncomingMessage): number | undefined;
}

/** Where a stock SDK goes with a seat: `/PROCESS/ROOM?sessionId=SEAT`. */
const SEAT_URL = /\/[\w-]+\/([\w-]+)\?(?:.*&)?sessionId=([\w-]+)(?:&|$)/;

/** All of a node's sockets, and the rooms that they can reach. */
export class Sockets {
  readonly transports: Transports = new Map();
  readonly #options: Options;
  readonly #server: WebSocketServer;
  readonly #guards = new Set<GuardedSocket>();
  readonly #polled = new Set<Shortcut>();
  #unflushed: ChannelSocket[] = [];
  readonly #pulse: NodeJS.Timeout;
  #flushing: NodeJS.Immediate | undefined;

  constructor(http: Server, options: Options) {
    const { limits } = (this.#options = options);
    const settings = {
      noServer: true,
      maxPayload: limits.frameBytes,
      closeTimeout: limits.closeMs,
      verifyClient({ req }: { req: IncomingMessage }, done: (ok: boolean, code?: number) => void) {
        const status =
          isForChannels(req) || SEAT_URL.test(req.url ?? '') ? options.refuse(req) : 404;
        done(status === undefined, status);
      },
    };
    const server = (this.#server = new WebSocketServer(settings));
    http.on('upgrade', (request, tcp, head) =>
      server.handleUpgrade(request, tcp, head, (socket) => this.#accept(socket, request)),
    );
    this.#pulse = setInterval(() => {
      for (const guard of this.#guards) guard.checkPulse();
    }, limits.pingMs);
  }

  openTransport(room: Room): RoomTransport {
    return new SocketTransport(room, this.#options.address, this.transports);
  }

  /** Reads the sockets that are sending input. */
  collectInputs(): void {
    for (const shortcut of this.#polled) shortcut.poll();
  }

  flushSoon(socket: ChannelSocket): void {
    this.#unflushed.push(socket);
    this.#flushing ??= setImmediate(() => this.flush());
  }

  /** Gives each client all that is due to it, from any room, in one write. */
  flush(): void {
    // A write may close a socket, and so add others to the list.
    for (const socket of this.#unflushed) socket.flush();
    this.#unflushed = [];
    clearImmediate(this.#flushing);
    this.#flushing = undefined;
  }

  /** Gives the sockets that are closing their time to do so. */
  async close(): Promise<void> {
    clearInterval(this.#pulse);
    this.flush();
    for (const guard of this.#guards) guard.end(CloseCode.roomClosed);
    await new Promise((resolve) => this.#server.close(resolve));
  }

  #accept(socket: WebSocket, request: IncomingMessage): void {
    const { stockRoom, log } = this.#options;
    const guard = new GuardedSocket(socket, request, this.#options, {
      guards: this.#guards,
      polled: this.#polled,
    });
    if (isForChannels(request)) {
      guard.receiver = new ChannelSocket(guard, this);
      return;
    }
    const { url = '' } = request;
    const [, roomId = '', sessionId = ''] = SEAT_URL.exec(url) ?? [];
    const stock = (guard.receiver = new StockSocket(guard, sessionId));
    stock
      .join(stockRoom, this.transports.get(roomId), /[?&]skipHandshake\b/.test(url))
      .catch((err: unknown) => {
        log.debug({ err }, 'a client could not join');
        guard.end();
      });
  }
}

/** A proxy may have left a prefix on it. */
function isForChannels({ url = '' }: IncomingMessage): boolean {
  return url.endsWith(SOCKET_PATH);
}
