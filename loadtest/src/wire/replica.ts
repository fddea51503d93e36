// A room's state from its patches. Most of a patch is other heroes moving, which is skipped unread.
import { decode, type Iterator, OPERATION } from '@colyseus/schema';
import type { RoomState } from '#shared/state';
import type { Field, Layout } from './layout.ts';

const SWITCH = 0xff;
const INDEX = 0x3f;

type Values = Record<string, unknown>;

interface Structure {
  layout: Layout;
  skip: Uint8Array;
  values: Values;
  /** The references of its maps. */
  maps: number[];
}

interface Collection {
  field: Field;
  entries: Map<string, unknown>;
  slots: Map<number, { key: string; ref: number | undefined }>;
}

export class Replica {
  readonly #playerId: string;
  readonly #structures = new Map<number, Structure>();
  readonly #collections = new Map<number, Collection>();
  readonly #root: Structure;
  /** Forgotten at the end of the patch, which may still speak of them. */
  readonly #removed = new Set<number>();

  constructor(layout: Layout, playerId: string) {
    this.#playerId = playerId;
    this.#root = { layout, skip: layout.skipNone, values: {}, maps: [] };
    this.#structures.set(0, this.#root);
  }

  /** Whole, but that of other players' heroes only `visit` and `phase` are kept up. */
  get state(): RoomState {
    return this.#root.values as unknown as RoomState;
  }

  apply(bytes: Buffer, it: Iterator, end: number): void {
    this.#readStructure(this.#root, bytes, it, end);
    while (it.offset < end) {
      it.offset++;
      const ref = decode.number(bytes, it);
      const structure = this.#structures.get(ref);
      if (structure) this.#readStructure(structure, bytes, it, end);
      else this.#readCollection(ref, bytes, it, end);
    }
    if (this.#removed.size === 0) return;
    for (const ref of this.#removed) {
      for (const map of this.#structures.get(ref)?.maps ?? []) this.#collections.delete(map);
      this.#structures.delete(ref);
    }
    this.#removed.clear();
  }

  #readStructure(structure: Structure, bytes: Buffer, it: Iterator, end: number): void {
    const { skip, layout, values } = structure;
    let at = it.offset;
    while (at < end && bytes[at] !== SWITCH) {
      const head = bytes[at++] ?? 0;
      if ((head & ~INDEX) === OPERATION.DELETE) continue;
      const size = skip[head & INDEX];
      if (size) {
        at += size;
        continue;
      }
      const field = layout.fields[head & INDEX];
      if (!field) throw new Error('a patch names a field that the node did not describe');
      it.offset = at;
      values[field.name] = field.isMap
        ? this.#collectionOf(structure, field, decode.number(bytes, it)).entries
        : field.read?.(bytes, it);
      at = it.offset;
    }
    it.offset = at;
  }

  #collectionOf(owner: Structure, field: Field, ref: number): Collection {
    let collection = this.#collections.get(ref);
    if (!collection) {
      this.#collections.set(ref, (collection = { field, entries: new Map(), slots: new Map() }));
      owner.maps.push(ref);
    }
    return collection;
  }

  #readCollection(ref: number, bytes: Buffer, it: Iterator, end: number): void {
    const collection = this.#collections.get(ref);
    if (!collection) throw new Error('a patch speaks of something that was never added');
    const { field, entries, slots } = collection;
    while (it.offset < end && bytes[it.offset] !== SWITCH) {
      const operation = bytes[it.offset++] ?? 0;
      if (operation === OPERATION.CLEAR) {
        for (const index of slots.keys()) this.#remove(collection, index);
        continue;
      }
      const index = decode.number(bytes, it);
      const key = operation & OPERATION.ADD ? decode.string(bytes, it) : slots.get(index)?.key;
      this.#remove(collection, index);
      if (operation === OPERATION.DELETE) continue;
      const child = field.layout && decode.number(bytes, it);
      const value = child === undefined ? field.read?.(bytes, it) : this.#add(child, field, key);
      if (key === undefined) continue;
      slots.set(index, { key, ref: child });
      entries.set(key, value);
    }
  }

  #add(ref: number, { name, layout }: Field, key: string | undefined): Values | undefined {
    this.#removed.delete(ref);
    if (layout && !this.#structures.has(ref)) {
      const skip = name === 'heroes' && key !== this.#playerId ? layout.skipMost : layout.skipNone;
      this.#structures.set(ref, { layout, skip, values: {}, maps: [] });
    }
    return this.#structures.get(ref)?.values;
  }

  #remove({ entries, slots }: Collection, index: number): void {
    const slot = slots.get(index);
    if (!slot) return;
    slots.delete(index);
    entries.delete(slot.key);
    if (slot.ref !== undefined) this.#removed.add(slot.ref);
  }
}
