import { EntityState } from '#shared/state';
import type { Picture } from '../sim/entity.ts';
import { Layout } from './wire.ts';

type Field =
  'kind' | 'x' | 'y' | 'width' | 'height' | 'facing' | 'data' | 'solid' | 'visit' | 'carrier';

export const ENTITY = new Layout<Pick<EntityState, Field>>(EntityState);
const { bit } = ENTITY;

/** An entity as the last patch has it. */
export interface EntityImage extends Pick<EntityState, Field> {
  readonly id: string;
  /** No other has it while this one is there, nor in the patch that takes this one away. */
  readonly slot: number;
  /** Every client gets it, however far off. */
  readonly everywhere: boolean;
  /** A bit for each field that the last update changed. */
  changed: number;
}

/** A room's entities in their synchronized form. Clients may get different ones. */
export class EntityImages {
  readonly slots: (EntityImage | undefined)[] = [];
  readonly #images = new Map<string, EntityImage>();
  readonly #free: number[] = [];
  readonly #isEverywhere: (kind: string) => boolean;

  constructor(isEverywhere: (kind: string) => boolean) {
    this.#isEverywhere = isEverywhere;
  }

  get size(): number {
    return this.#images.size;
  }

  update(live: ReadonlyMap<string, Picture>): void {
    for (const entity of live.values())
      copy(entity, this.#images.get(entity.id) ?? this.#add(entity));
    if (this.#images.size === live.size) return;
    for (const { id, slot } of this.#images.values()) {
      if (live.has(id)) continue;
      this.#images.delete(id);
      this.slots[slot] = undefined;
      this.#free.push(slot);
    }
  }

  #add({
    id,
    kind,
    x,
    y,
    width,
    height,
    facing,
    shown: data,
    solid,
    visit,
    carrier,
  }: Picture): EntityImage {
    const slot = this.#free.pop() ?? this.slots.length;
    const everywhere = this.#isEverywhere(kind);
    const image = {
      id,
      slot,
      everywhere,
      changed: 0,
      kind,
      x,
      y,
      width,
      height,
      facing,
      data,
      solid,
      visit,
      carrier,
    };
    this.#images.set(id, image);
    return (this.slots[slot] = image);
  }
}

/** Spelled out, since it runs for every entity and patch. */
function copy(entity: Picture, image: EntityImage): void {
  const { kind, x, y, width, height, facing, shown, solid, visit, carrier } = entity;
  image.changed =
    (image.kind === kind ? 0 : bit.kind) |
    (image.x === x ? 0 : bit.x) |
    (image.y === y ? 0 : bit.y) |
    (image.width === width ? 0 : bit.width) |
    (image.height === height ? 0 : bit.height) |
    (image.facing === facing ? 0 : bit.facing) |
    (image.data === shown ? 0 : bit.data) |
    (image.solid === solid ? 0 : bit.solid) |
    (image.visit === visit ? 0 : bit.visit) |
    (image.carrier === carrier ? 0 : bit.carrier);
  if (image.changed === 0) return;
  image.kind = kind;
  image.x = x;
  image.y = y;
  image.width = width;
  image.height = height;
  image.facing = facing;
  image.data = shown;
  image.solid = solid;
  image.visit = visit;
  image.carrier = carrier;
}
