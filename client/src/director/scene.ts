import type { Container } from 'pixi.js';

/**
 * What the director shows. In a transition the hooks run once each, in this order: the old scene's
 * `onExitTransitionDidStart`, the new one's `onEnter`, the old one's `onExit`, the new one's
 * `onEnterTransitionDidFinish`, the old one's `cleanup`.
 */
export interface DirectorScene {
  /** Laid out in screen pixels. The director chooses its parent and changes nothing else. */
  readonly view: Container;
  /** While this is `false`, a transition to the scene holds on a cover. */
  readonly ready?: boolean;
  /** Called every frame from `onEnter` to `onExit`. */
  update?(seconds: number): void;
  onEnter?(): void;
  onEnterTransitionDidFinish?(): void;
  onExitTransitionDidStart?(): void;
  onExit?(): void;
  /** The director has let go of the scene, which may never have been entered. */
  cleanup?(): void;
}

/** Runs a game's code. If it throws, that is logged and the switch goes on. */
export function guarded(run: () => void): void {
  try {
    run();
  } catch (error) {
    console.error(error);
  }
}
