// waygate/pixi: scene transitions and particles for any Pixi app, with or without a server.
export { Director, type DirectorOptions } from './director/director.ts';
export type { DirectorScene } from './director/scene.ts';
export type { Transition, TransitionOptions } from './director/transition.ts';
export type { Effect } from './effects/effect.ts';
export type { Corner, Frame, Pose, Role } from './effects/frame.ts';
export { effectForSide, effectIds, registerEffect, reverseOf } from './effects/registry.ts';
export { ParticlePool, type ParticlePoolOptions } from './particles/pool.ts';
export { type ParticlePreset, parseParticlePreset } from './particles/preset.ts';
export { PARTICLE_PRESETS } from './particles/presets.ts';
export {
  type BrowserGame,
  defineBrowserGame,
  type Figure,
  type LoadingLook,
  type Look,
  type Play,
  type SeenEntity,
  type SeenHero,
  type SeenRoom,
  type StageState,
} from './stage/browser-game.ts';
export type { SceneLoad } from './stage/loading/scene-load.ts';
