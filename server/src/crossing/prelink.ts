// Step 0 of a crossing: links made early, to the rooms that a hero is near or sees across seams.
import { Phase } from '#shared/hero/hero';
import { CloseCode } from '#shared/protocol';
import { merge } from '#shared/shapes';
import { isKeyed } from '#shared/world/keys';
import type { Arrival, Call } from '../ports/calls.ts';
import { ownerOf, type RoomKey, sceneOf } from '../ports/records.ts';
import type { Link, Spare } from '../room/link.ts';
import type { Room } from '../room/room.ts';
import { exceedsSight, hasDrifted } from '../room/sight.ts';
import type { Visit } from '../sim/player.ts';
import { askCopies, type Choice, choiceOfCopy, isOtherPartys, travellerOf } from './copies.ts';
import type { Host } from './host.ts';
import { scenesAhead, type Wanted, wantedLinks } from './nearby.ts';

/** A spare link is asked for again this often within its time, so one lost call does not end it. */
const RENEWALS = 3;

type CarriedSpares = NonNullable<Arrival['seam']>['spares'];

export function reviewSpares(host: Host, room: Room, visit: Visit): void {
  const { clock, limits, sim } = room;
  const link = room.links.get(visit.player.id);
  if (!link || !sim || visit.player.visit !== visit || visit.player.leaving) return;
  const { spares } = link;
  const wanted = wantedLinks(room, sim.state.scene, visit, link);
  for (const [scene, spare] of spares) {
    // Until control returns, the client's transition may still be drawing the room just left.
    if (wanted.has(scene) || visit.hero.phase !== Phase.playing) continue;
    spares.delete(scene);
    unlink(host, link, spare.room, CloseCode.spare);
  }
  for (const [scene, want] of wanted) {
    const spare = spares.get(scene) ?? { room: undefined, use: want.use, askedAt: 0, dueAt: 0 };
    const atGates = () => [...spares.values()].filter(({ use }) => use === 'gate').length;
    if (!spares.has(scene) && want.use === 'gate' && atGates() >= limits.spareLinks) continue;
    spares.set(scene, spare);
    const changed = spare.dueAt < Infinity && isOutOfDate(room, scene, spare, want);
    if (changed || clock.now() >= spare.dueAt) void request(host, room, visit, link, scene, want);
  }
  if (sim.state.scene.beside) noteNeighbours(host, room, visit, link);
}

/** A large room may send only the entities round the viewpoint, so it has to know that. */
function isOutOfDate({ game, limits }: Room, id: string, spare: Spare, want: Wanted): boolean {
  if (spare.use !== want.use) return true;
  const scene = game.world.scenes.get(id);
  if (!want.viewpoint || !scene || !exceedsSight(scene, limits)) return false;
  return (
    game.definition.entities !== undefined && hasDrifted(spare.viewpoint, want.viewpoint, scene)
  );
}

/** Notes the link just left, which its room has only now been told to keep; and those that stay. */
export function takeSpares(room: Room, link: Link, { from, seam }: Arrival): void {
  const now = room.clock.now();
  link.spares.clear();
  for (const [scene, facts, dueMs] of seam?.spares ?? []) {
    link.spares.set(scene, merge(facts, { askedAt: now, dueAt: now + dueMs }));
  }
  if (!from) return;
  const use = seam ? 'place' : 'gate';
  link.spares.set(sceneOf(from), { room: from, use, askedAt: now, dueAt: renewalDue(room) });
  const { beside } = room.links;
  if (seam && !ownerOf(from) && !beside.has(sceneOf(from))) beside.set(sceneOf(from), from);
}

/** At a seam the client keeps all its links, and its new room looks after them. */
export function passSpares({ clock }: Room, link: Link, target: RoomKey): CarriedSpares {
  const passed: CarriedSpares = [];
  for (const [scene, { askedAt: _, viewpoint: __, dueAt, ...facts }] of link.spares) {
    // An answer that is still on its way will find nobody here.
    const dueMs = dueAt < Infinity ? dueAt - clock.now() : 0;
    if (scene !== sceneOf(target)) passed.push([scene, facts, dueMs]);
  }
  link.spares.clear();
  return passed;
}

/** Forgets all of a link's spares, and closes those that `closes` picks. */
export function dropSpares(
  host: Host,
  link: Link,
  code: CloseCode,
  closes = (_room: RoomKey | undefined) => true,
): void {
  for (const { room } of link.spares.values()) if (closes(room)) unlink(host, link, room, code);
  link.spares.clear();
}

/** A party's private room is not for a former member to see. */
export function dropForeignSpares(host: Host, link: Link, { player }: Visit): void {
  for (const [scene, { room }] of link.spares) {
    if (room === undefined || !isOtherPartys(room, player)) continue;
    link.spares.delete(scene);
    unlink(host, link, room, CloseCode.spare);
  }
}

/** Tells the tick what it must know of the rooms across seams. */
function noteNeighbours({ lease }: Host, { saves }: Room, visit: Visit, { spares }: Link): void {
  const cutOff = saves.failing || !lease.healthy ? 'unavailable' : undefined;
  const collect = (known: Visit['walls'], pick: (spare: Spare) => string | undefined) => {
    const found = new Map<string, string>();
    for (const [scene, spare] of spares) {
      const value = pick(spare);
      if (value) found.set(scene, value);
    }
    const same = found.size === known.size && [...found].every(([id, is]) => known.get(id) === is);
    return same ? known : found;
  };
  visit.walls = collect(visit.walls, ({ wall }) => cutOff ?? wall);
  visit.variants = collect(visit.variants, ({ variant }) => variant);
}

async function request(
  host: Host,
  room: Room,
  visit: Visit,
  link: Link,
  scene: string,
  { use, viewpoint }: Wanted,
): Promise<void> {
  const { clock, limits, game } = room;
  const [{ player }, spare] = [visit, link.spares.get(scene)];
  if (!spare) return;
  const place = use === 'place' ? { node: host.id, traveller: travellerOf(player) } : undefined;
  const { session } = link;
  const viewer = isKeyed(game.world, scene) ? travellerOf(player) : undefined;
  const coming = use === 'gate' && scenesAhead(room, visit).includes(scene);
  const call: Call<'link'> = {
    type: 'link',
    player: player.id,
    session,
    viewpoint,
    place,
    viewer,
    coming,
  };
  Object.assign(spare, { use, viewpoint, askedAt: clock.now(), dueAt: Infinity });
  const choice: Choice = choiceOfCopy(room, [player], scene, use !== 'gate') ?? { prefer: [] };
  let found = await askCopies<'link'>(host, scene, call, choice);
  // A crowd's copies and links should be there before it.
  const crowded = !found.answer.ok && found.answer.reason === 'crowded';
  if (crowded && !choice.only && link.spares.get(scene) === spare) {
    found = await askCopies<'link'>(host, scene, merge(call, { dealt: true }), { prefer: [] });
  }
  const { room: key, answer } = found;
  if (viewpoint) spare.wall = answer.ok ? answer.wall : answer.reason;
  const mayChange = spare.wall !== undefined || (place && game.world.scenes.get(scene)?.variants);
  spare.dueAt = mayChange ? clock.now() + limits.refusalMs : renewalDue(room);
  // A seat that is no longer wanted is never passed on, and expires.
  if (link.spares.get(scene) !== spare) return;
  if (key && answer.ok && !isOtherPartys(key, player)) {
    if (spare.room !== key) unlink(host, link, spare.room, CloseCode.spare);
    if (spare.room !== key && viewpoint && !ownerOf(key)) room.links.beside.set(scene, key);
    Object.assign(spare, { room: key, variant: answer.variant });
    link.offer(answer.link);
  }
  if (viewpoint) noteNeighbours(host, room, player.visit ?? visit, link);
}

function renewalDue({ clock, limits }: Room): number {
  return clock.now() + limits.spareMs / RENEWALS;
}

function unlink(host: Host, { player, session }: Link, key: RoomKey | undefined, code: CloseCode) {
  // Nobody waits for this: a link that is not asked for again expires anyway.
  if (key !== undefined) void host.router.call(key, { type: 'unlink', player, session, code });
}
