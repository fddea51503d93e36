// The types of a room's state, as its node describes them when a client joins.
import { Decoder, decode, type Iterator, Reflection } from '@colyseus/schema';

type Reader = (bytes: Buffer, it: Iterator) => unknown;

export interface Field {
  name: string;
  /** A plain value, or else a map of plain values or of structures. */
  isMap: boolean;
  read: Reader | undefined;
  layout: Layout | undefined;
}

export interface Layout {
  fields: Field[];
  /** By field: the bytes to skip, or 0 if it has to be read. */
  skipMost: Uint8Array;
  skipNone: Uint8Array;
}

/** All that a bot reads of heroes other than its own. */
const OF_OTHERS = ['visit', 'phase'];
const MAX_FIELDS = 64;

function sizeOf(type: string): number {
  return type === 'boolean' ? 1 : Number(/\d+$/.exec(type)?.[0] ?? 0) / 8;
}

export function readLayout(description: Uint8Array): Layout {
  const reflection = new Reflection();
  new Decoder(reflection).decode(description);
  const layoutOf = (id: number): Layout | undefined => {
    const described = reflection.types.find((type) => type.id === id)?.fields.toArray();
    if (!described) return undefined;
    const skipMost = Uint8Array.from({ length: MAX_FIELDS }, (_, index) => {
      const field = described[index];
      return field && !OF_OTHERS.includes(field.name) ? sizeOf(field.type) : 0;
    });
    const fields = described.map(({ name, type, childPrimitive, referencedType }): Field => {
      const isMap = type === 'map';
      const read = (decode as unknown as Record<string, Reader>)[isMap ? childPrimitive : type];
      const layout = isMap ? layoutOf(referencedType) : undefined;
      if (!read && !layout) throw new Error(`the bots cannot read ${name}, of the type ${type}`);
      return { name, isMap, read, layout };
    });
    const skipNone = new Uint8Array(MAX_FIELDS);
    return { fields, skipMost, skipNone };
  };
  const root = layoutOf(reflection.rootType || 0);
  if (!root) throw new Error('the node did not describe its state');
  return root;
}
