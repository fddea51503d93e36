import type { Gate } from '#shared/world/gate';
import { drawnScene } from '#shared/world/keys';
import type { World } from '#shared/world/world';
import { keyedRoom } from '../game/keys.ts';
import {
  hasOwnCopy,
  ownerOf,
  privateKey,
  type RoomKey,
  roomKey,
  sceneOf,
} from '../ports/records.ts';

/**
 * The room that a gate leads to for an entity. Of a shared scene it is the copy that this room's
 * players see or have gone to. A private copy is reached only from another of the same owner,
 * and a room by key only from another by key, through a gate that asks no rule about a player.
 */
export function roomBehind(
  world: World,
  from: RoomKey,
  { to, keyBy }: Gate,
  ...known: ReadonlyMap<string, RoomKey>[]
): RoomKey | undefined {
  const scene = to && drawnScene(world, to.scene);
  if (!scene || scene.kind === 'menu') return undefined;
  const { id, copies = 'shared' } = scene;
  const owner = ownerOf(from);
  if (copies === 'key') {
    const stays = hasOwnCopy(owner, copies) && keyBy === undefined;
    return stays ? keyedRoom(world, to.scene, to.key ?? owner.id) : undefined;
  }
  if (sceneOf(from) === id) return from;
  if (copies === 'shared')
    return known.map((rooms) => rooms.get(id)).find(Boolean) ?? roomKey(id, 0);
  return hasOwnCopy(owner, copies) ? privateKey(id, owner) : undefined;
}
