import { merge } from '../shapes.ts';
import { BACKWARD, type Gate } from './gate.ts';
import { findGate, type Scene } from './scene.ts';
import type { World } from './world.ts';

/** Gives each gate that names no effect the reverse of the one that its partner names. */
export function withWaysBack(world: World): World {
  const complete = (scene: Scene, gate: Gate): Gate => {
    const target = gate.effect === undefined && gate.to && world.scenes.get(gate.to.scene);
    const partner = target && gate.to ? findGate(target, gate.to.gate) : undefined;
    if (partner?.to?.scene !== scene.id || partner.to.gate !== gate.id) return gate;
    const { effect, effectSeconds } = partner;
    if (effect === undefined || effect === 'none') return gate;
    const reverse = effect.endsWith(BACKWARD)
      ? effect.slice(0, -BACKWARD.length)
      : effect + BACKWARD;
    return merge(gate, { effect: reverse, effectSeconds: gate.effectSeconds ?? effectSeconds });
  };
  const scenes = [...world.scenes].map(([id, scene]): [string, Scene] => [
    id,
    merge(scene, { gates: Array.from(scene.gates, (gate) => complete(scene, gate)) }),
  ]);
  return { ...world, scenes: new Map(scenes) };
}
