import { RoomState } from '#shared/state';
import { copyOf, sceneOf } from '../ports/records.ts';
import type { Room } from '../room/room.ts';
import { EntityImages } from './entity-images.ts';
import { HeroImages } from './hero-images.ts';
import { Layout } from './wire.ts';

/** `heroes` and `entities` are the ids of those maps' structures. */
type RoomFields = Pick<RoomState, 'scene' | 'copy' | 'variant' | 'data' | 'global'> &
  Record<'heroes' | 'entities', number>;

export const ROOM = new Layout<RoomFields>(RoomState);

/** A room as its last patch has it, and what that patch changed. */
export class Mirror {
  readonly fields: RoomFields;
  /** A bit for each of those. */
  changed = 0;
  readonly heroes: HeroImages;
  readonly entities: EntityImages;
  readonly #room: Room;
  /** The room's own is 0. */
  #structures = 0;

  constructor(room: Room) {
    const { key, game } = (this.#room = room);
    this.fields = {
      scene: sceneOf(key),
      copy: copyOf(key),
      variant: '',
      data: '{}',
      global: '{}',
      heroes: this.newStructure(),
      entities: this.newStructure(),
    };
    this.heroes = new HeroImages(game, () => this.newStructure());
    const kinds = game.definition.entities;
    this.entities = new EntityImages((kind) => kinds?.[kind]?.seenFromAfar ?? false);
  }

  /** A client forgets a structure when its hero or entity goes, so a slot keeps its ids for good. */
  newStructure(): number {
    return ++this.#structures;
  }

  update(): void {
    const { game, players, sim } = this.#room;
    if (!sim) return;
    this.changed = 0;
    this.#set('variant', sim.state.variant);
    this.#set('data', game.roomData.shown(sim.state.data.value));
    if (sim.global) this.#set('global', game.globalData.shown(sim.global.value));
    this.heroes.update(players.shown);
    this.entities.update(sim.entities.shown);
  }

  #set(name: 'variant' | 'data' | 'global', value: string): void {
    if (this.fields[name] === value) return;
    this.fields[name] = value;
    this.changed |= ROOM.bit[name];
  }
}
