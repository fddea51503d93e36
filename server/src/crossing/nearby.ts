// Which other scenes a hero's client should have links to.
import { distanceTo, gapBetween, type Point, type Rect } from '#shared/world/geometry';
import { isKeyed } from '#shared/world/keys';
import type { Neighbour, Scene } from '#shared/world/scene';
import type { SpareFacts } from '../ports/calls.ts';
import type { Link } from '../room/link.ts';
import type { Room } from '../room/room.ts';
import type { Visit } from '../sim/player.ts';

/** What a client has already counts as this much nearer, so a hero on the border does not flap. */
const HYSTERESIS = 0.75;
/** The share of `placeTiles` within which a room that only meets this one at a corner is near. */
const CORNER = 1 / 3;

export interface Wanted {
  use: SpareFacts['use'];
  /** Where the hero is, in that scene's pixels, if it sees the scene. */
  viewpoint?: Point;
}

const AT_GATE: Wanted = { use: 'gate', viewpoint: undefined };

type Given = Pick<Room, 'game' | 'limits'>;

/** By scene. */
export function wantedLinks(room: Given, scene: Scene, visit: Visit, link: Link) {
  const wanted = scene.beside ? inSight(room, scene, visit, link) : new Map<string, Wanted>();
  const most = wanted.size + room.limits.spareLinks;
  for (const { id } of behindGates(room, scene, visit, link)) {
    if (wanted.size < most && !wanted.has(id)) wanted.set(id, AT_GATE);
  }
  return wanted;
}

/** The scenes behind the gates that the hero is near, and getting nearer to. */
export function scenesAhead(room: Given & Pick<Room, 'sim'>, { hero }: Visit): string[] {
  const scene = room.sim?.state.scene;
  const { tickRate } = room.game.rules;
  const next = { x: hero.x + hero.vx / tickRate, y: hero.y + hero.vy / tickRate };
  return (scene?.gates ?? []).flatMap(({ to, area }) => {
    const distance = distanceTo(area, hero);
    const nears = scene && distance <= reachIn(room, scene) && distanceTo(area, next) < distance;
    return to && nears ? [to.scene] : [];
  });
}

/** How far a hero runs in the time for which links are made ahead. */
function reachIn({ game, limits }: Given, { tile }: Scene): number {
  return (game.rules.tuning.runSpeed * tile * limits.linkAheadMs) / 1000;
}

/** The other scenes behind gates that the hero could reach in about a second, nearest first. */
function behindGates(room: Given, scene: Scene, visit: Visit, link: Link) {
  const reach = reachIn(room, scene);
  const near: { id: string; distance: number }[] = [];
  for (const { id, to, area, seam } of scene.gates) {
    if (!to || seam || to.scene === scene.id) continue;
    const distance = distanceTo(area, visit.hero) * (link.spares.has(to.scene) ? HYSTERESIS : 1);
    if (distance > reach || visit.closed.has(id)) continue;
    // A link shows a room, and one by key may not let this player in.
    if (!isKeyed(room.game.world, to.scene)) near.push({ id: to.scene, distance });
  }
  return near.length > 1 ? near.sort((a, b) => a.distance - b.distance) : near;
}

function inSight({ limits }: Given, scene: Scene, visit: Visit, { spares }: Link) {
  const { x, y } = visit.hero;
  const tilesTo = (area: Rect, has: boolean) =>
    (gapBetween(area, { x, y, width: 0, height: 0 }) / scene.tile) * (has ? HYSTERESIS : 1);
  const needsPlace = (neighbour: Neighbour) => {
    const has = spares.get(neighbour.scene)?.use === 'place';
    if (neighbour.seams.length === 0) return tilesTo(neighbour, has) <= limits.placeTiles * CORNER;
    // A seam that is shut for want of a place has to go on asking for one.
    const isLocked = (id: string) =>
      visit.closed.has(id) && !visit.walls.has(neighbour.scene) && !visit.refusals.has(id);
    return scene.gates.some(
      ({ id, area }) =>
        neighbour.seams.includes(id) && !isLocked(id) && tilesTo(area, has) <= limits.placeTiles,
    );
  };
  const nearestFirst = (scene.beside ?? [])
    .map((neighbour) => ({ neighbour, tiles: tilesTo(neighbour, spares.has(neighbour.scene)) }))
    .filter(({ neighbour, tiles }) => neighbour.scene !== scene.id && tiles <= limits.sightTiles)
    .sort((a, b) => a.tiles - b.tiles);
  const wanted = new Map<string, Wanted>();
  for (const { neighbour } of nearestFirst) {
    if (wanted.has(neighbour.scene) || wanted.size === limits.sightLinks) continue;
    const viewpoint = { x: x - neighbour.x, y: y - neighbour.y };
    wanted.set(neighbour.scene, { use: needsPlace(neighbour) ? 'place' : 'sight', viewpoint });
  }
  return wanted;
}
