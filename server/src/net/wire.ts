// Colyseus's format for changes to a state. Its own encoder tracks each assignment to each field, which
// costs several times as much as comparing once a patch, and cannot send each client its own part.
import { encode, OPERATION } from '@colyseus/schema';

/** "What follows is for the structure with this id." */
const SWITCH_STRUCTURE = 0xff;
/** The most that one operation takes besides its text, and that a character does. */
const OPERATION_BYTES = 32;
const CHARACTER_BYTES = 3;

type Write = (bytes: Buffer, value: unknown, at: { offset: number }) => void;

/** The fields of a schema class, in the order of the wire. */
export class Layout<Image> {
  /** A map is written as the id of its structure. */
  readonly fields: { name: keyof Image; write: Write }[];
  readonly bit: Record<keyof Image, number>;
  readonly all: number;

  constructor(type: object) {
    const fields = Object.values(Reflect.get(type, Symbol.metadata) as object) as {
      name: keyof Image;
      type: keyof typeof encode | object;
    }[];
    this.fields = fields.map(({ name, type: kind }) => {
      return { name, write: encode[typeof kind === 'string' ? kind : 'number'] as Write };
    });
    const bits = fields.map(({ name }, index) => [name, 1 << index]);
    this.bit = Object.fromEntries(bits) as Record<keyof Image, number>;
    this.all = (1 << fields.length) - 1;
  }
}

export class Wire {
  #bytes = Buffer.alloc(16 * 1024);
  readonly #at = { offset: 0 };

  /** Starts afresh, with these bytes or a gap of this length. */
  begin(start: Buffer | number): void {
    const length = typeof start === 'number' ? start : start.length;
    this.#at.offset = 0;
    this.#reserve(length);
    if (typeof start !== 'number') this.#bytes.set(start);
    this.#at.offset = length;
  }

  /** A copy of all since `begin`. */
  end(): Buffer {
    const copy = Buffer.allocUnsafe(this.#at.offset);
    this.#bytes.copy(copy, 0, 0, copy.length);
    return copy;
  }

  structure(id: number): void {
    this.#operation(SWITCH_STRUCTURE, id);
  }

  /** The fields that have their bit set. */
  fields<Image>({ fields }: Layout<Image>, image: Image, bits: number): void {
    for (let left = bits; left !== 0; left &= left - 1) {
      const index = 31 - Math.clz32(left & -left);
      const { name, write } = fields[index] as Layout<Image>['fields'][number];
      const value = image[name];
      this.#reserve(typeof value === 'string' ? value.length * CHARACTER_BYTES : 0);
      this.#bytes[this.#at.offset++] = OPERATION.ADD | index;
      write(this.#bytes, value, this.#at);
    }
  }

  // Within a map, whose entries are known by their slots

  addStructure(slot: number, key: string, id: number): void {
    this.#add(slot, key);
    encode.number(this.#bytes, id, this.#at);
  }

  /** Without a key, the slot has an entry already. */
  setFloat(slot: number, key: string | undefined, value: number): void {
    if (key === undefined) this.#operation(OPERATION.REPLACE, slot);
    else this.#add(slot, key);
    encode.float64(this.#bytes, value, this.#at);
  }

  remove(slot: number): void {
    this.#operation(OPERATION.DELETE, slot);
  }

  #add(slot: number, key: string): void {
    this.#operation(OPERATION.ADD, slot);
    this.#reserve(key.length * CHARACTER_BYTES);
    encode.string(this.#bytes, key, this.#at);
  }

  #operation(code: number, number: number): void {
    this.#reserve(0);
    this.#bytes[this.#at.offset++] = code;
    encode.number(this.#bytes, number, this.#at);
  }

  #reserve(length: number): void {
    const needed = this.#at.offset + OPERATION_BYTES + length;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * needed);
  }
}
