// Which copy of a scene a player goes to.
import type { Limits } from '#shared/limits';
import { isKeyed } from '#shared/world/keys';
import type { World } from '#shared/world/world';
import { keyedRoom } from '../game/keys.ts';
import { type Answer, type Call, type Refusal, refuse, type Traveller } from '../ports/calls.ts';
import {
  keyOf,
  ownerOf,
  privateKey,
  type RoomKey,
  roomKey,
  sceneOf,
  standInFor,
} from '../ports/records.ts';
import { factsOf } from '../ports/roster.ts';
import type { Room } from '../room/room.ts';
import type { LoadedPlayer } from '../sim/player.ts';
import type { Host } from './host.ts';

export interface Choice {
  prefer: (RoomKey | undefined)[];
  /** No other copy will do. */
  only?: boolean;
}

type Member = { id: string; party?: { id: string } };

/** What a target is told of a player before it decides. */
export function travellerOf({ record, visit, party }: LoadedPlayer): Traveller {
  const { id, name, session, format, data } = record;
  return { id, name, session, format, data, online: visit !== undefined, party: factsOf(party) };
}

/** The one copy of a private scene that a player may enter. Nothing if the scene is shared. */
export function ownCopy(world: World, scene: string, { id, party }: Member): RoomKey | undefined {
  const copies = world.scenes.get(scene)?.copies ?? 'shared';
  if (copies === 'shared') return undefined;
  if (copies === 'key') return keyedRoom(world, scene, id);
  return copies === 'party' && party
    ? privateKey(scene, { kind: 'party', id: party.id })
    : privateKey(scene, { kind: 'player', id });
}

/** Whether the room is the copy of a party that the player is not in, or of a player who is not in its party. */
export function isOtherPartys(
  key: RoomKey,
  { id, party }: Pick<LoadedPlayer, 'id' | 'party'>,
): boolean {
  const owner = ownerOf(key);
  if (owner?.kind === 'party') return owner.id !== party?.id;
  const isGuest = owner?.kind === 'player' && owner.id !== id;
  return isGuest && !party?.members.some((member) => member.id === owner.id);
}

/**
 * One who forms or joins a party plays on in its own copy of a party's scene. The others then come
 * there, unless one of them is in the party's copy.
 */
function copyInUse(
  { game, limits }: Pick<Room, 'game' | 'limits'>,
  group: LoadedPlayer[],
  scene: string,
) {
  const [first] = group;
  if (!first?.party || game.world.scenes.get(scene)?.copies !== 'party') return undefined;
  const copies = first.party.members
    .filter(
      ({ id, awayMs }) => awayMs < limits.partyOnlineMs && !group.some((one) => one.id === id),
    )
    .map(({ room }) => room)
    .filter((key) => sceneOf(key) === scene && !isOtherPartys(key, first));
  const kinds = copies.map((key) => ownerOf(key)?.kind);
  return kinds.includes('party') ? undefined : copies[kinds.indexOf('player')];
}

/**
 * Of a shared scene: the party's copy, then the one last left, then the linked one. Nothing if the
 * scene is private, and the players have no copy of it in common. Across a `seam`, what is seen
 * already, by this player or by the others here, comes before the one last left.
 */
export function choiceOfCopy(
  { game, limits, links, here }: Room,
  group: LoadedPlayer[],
  scene: string,
  seam = false,
): Choice | undefined {
  if (here.key !== undefined && isKeyed(game.world, scene)) {
    return { prefer: [keyedRoom(game.world, scene, here.key)], only: true };
  }
  const [own, ...others] = group.map((player) => ownCopy(game.world, scene, player));
  if (others.some((key) => key !== own)) return undefined;
  if (own) return { prefer: [copyInUse({ game, limits }, group, scene) ?? own], only: true };
  const linked = group.map(({ id }) => links.get(id)?.spares.get(scene)?.room);
  const prefer = [
    ...group.flatMap((player) => partyCopies(limits, player, scene)),
    ...(seam ? [...linked, links.beside.get(scene)] : []),
    ...group.map(({ record }) => record.left.find((key) => isSharedCopy(key, scene))),
    ...linked,
  ];
  return { prefer };
}

/** Where the other members who are online are. */
export function partyCopies(limits: Limits, { id, party }: LoadedPlayer, scene: string): RoomKey[] {
  return (party?.members ?? [])
    .filter((member) => member.id !== id && member.awayMs < limits.partyOnlineMs)
    .map((member) => member.room)
    .filter((key) => isSharedCopy(key, scene));
}

/** A scene may have been private when the key was saved. */
function isSharedCopy(key: RoomKey, scene: string): boolean {
  return sceneOf(key) === scene && !ownerOf(key);
}

type Found<T extends 'link' | 'hold'> =
  { room: RoomKey; answer: Answer<T> } | { room?: undefined; answer: Refusal };

/**
 * Makes the call on copies of a scene until one has a place: the preferred ones in order, then
 * one on this node, the lowest with space, and a new one.
 * A link for one of a crowd goes straight to the copy that is dealt to it.
 * Each room answers for itself, so none is ever over capacity.
 */
export async function askCopies<T extends 'link' | 'hold'>(
  host: Host,
  scene: string,
  call: Call<T>,
  { prefer, only, skip }: Choice & { skip?: RoomKey },
): Promise<Found<T>> {
  const { clock, limits, router, placement } = host;
  const deadline = clock.now() + limits.callMs;
  const tried = new Set([skip]);
  let passedFor: Refusal['reason'] = 'full';
  /** Nothing if another copy is worth asking. */
  const ask = async (room: RoomKey | undefined): Promise<Found<T> | undefined> => {
    if (room === undefined || tried.has(room)) return undefined;
    tried.add(room);
    if (clock.now() >= deadline) return { answer: refuse('unavailable') };
    const answer = await router.call<T>(room, call, deadline - clock.now());
    if (answer.ok) return { room, answer };
    if (answer.reason === 'unreadable-room') {
      // No other room can stand in for the one of a key.
      if (keyOf(room) !== undefined) return { room, answer: refuse('missing') };
      return ownerOf(room) && ask(standInFor(room));
    }
    const passes =
      answer.reason === 'full' || (answer.reason === 'node-full' && placement.hasPlaces);
    if (!passes) return { room, answer };
    passedFor = answer.reason;
    return undefined;
  };
  const dealt = 'dealt' in call && call.dealt;
  const usual = only || dealt ? prefer : [...prefer, ...host.copiesHere(scene), roomKey(scene, 0)];
  for (const room of usual) {
    const found = await ask(room);
    if (found) return found;
  }
  if (only) return { answer: refuse(passedFor) };

  const places = 'travellers' in call ? call.travellers.length : Number(dealt);
  for (let after = 0; tried.size <= limits.copyTries; ) {
    // A copy that has no room for a group may still have room for one.
    const overflow = { type: 'overflow', places, after, full: places <= 1 } as const;
    const next = await router.call<'overflow'>(roomKey(scene, 0), overflow, deadline - clock.now());
    if (!next.ok) return { answer: next };
    after = next.copy;
    const found = await ask(roomKey(scene, after));
    if (found) return found;
  }
  return { answer: refuse(passedFor) };
}
