// Inputs and patches are nearly all of a node's frames, and the layers of `ws` and of Node's streams
// cost more than the system calls under them. These go around the layers. Each looks at a private
// field, and takes the ordinary way whenever that is not as expected.
import { writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';

// RFC 6455, section 5.2.
const WHOLE_BINARY = 0x82;
const MASKED = 0x80;
const MASK_BYTES = 4;
const SHORT = 125;
const LENGTH_IN_16_BITS = 126;
const LENGTH_IN_64_BITS = 127;

export const LONGEST_HEADER = 10;

const payload = new Uint8Array(SHORT);

/**
 * Offers `take` each short binary message before `ws` sees it. What it declines goes to `ws`, as does
 * all that is long, split or of another kind. The payload is valid during the call only.
 */
export function readShortMessages(
  socket: WebSocket,
  tcp: Socket,
  take: (payload: Uint8Array, length: number) => boolean,
): void {
  const push = tcp.push.bind(tcp);
  let ourTurn = false;
  tcp.push = (chunk: Buffer | null) => {
    ourTurn ||= isBetweenMessages(socket, tcp);
    if (!chunk || !ourTurn) return push(chunk);
    for (let at = 0; at < chunk.length; ) {
      const length = unmask(chunk, at);
      if (length === undefined || !take(payload, length)) {
        ourTurn = false;
        return push(at === 0 ? chunk : chunk.subarray(at));
      }
      at += 2 + MASK_BYTES + length;
    }
    return true;
  };
}

/** Whether `ws` has dealt with every byte so far, so that the next one starts a message. */
function isBetweenMessages(socket: WebSocket, tcp: Socket): boolean {
  const { _receiver: parser } = socket as unknown as { _receiver?: Record<string, unknown> };
  const idle = parser?._state === 0 && parser._bufferedBytes === 0 && parser._fragmented === 0;
  return idle && tcp.readableFlowing === true && tcp.readableLength === 0;
}

/** The payload's length, if a whole short binary message starts here. */
function unmask(chunk: Buffer, at: number): number | undefined {
  const length = (chunk[at + 1] ?? 0) - MASKED;
  const mask = at + 2;
  const start = mask + MASK_BYTES;
  if (chunk[at] !== WHOLE_BINARY || length < 0 || length > SHORT || start + length > chunk.length) {
    return undefined;
  }
  for (let i = 0; i < length; i++) {
    payload[i] = (chunk[start + i] ?? 0) ^ (chunk[mask + (i % MASK_BYTES)] ?? 0);
  }
  return length;
}

/** Writes the header of a server's binary message, and returns where its payload goes. */
export function writeHeader(bytes: Buffer, at: number, length: number): number {
  bytes[at] = WHOLE_BINARY;
  if (length <= SHORT) return bytes.writeUInt8(length, at + 1);
  if (length <= 0xffff)
    return bytes.writeUInt16BE(length, bytes.writeUInt8(LENGTH_IN_16_BITS, at + 1));
  return bytes.writeBigUInt64BE(BigInt(length), bytes.writeUInt8(LENGTH_IN_64_BITS, at + 1));
}

/** Sends whole messages, in one system call if the socket has room. `bytes` may change afterwards. */
export function writeMessages(tcp: Socket, bytes: Buffer, from: number, to: number): void {
  // Windows has no descriptor for a socket.
  const fd = (tcp as unknown as { _handle?: { fd?: number } })._handle?.fd ?? -1;
  let sent = from;
  if (fd >= 0 && tcp.writableLength === 0) {
    try {
      sent += writeSync(fd, bytes, from, to - from);
    } catch {
      // It is full or broken. The stream waits out the one, and reports the other.
    }
  }
  if (sent < to) tcp.write(Buffer.from(bytes.subarray(sent, to)));
}
