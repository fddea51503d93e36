import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { performance } from 'node:perf_hooks';
import { WebSocket } from 'ws';
import type { Limits } from '#shared/limits';
import { CloseCode } from '#shared/protocol';
import { TokenBucket } from '../http/token-bucket.ts';
import type { Log } from '../ports/ports.ts';
import type { InputType } from './inputs.ts';
import { RoundTrip } from './round-trip.ts';
import { Shortcut, type Taker } from './shortcut.ts';

export interface SocketRules {
  limits: Limits;
  input: InputType;
  log: Log;
  closed(code: CloseCode): void;
}

/** What speaks one of the two protocols on a socket. */
export interface Receiver {
  /** The frame is the first `length` bytes, and is valid during the call only. */
  receive(frame: Buffer, length: number): void;
  /** Called once, as soon as either end has closed. */
  ended(): void;
}

/** Missed pings after which a socket counts as dead. */
const MISSED_PINGS = 2;
/** WebSocket's code for a fault of the server's own. */
const INTERNAL_ERROR = 1011;

const guards = new WeakMap<WebSocket, GuardedSocket>();

function listener(act: (guard: GuardedSocket, frame: Buffer, isBinary: boolean) => void) {
  return function (this: WebSocket, frame: Buffer, isBinary: boolean): void {
    const guard = guards.get(this);
    if (guard) act(guard, frame, isBinary);
  };
}

/** A client's socket, with every limit on it: of rate, of backlog, of silence and of time. */
export class GuardedSocket implements Taker {
  /** The same functions serve every socket: closures for each came to a tenth of a player's memory. */
  static readonly #LISTENERS = Object.entries({
    ping: listener((guard) => guard.#admit()),
    pong: listener((guard) => guard.#admit() && guard.roundTrip.answered(performance.now())),
    error: listener((guard) => guard.#ended()),
    close: listener((guard) => {
      guard.#ended();
      guard.#all.delete(guard);
    }),
    message: listener((guard, frame, isBinary) => {
      if (isBinary) guard.take(frame, frame.length);
      else guard.close(CloseCode.malformed);
    }),
  });

  readonly rules: SocketRules;
  /** The host and port that the client asked for. */
  readonly host: string | undefined;
  /** None once the socket has ended. */
  receiver: Receiver | undefined;
  readonly roundTrip = new RoundTrip();
  writtenAt = 0;
  /** It is sending input to a room, and so will have more to read at every tick. */
  steady = false;
  readonly #all: Set<GuardedSocket>;
  readonly #socket: WebSocket;
  readonly #tcp: Socket;
  readonly #shortcut: Shortcut;
  readonly #bucket: TokenBucket;
  #deadline: NodeJS.Timeout | undefined;
  /** Calls of `checkPulse` since the client's last frame. */
  #silences = 0;

  constructor(
    socket: WebSocket,
    { socket: tcp, headers }: IncomingMessage,
    rules: SocketRules,
    { guards: all, polled }: { guards: Set<GuardedSocket>; polled: Set<Shortcut> },
  ) {
    const { limits } = rules;
    this.rules = rules;
    this.host = headers.host;
    this.#all = all.add(this);
    this.#socket = socket;
    this.#tcp = tcp;
    // The burst is far above the rate, since frames held up by a stall all come at once.
    this.#bucket = new TokenBucket(limits.framesPerSecond, limits.frameBurst);
    this.#shortcut = new Shortcut(socket, tcp, this, polled);
    this.closeIn(limits.joinMs, CloseCode.late);
    guards.set(socket, this);
    for (const [event, heard] of GuardedSocket.#LISTENERS) socket.on(event, heard);
    this.#ping();
  }

  get open(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  take(frame: Buffer, length: number): boolean {
    if (!this.#admit()) return false;
    try {
      this.receiver?.receive(frame, length);
    } catch (err) {
      // Otherwise one throw would end every room in the process.
      this.rules.log.error({ err }, 'a handler threw');
      this.end(INTERNAL_ERROR);
    }
    return true;
  }

  /** Sends the first `length` bytes: messages that already have their WebSocket headers. */
  write(bytes: Buffer, length: number): void {
    if (!this.open) return;
    // Patches are deltas and cannot be skipped, so a client that stops reading has to go.
    if (this.#tcp.writableLength > this.rules.limits.backlogBytes) this.close(CloseCode.backlog);
    else this.#shortcut.write(bytes, 0, length);
    this.writtenAt = performance.now();
  }

  /** Pings a client that has sent nothing since the last call, and ends one that stays silent. */
  checkPulse(): void {
    const silences = this.#silences++;
    if (silences > MISSED_PINGS) this.#socket.terminate();
    else if (silences > 0 || this.roundTrip.wanted) this.#ping();
  }

  /** Call when the ticks may stop, as they do once the last link has closed. */
  listen(): void {
    this.steady = false;
    this.#shortcut.listen();
  }

  closeIn(ms: number, code: CloseCode): void {
    this.keepOpen();
    this.#deadline = setTimeout(() => this.close(code), ms);
  }

  keepOpen(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
  }

  /** Ends the socket, and has that counted. */
  close(code: CloseCode): void {
    if (this.open) this.rules.closed(code);
    this.end(code);
  }

  end(code?: number): void {
    this.listen();
    if (this.open) this.#socket.close(code);
    this.#ended();
  }

  /** The last frame counts for this much less. */
  refund(share: number): void {
    this.#bucket.giveBack(share);
  }

  /** Counts a frame against the client's allowance. */
  #admit(): boolean {
    if (!this.open) return false;
    this.#silences = 0;
    if (this.#bucket.take()) return true;
    this.close(CloseCode.flood);
    // A flooder's backlog is not worth reading. The close timeout ends the socket.
    this.#socket.pause();
    return false;
  }

  #ping(): void {
    this.listen();
    this.roundTrip.pinged(performance.now());
    if (this.open) this.#socket.ping();
  }

  #ended(): void {
    const { receiver } = this;
    this.receiver = undefined;
    receiver?.ended();
    this.keepOpen();
    this.listen();
  }
}
