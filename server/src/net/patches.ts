import { performance } from 'node:perf_hooks';
import { Encoder, Reflection } from '@colyseus/schema';
import { CHANGES_AT, TAKEN_AT } from '#shared/channels';
import { RoomState } from '#shared/state';
import type { Link } from '../room/link.ts';
import type { Room } from '../room/room.ts';
import { ENTITY, type EntityImage } from './entity-images.ts';
import { HERO, type HeroImage, NO_NUMBERS, type Numbers } from './hero-images.ts';
import { Mirror, ROOM } from './mirror.ts';
import { type News, Sights } from './sights.ts';
import { Wire } from './wire.ts';

/** The room's time, a gap for a client's count of inputs taken, and changes to the state. */
export type Patch = Buffer;

/** All rooms encode into this. */
const wire = new Wire();

/** What a client needs in order to decode any room's state. */
export const STATE_TYPES = Reflection.encode(new Encoder(new RoomState()));

/** Encodes a room's state. Each patch is made once for all clients, but for the entities of a crowded room. */
export class Patches {
  readonly #openedAt = performance.now();
  readonly #mirror: Mirror;
  readonly #sights: Sights;
  /** Of each entity's slot. */
  readonly #structures: number[] = [];

  constructor(room: Room) {
    this.#mirror = new Mirror(room);
    this.#sights = new Sights(room, this.#mirror.entities);
  }

  /** The state as of the last patch. */
  whole(link: Link): Patch {
    const { fields, heroes } = this.#mirror;
    wire.begin(CHANGES_AT);
    wire.fields(ROOM, fields, ROOM.all);
    this.#addHeroes([...heroes.all.values()]);
    this.#writeEntities({ gone: [], come: this.#sights.knownTo(link), changed: [] });
    return this.#stamped();
  }

  /** Each client must be given its patch at once. One with no changes still shows that the room is alive. */
  next(): (link: Link) => Patch {
    const mirror = this.#mirror;
    mirror.update();
    const news = this.#sights.update();
    wire.begin(CHANGES_AT);
    wire.fields(ROOM, mirror.fields, mirror.changed);
    this.#writeHeroes();
    if (news) this.#writeEntities(news);
    const common = this.#stamped();
    if (news) return () => common;
    return (link) => {
      wire.begin(common);
      this.#writeEntities(this.#sights.newsFor(link));
      return wire.end();
    };
  }

  #writeHeroes(): void {
    const { all, come, gone } = this.#mirror.heroes;
    if (gone.length > 0) wire.structure(this.#mirror.fields.heroes);
    for (const { slot } of gone) wire.remove(slot);
    this.#addHeroes(come);
    for (const image of all.values()) {
      if (come.includes(image)) continue;
      if (image.changed !== 0) wire.structure(image.structure);
      wire.fields(HERO, image, image.changed);
      writeNumbers(image, image.numbersBefore);
    }
  }

  #addHeroes(images: readonly HeroImage[]): void {
    if (images.length > 0) wire.structure(this.#mirror.fields.heroes);
    for (const { slot, id, structure } of images) wire.addStructure(slot, id, structure);
    for (const image of images) {
      wire.structure(image.structure);
      wire.fields(HERO, image, HERO.all);
      writeNumbers(image, NO_NUMBERS);
    }
  }

  #writeEntities({ gone, come, changed }: News): void {
    if (gone.length + come.length > 0) wire.structure(this.#mirror.fields.entities);
    for (const { slot } of gone) wire.remove(slot);
    for (const image of come) wire.addStructure(image.slot, image.id, this.#structureOf(image));
    for (const image of come) this.#writeEntity(image, ENTITY.all);
    for (const image of changed) this.#writeEntity(image, image.changed);
  }

  #writeEntity(image: EntityImage, bits: number): void {
    wire.structure(this.#structureOf(image));
    wire.fields(ENTITY, image, bits);
  }

  #structureOf({ slot }: EntityImage): number {
    return (this.#structures[slot] ??= this.#mirror.newStructure());
  }

  #stamped(): Patch {
    const patch = wire.end();
    patch.writeUInt32LE((performance.now() - this.#openedAt) >>> 0, 0);
    patch.writeUInt32LE(0, TAKEN_AT);
    return patch;
  }
}

function writeNumbers({ extra, numbers }: HeroImage, before: Numbers): void {
  if (numbers === before) return;
  wire.structure(extra);
  numbers.forEach((entry, slot) => {
    const old = before[slot];
    if (entry === old) return;
    const stays = entry?.[0] === old?.[0];
    if (old && !stays) wire.remove(slot);
    if (entry) wire.setFloat(slot, stays ? undefined : entry[0], entry[1]);
  });
}

/** Copies in a patch for one client, and returns where it ends. */
export function writePatch(bytes: Buffer, at: number, patch: Patch, taken: number): number {
  bytes.set(patch, at);
  bytes.writeUInt32LE(taken >>> 0, at + TAKEN_AT);
  return at + patch.length;
}
