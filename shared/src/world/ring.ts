import { defineWorld, type SceneDefinition } from './define-world.ts';
import type { World } from './world.ts';

const TILE = 16;
const SKY = '<..................>\n'.repeat(9);
const FLOOR = '####################\n'.repeat(2);

/** `count` flat scenes in a loop: holding right crosses for ever. */
export function ring(count: number): World {
  const id = (index: number) => `ring${(index + count) % count}`;
  const scenes: Record<string, SceneDefinition> = {};
  for (let index = 0; index < count; index++) {
    scenes[id(index)] = {
      map: `${SKY}<...${index === 0 ? '@' : '.'}..............>\n${FLOOR}`,
      name: `Ring ${index}`,
      gates: {
        left: { at: '<', to: `${id(index - 1)}.right` },
        right: { at: '>', to: `${id(index + 1)}.left` },
      },
    };
  }
  const world = defineWorld({ tile: TILE, scenes });
  // On the line between two tiles, where no character can stand.
  return { ...world, start: { ...world.start, x: 4 * TILE } };
}
