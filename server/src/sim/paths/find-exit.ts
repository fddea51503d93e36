import type { Gate } from '#shared/world/gate';
import { drawnId } from '#shared/world/keys';
import { findGate, type Scene } from '#shared/world/scene';
import type { Game } from '../../game/prepare.ts';
import { hasOwnCopy, type Owner } from '../../ports/records.ts';
import type { Search } from './searches.ts';

/** Telling a scene's regions apart takes about a step for this many cells. */
const CELLS_A_STEP = 100;

interface Asked {
  game: Pick<Game, 'world' | 'regions'>;
  from: Scene;
  /** Whose room that is, if it is a private one. */
  owner: Owner | undefined;
  /** The gates of `from` that may be taken. */
  exits: Gate[];
  goal: string;
  /** It gives up once it has come to this many. */
  mostGates: number;
}

/** The exit from which the fewest gates lead to a scene. On the way, only walls count. */
export function* findExit(asked: Asked): Search<Gate | undefined> {
  const { game, from, exits, goal, mostGates } = asked;
  const { world, regions } = game;
  const entered = new Set<Gate>();
  const queue = exits.map((exit) => ({ exit, gate: exit, owner: asked.owner }));
  for (const { exit, gate, owner } of queue) {
    if (gate.to && [gate.to.scene, drawnId(gate.to.scene)].includes(goal)) return exit;
    const scene = gate.to && world.scenes.get(gate.to.scene);
    const entry = scene && gate.to && findGate(scene, gate.to.gate);
    if (!scene || !entry || entered.has(entry) || !isThoroughfare(scene, gate, owner)) continue;
    if (entered.add(entry).size > mostGates) break;
    const isJoined = regions.around(scene, entry.area);
    // To come back to where it stands would be to go round for ever.
    if (scene.id !== from.id || !isJoined(exit.area)) {
      const still = (scene.copies ?? 'shared') === 'shared' ? undefined : owner;
      for (const next of scene.gates) {
        if (isJoined(next.area)) queue.push({ exit, gate: next, owner: still });
      }
    }
    yield Math.ceil(scene.grid.cells.length / CELLS_A_STEP);
  }
  return undefined;
}

/** An entity gets into a private room only from another of the same owner. */
function isThoroughfare(scene: Scene, { to, keyBy }: Gate, owner: Owner | undefined): boolean {
  const { kind, sample, copies = 'shared' } = scene;
  if (kind !== 'gameplay' || sample) return false;
  if (copies === 'key' && (keyBy ?? to?.key) !== undefined) return false;
  return copies === 'shared' || hasOwnCopy(owner, copies);
}
