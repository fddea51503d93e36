// Adds a saved entity to each room of any game. Heroes carry these off and put them down again, and
// then they walk through a gate by themselves. The audit counts them wherever they are.
import type { Scene } from '#shared/world/scene';
import type { EntityDefinition } from '#server/game/define-game';
import type { LoadedGame } from '#server/load-game';
import { TOKEN } from './purse.ts';

/** In tiles a second. */
const SPEED = 12;
/** In tiles. A touch would not do: it lies in a gate, and a hero who touches that has left. */
const REACH = 3;

const count = (value: unknown) => Number(value ?? 0);

const token: EntityDefinition = {
  saved: true,
  crosses: () => true,
  gait: { flies: true },
  size: { width: 0.5, height: 0.5 },
  onTick({ room, entity }) {
    const { leader, data } = entity;
    if (leader?.playing && leader.hero.visit !== data.takenAt) {
      const gates = room.scene.gates.filter(({ to }) => to);
      // Back the way that it came, if it can: one that strays from the players is never taken again.
      const gate = (gates.find(({ id }) => id === leader.hero.gate) ?? gates[0])?.id;
      entity.follow(null).data = { ...data, gate, carried: count(data.carried) + 1 };
    } else if (typeof data.gate === 'string') {
      const progress = entity.walkTo({ gate: data.gate }, SPEED);
      if (progress === 'no-way') entity.data = { ...data, gate: undefined };
    } else if (!leader) {
      const taker = room.players.find(
        ({ playing, followers, hero }) =>
          playing &&
          followers.length === 0 &&
          Math.hypot(hero.x - entity.x, hero.y - entity.y) <= REACH * room.scene.tile,
      );
      if (taker) entity.follow(taker).data = { ...data, takenAt: taker.hero.visit };
    }
  },
  onArrive({ entity }) {
    entity.data = { ...entity.data, gate: undefined, walked: count(entity.data.walked) + 1 };
  },
};

export function withTokens(game: LoadedGame): LoadedGame {
  const entities = { ...game.definition.entities, [TOKEN]: token };
  const scenes = new Map([...game.world.scenes].map(([id, scene]) => [id, withToken(scene)]));
  return {
    ...game,
    definition: { ...game.definition, entities },
    world: { ...game.world, scenes },
  };
}

/** At a gate, where heroes pass. A party's copy is deleted with its party, and so gets none. */
function withToken(scene: Scene): Scene {
  const area = scene.gates.find(({ to }) => to)?.area;
  if (!area || scene.copies === 'party') return scene;
  return { ...scene, markers: [...scene.markers, { id: TOKEN, type: TOKEN, area }] };
}
