// The world that both sides serve.
import { defineGame } from '#server/game/define-game';
import { defineWorld } from '#shared/world/define-world';
import { ring } from '#shared/world/ring';
import type { Scene } from '#shared/world/scene';

export const RING_SCENES = 20;
export const PENS = 1000;

const loop = ring(RING_SCENES);

/** The ring's scene without its gates. */
const pens = Array.from({ length: PENS }, (_, i): [string, Scene] => [
  `pen${i}`,
  { ...(loop.scenes.get('ring0') as Scene), id: `pen${i}`, gates: [] },
]);

/** A second ring, of scenes so short that a player does little but cross. */
const dashOf = (i: number) => `dash${(i + RING_SCENES) % RING_SCENES}`;
const dashes = defineWorld({
  scenes: Object.fromEntries(
    Array.from({ length: RING_SCENES }, (_, i) => [
      dashOf(i),
      {
        map: `${'<......>\n'.repeat(9)}<.${i === 0 ? '@' : '.'}....>\n########`,
        gates: {
          left: { at: '<', to: `${dashOf(i - 1)}.right` },
          right: { at: '>', to: `${dashOf(i + 1)}.left` },
        },
      },
    ]),
  ),
});

export const world = { ...loop, scenes: new Map([...loop.scenes, ...pens, ...dashes.scenes]) };

export default defineGame({ world, timing: 'instant' });
