import './websocket-shim.ts';
import type { IncomingMessage, Server } from 'node:http';
import { WebSocketTransport } from '@colyseus/ws-transport';
import type { WebSocket } from 'ws';
import type { Limits } from '#shared/limits';
import { CloseCode } from '#shared/protocol';
import { TokenBucket } from '../http/token-bucket.ts';
import { isWellFormed } from './frames.ts';

export interface SocketRules {
  limits: Limits;
  inputFields: number;
  /** The HTTP status to refuse this socket with, if any. */
  refuse(request: IncomingMessage): number | undefined;
  closed(code: CloseCode): void;
}

/** Missed pings after which a socket counts as dead. */
const MISSED_PINGS = 2;

/** Colyseus's WebSocket transport, with a guard in front of every socket. */
export class GuardedTransport extends WebSocketTransport {
  constructor(server: Server, rules: SocketRules) {
    const { limits } = rules;
    const options = {
      noServer: true,
      maxPayload: limits.frameBytes,
      closeTimeout: limits.closeMs,
      pingInterval: limits.pingMs,
      pingMaxRetries: MISSED_PINGS,
      verifyClient({ req }: { req: IncomingMessage }, done: (ok: boolean, code?: number) => void) {
        // Colyseus parses the URL unguarded, and answers any other path as a latency probe.
        const isSeat = /\/[\w-]+\/[\w-]+\?(?:.*&)?sessionId=[\w-]+(?:&|$)/.test(req.url ?? '');
        const status = isSeat && URL.canParse(`ws://server${req.url}`) ? rules.refuse(req) : 404;
        done(status === undefined, status);
      },
    };
    super(options);
    this.wss.prependListener('connection', (socket) => guard(socket, rules));
    this.attachToServer(server);
  }

  /** Gives the sockets that are closing their time to do so. */
  close(): Promise<void> {
    clearInterval(this.pingInterval);
    for (const socket of this.wss.clients) socket.close(CloseCode.roomClosed);
    return new Promise((resolve) => this.wss.close(() => resolve()));
  }
}

function guard(socket: WebSocket, rules: SocketRules): void {
  const { framesPerSecond, frameBurst } = rules.limits;
  // The burst is far above the rate, since frames held up by a stall all come at once.
  const bucket = new TokenBucket(framesPerSecond, frameBurst);
  const faultOf = (event: string, data: unknown, isBinary: unknown) => {
    if (!bucket.take()) return CloseCode.flood;
    if (event !== 'message') return undefined;
    const sound = isBinary === true && isWellFormed(data as Buffer, rules.inputFields);
    return sound ? undefined : CloseCode.malformed;
  };
  const emit = socket.emit.bind(socket);
  socket.emit = (event: string | symbol, ...args: unknown[]) => {
    if (event !== 'message' && event !== 'ping' && event !== 'pong') return emit(event, ...args);
    if (socket.readyState !== socket.OPEN) return false;
    const fault = faultOf(event, args[0], args[1]);
    if (fault === undefined) return emit(event, ...args);
    rules.closed(fault);
    socket.close(fault);
    // A flooder's backlog is not worth reading. The close timeout ends the socket.
    if (fault === CloseCode.flood) socket.pause();
    return false;
  };
}
