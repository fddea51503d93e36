// Reads the MessagePack of Waygate's own messages, which hold only JSON.
import { decode, type Iterator } from '@colyseus/schema';

const CONSTANTS: Readonly<Record<number, unknown>> = { 0xc0: null, 0xc2: false, 0xc3: true };
/** Colyseus packs `undefined` as an extension of three bytes. */
const UNDEFINED = 0xd4;

export function unpack(bytes: Buffer, it: Iterator): unknown {
  const head = bytes.readUInt8(it.offset);
  if (head >= 0x80 && head < 0x90) return readMap(bytes, it, readCount(bytes, it, 0));
  if (head >= 0x90 && head < 0xa0) return readList(bytes, it, readCount(bytes, it, 0));
  if (head >= 0xa0 && head < 0xc0) return readText(bytes, it, readCount(bytes, it, 0, 0x1f));
  if (head >= 0xd9 && head <= 0xdb)
    return readText(bytes, it, readCount(bytes, it, 2 ** (head - 0xd9)));
  if (head === 0xdc || head === 0xdd)
    return readList(bytes, it, readCount(bytes, it, 2 * (head - 0xdb)));
  if (head === 0xde || head === 0xdf)
    return readMap(bytes, it, readCount(bytes, it, 2 * (head - 0xdd)));
  if (head < 0x80 || head >= 0xe0) return decode.number(bytes, it);
  if (head in CONSTANTS || head === UNDEFINED) {
    it.offset += head === UNDEFINED ? 3 : 1;
    return CONSTANTS[head];
  }
  return readNumber(bytes, it, head);
}

/** It is in the `size` bytes after the head, or else in the head itself. */
function readCount(bytes: Buffer, it: Iterator, size: number, mask = 0x0f): number {
  const at = it.offset;
  it.offset += 1 + size;
  return size ? bytes.readUIntBE(at + 1, size) : bytes.readUInt8(at) & mask;
}

function readNumber(bytes: Buffer, it: Iterator, head: number): number {
  const at = it.offset + 1;
  const size = head === 0xcb ? 8 : 2 ** (head & 3);
  it.offset = at + size;
  if (head === 0xcb) return bytes.readDoubleBE(at);
  if (head >= 0xcc && head <= 0xce) return bytes.readUIntBE(at, size);
  if (head >= 0xd0 && head <= 0xd2) return bytes.readIntBE(at, size);
  throw new Error(`a message holds a value of the unknown kind ${head}`);
}

function readText(bytes: Buffer, it: Iterator, length: number): string {
  return bytes.toString('utf8', it.offset, (it.offset += length));
}

function readList(bytes: Buffer, it: Iterator, length: number): unknown[] {
  return Array.from({ length }, () => unpack(bytes, it));
}

function readMap(bytes: Buffer, it: Iterator, length: number): object {
  const pair = () => [unpack(bytes, it) as string, unpack(bytes, it)] as const;
  return Object.fromEntries(Array.from({ length }, pair));
}
