// Turns a saved place into a hero, also when the world has been edited since.
import { type Approach, heroAtGate, heroAtPoint } from '#shared/hero/entry';
import { type Hero, waitingHero } from '#shared/hero/hero';
import { bodyOf } from '#shared/movement/body';
import { heroSize, type Space } from '#shared/movement/space';
import { isOnMap } from '#shared/movement/terrain';
import type { Cue } from '#shared/protocol';
import type { Rules } from '#shared/rules';
import { merge } from '#shared/shapes';
import { boxAt, footOf, type Point } from '#shared/world/geometry';
import { Cell } from '#shared/world/grid';
import { drawnScene, isKeyed } from '#shared/world/keys';
import { findGate, findMarker, type Scene } from '#shared/world/scene';
import type { World } from '#shared/world/world';
import type { Game } from '../game/prepare.ts';
import type { Log } from '../ports/ports.ts';
import type { Ending, Place, PlayerRecord, Whereabouts } from '../ports/records.ts';

/** A waiting hero for the record's place. None if it fits nowhere in the scene. */
export function placeHero(space: Space, record: PlayerRecord, log: Log): Hero | undefined {
  const { scene, rules } = space;
  const { place, visit, facing } = record;
  const { cue, delay, body, direction } = endingOf(record);
  if (
    cue.seam &&
    body &&
    isOnMap(scene, { x: body.x, y: body.y - 1 }) &&
    !space.touches(body, Cell.solid)
  ) {
    const gate = 'gate' in place ? place.gate : '';
    return Object.assign(waitingHero(body, facing, visit), bodyOf(body), { gate });
  }
  const approach: Approach = { visit, facing, direction, delay, body: cue.seam ? undefined : body };
  const atPoint = (at: Point) => heroAtPoint(scene, rules, at, approach, standingTime(rules, cue));
  if ('x' in place) return atPoint(place);

  const marker = 'marker' in place ? findMarker(scene, place.marker) : undefined;
  if (marker) return atPoint(footOf(marker.area));
  const gate = 'gate' in place ? findGate(scene, place.gate) : undefined;
  if (gate) return heroAtGate(scene, rules, gate, merge(approach, place));

  const [other] = scene.gates;
  const fallback = other ? `gate ${other.id}` : 'the centre';
  log.warn({ player: record.id, place, fallback }, 'the entry is gone');
  if (other) return heroAtGate(scene, rules, other, approach);
  return atPoint({ x: scene.width / 2, y: scene.height / 2 });
}

/** With no crossing to finish, a hero just resumes. */
export function endingOf({ pending }: PlayerRecord): Ending {
  return pending ?? { cue: { cause: 'resume' } };
}

/** The gate's marker, else where the entry ends. Without either, hazards use the last safe spot. */
export function respawnAfter(
  scene: Scene,
  hero: Hero,
  end: Point | undefined,
): Pick<PlayerRecord, 'respawn'> | undefined {
  const respawn = findGate(scene, hero.gate)?.respawn;
  if (respawn === false) return undefined;
  const marker = respawn === undefined ? undefined : findMarker(scene, respawn);
  const place = marker ? footOf(marker.area) : end;
  return { respawn: place ? { scene: scene.id, place } : null };
}

/** Where it was, unless that lies behind a door: one that is open in its own copy may be shut there. */
export function placeInAnotherCopy(game: Game, id: string, record: PlayerRecord): Whereabouts {
  const { place, respawn } = record;
  const scene = game.world.scenes.get(id);
  if (!scene || isOutsideDoors(game, scene, place)) return { scene: id, place };
  if (respawn?.scene === id && isOutsideDoors(game, scene, respawn.place)) return respawn;
  const checkpoint = checkpointOf(game.world, record);
  return checkpoint.scene === id ? startOf(game.world, record.id) : checkpoint;
}

/** Whether a hero can get to a place from one of the scene's entries, in every copy of the scene. */
export function isOutsideDoors(
  { world, rules, regions }: Game,
  scene: Scene,
  place: Place,
): boolean {
  const size = heroSize(scene, rules);
  const entries = scene.gates.map(({ area }) => area);
  if (world.start.scene === scene.id) entries.push(boxAt(world.start, size));
  if (!('x' in place) || entries.length === 0) return true;
  return entries.some((entry) => regions.alwaysJoins(scene, entry, boxAt(place, size)));
}

/** If the start has its rooms by key, each player has its own. */
export function startOf(world: World, player: string): Whereabouts {
  const { scene, x, y } = world.start;
  return { scene, place: { x, y }, ...(isKeyed(world, scene) && { key: player }) };
}

/** The last checkpoint, or the start if there is none or its scene is gone. */
export function checkpointOf(world: World, record: PlayerRecord): Whereabouts {
  const { checkpoint } = record;
  return checkpoint && drawnScene(world, checkpoint.scene) ? checkpoint : startOf(world, record.id);
}

/** Seconds of waiting where there is no gate: long enough for the client's fade-in. */
function standingTime({ timing }: Rules, { cause }: Cue): number {
  if (cause === 'resume') return 0;
  return cause === 'hazard' ? timing.respawn : timing.wait;
}
