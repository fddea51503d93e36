// A WebSocket client with only what a bot needs. It reads in place, with no stream and no copy.
import { randomBytes } from 'node:crypto';
import { connect, type Socket as TcpSocket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { SESSION_LIMITS } from '#client/session/limits';
import type { Address } from './network.ts';

export interface SocketListener {
  /** The bytes are overwritten after the call. A throw closes the socket. */
  message(bytes: Buffer, start: number, end: number): void;
  /** `cause` is the server's close code, or what else ended the socket. */
  closed(cause: number | Error): void;
}

const Opcode = { binary: 2, close: 8, ping: 9, pong: 10 };
const FINAL = 0x80;
const MASKED = 0x80;
const NO_STATUS = 1005;

// One mask and one key for all, so that a frame is made once. They guard against scripts in pages.
const MASK = randomBytes(4);
const KEY = randomBytes(16).toString('base64');
const READ_BUFFER = Buffer.allocUnsafe(64 * 1024);

/** Of at most 125 bytes. */
export function frameOf(payload: Iterable<number>, opcode = Opcode.binary): Buffer {
  const masked = Array.from(payload, (byte, i) => byte ^ MASK.readUInt8(i % 4));
  return Buffer.from([FINAL | opcode, MASKED | masked.length, ...MASK, ...masked]);
}

export class Socket {
  readonly #tcp: TcpSocket;
  #listener: SocketListener | undefined;
  #upgraded = false;
  /** The start of a frame whose end has not come. */
  #partial: Buffer | undefined;

  constructor(address: Address, path: string, listener: SocketListener) {
    const { host, port, servername, authority, prefix } = address;
    const onread = { buffer: READ_BUFFER, callback: (length: number) => this.#read(length) };
    const options = { host, port, servername, onread };
    this.#listener = listener;
    this.#tcp = (address.secure ? connectSecurely(options) : connect(options)).setNoDelay();
    this.#tcp.on('error', (error) => this.#end(error));
    this.#tcp.on('close', () => this.#listener && this.#end(new Error('a socket was cut')));
    this.#tcp.write(
      `GET ${prefix}${path} HTTP/1.1\r\nHost: ${authority}\r\nConnection: Upgrade\r\n` +
        `Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${KEY}\r\n\r\n`,
    );
  }

  /** Takes whole frames, from `frameOf`. */
  write(frames: Buffer): void {
    if (this.#listener) this.#tcp.write(frames);
  }

  /** Ends it with no farewell, and tells the listener nothing. */
  destroy(): void {
    this.#listener = undefined;
    this.#tcp.destroy();
  }

  #end(cause: number | Error): void {
    const listener = this.#listener;
    this.#listener = undefined;
    // After a close frame the server hangs up first, which leaves our port free at once.
    if (typeof cause === 'number') {
      this.#tcp.setTimeout(SESSION_LIMITS.silenceMs, () => this.#tcp.destroy());
    } else {
      this.#tcp.destroy();
    }
    listener?.closed(cause);
  }

  #read(length: number): boolean {
    const partial = this.#partial;
    const bytes = partial ? Buffer.concat([partial, READ_BUFFER.subarray(0, length)]) : READ_BUFFER;
    const end = partial ? bytes.length : length;
    let at = 0;
    try {
      while (at < end && this.#listener) {
        const next = this.#upgraded ? this.#frame(bytes, at, end) : this.#upgrade(bytes, end);
        if (next === undefined) break;
        at = next;
      }
    } catch (error) {
      this.#end(error as Error);
    }
    this.#partial = at < end ? Buffer.from(bytes.subarray(at, end)) : undefined;
    return true;
  }

  #upgrade(bytes: Buffer, end: number): number | undefined {
    const blank = bytes.subarray(0, end).indexOf('\r\n\r\n');
    if (blank < 0) return undefined;
    const status = bytes.toString('latin1', 9, 12);
    if (status !== '101') throw new Error(`a socket was refused with ${status}`);
    this.#upgraded = true;
    return blank + 4;
  }

  /** Returns where the frame ends, if it is whole. */
  #frame(bytes: Buffer, at: number, end: number): number | undefined {
    const short = bytes[at + 1] ?? 0;
    const start = at + (short < 126 ? 2 : short === 126 ? 4 : 10);
    if (start > end) return undefined;
    const long =
      short === 126 ? bytes.readUInt16BE(at + 2) : short > 126 && bytes.readUInt32BE(at + 6);
    const stop = start + (long || short);
    if (stop > end) return undefined;
    const opcode = (bytes[at] ?? 0) - FINAL;
    if (opcode === Opcode.binary) {
      this.#listener?.message(bytes, start, stop);
    } else if (opcode === Opcode.ping) {
      this.write(frameOf(bytes.subarray(start, stop), Opcode.pong));
    } else if (opcode === Opcode.close) {
      this.write(frameOf([], Opcode.close));
      this.#end(stop > start ? bytes.readUInt16BE(start) : NO_STATUS);
    } else {
      throw new Error(`a frame of the unknown kind ${bytes[at]}`);
    }
    return stop;
  }
}
