// Copies a room into its synchronized state. The schema sends only what this changes.
import type { MapSchema } from '@colyseus/schema';
import { copyFields } from '#shared/hero/fields';
import { EntityState, HeroState, type RoomState } from '#shared/state';
import type { Stay } from '../crossing/room/resident.ts';
import type { EntityBody, Room } from '../crossing/room/room.ts';

export function mirror(room: Room, state: RoomState): void {
  const { playerData, roomData } = room.game;
  state.variant = room.variant;
  state.data = roomData.shown(room.data.value);
  mirrorMap(room.heroes, state.heroes, HeroState, (stay: Stay, to) => {
    const { name, data } = stay.resident.record;
    copyFields(stay.hero, to);
    to.name = name;
    to.cue = stay.cue;
    to.data = playerData.shown(data.value);
    if (room.game.rules.ownStep) mirrorExtra(stay.hero.extra, to.extra);
  });
  mirrorMap(room.entities, state.entities, EntityState, (entity: EntityBody, to) => {
    to.kind = entity.kind;
    to.x = entity.x;
    to.y = entity.y;
    to.width = entity.width;
    to.height = entity.height;
    to.facing = entity.facing;
    to.data = entity.shown;
    to.solid = entity.solid;
  });
}

function mirrorMap<From, To>(
  from: ReadonlyMap<string, From>,
  to: MapSchema<To>,
  State: new () => To,
  copy: (from: From, to: To) => void,
): void {
  for (const [id, item] of from) {
    const known = to.get(id);
    const state = known ?? new State();
    copy(item, state);
    if (!known) to.set(id, state);
  }
  if (to.size === from.size) return;
  for (const id of Array.from(to.keys())) if (!from.has(id)) to.delete(id);
}

function mirrorExtra(from: Record<string, number>, to: MapSchema<number>): void {
  for (const [key, value] of Object.entries(from)) if (to.get(key) !== value) to.set(key, value);
  for (const key of Array.from(to.keys())) if (!(key in from)) to.delete(key);
}
