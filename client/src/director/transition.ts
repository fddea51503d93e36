import { InputError } from '#shared/errors';
import { clamp } from '#shared/world/geometry';
import type { Effect } from '../effects/effect.ts';
import { FADE } from '../effects/fades.ts';
import { NO_EFFECT, requireEffect } from '../effects/registry.ts';
import type { DirectorScene } from './scene.ts';

const DEFAULT_SECONDS = 0.6;
const REDUCED_MOTION_SECONDS = 0.3;
/** How long the cover takes to lift from a scene that came late. */
const UNCOVER_SECONDS = 0.2;
/** How long a cancelled transition takes to run back, from its very end. */
const REWIND_SECONDS = 0.3;

export interface TransitionOptions {
  /** An effect's id. Without one, or with `none`, the director cuts. */
  effect?: string;
  /** 0.6 by default. */
  seconds?: number;
  /** The caller sets `progress`, and the clock does not. */
  driven?: boolean;
  /** What stands in for a scene that is not ready, as 0xRRGGBB. Black by default. */
  coverColor?: number;
}

/** A switch of scenes. Whatever is set here takes effect in the director's next `update`. */
export interface Transition {
  /** What really plays: `fade` under reduced motion, nothing for a cut. */
  readonly effect: Effect | undefined;
  /** The scene ahead. If the switch was asked for without one, set it when it exists, once. */
  scene: DirectorScene | undefined;
  /** From 0 to 1. At 1, with the scene ahead ready, the transition ends. */
  progress: number;
  /** The old scene is out of sight, and the scene ahead is missing or not ready. */
  readonly holding: boolean;
  readonly ended: boolean;
  /** Resolves at the end: true if the scene ahead took over, false if it was given up. */
  readonly done: Promise<boolean>;
  /** Jumps to the end, as soon as the scene ahead is ready. */
  finish(): void;
  /** Runs quickly back to the old scene. */
  cancel(): void;
}

export type Move = 'replace' | 'push' | 'pop';

/** The clock of one transition. It knows nothing of drawing or of the scenes' hooks. */
export class Playback implements Transition {
  readonly move: Move;
  readonly coverColor: number;
  readonly done: Promise<boolean>;
  effect: Effect | undefined;
  /** The scene ahead was ready, and has had its `onEnter`. */
  entered = false;
  /** The opacity of the cover over the scene ahead. */
  cover = 0;
  /** It replaced a transition that was holding, so the old scene stays out of sight. */
  startsCovered = false;
  cancelled = false;
  ended = false;
  readonly #seconds: number;
  readonly #driven: boolean;
  /** Squeezes a driven fade toward its middle, which keeps it short under reduced motion. */
  readonly #haste: number = 1;
  #scene: DirectorScene | undefined;
  #progress = 0;
  #hurried = false;
  #resolve: (arrived: boolean) => void = () => {};

  constructor(move: Move, options: TransitionOptions, reducedMotion: boolean) {
    const { effect = NO_EFFECT, seconds = DEFAULT_SECONDS, driven = false } = options;
    if (!(Number.isFinite(seconds) && seconds >= 0)) {
      throw new InputError(`A transition lasts 0 seconds or more, not ${seconds}.`);
    }
    this.move = move;
    this.coverColor = options.coverColor ?? 0x000000;
    this.effect = effect === NO_EFFECT ? undefined : requireEffect(effect);
    this.#seconds = this.effect ? seconds : 0;
    this.#driven = driven;
    if (this.effect && reducedMotion) {
      this.effect = FADE;
      this.#seconds = Math.min(seconds, REDUCED_MOTION_SECONDS);
      if (driven) this.#haste = Math.max(1, seconds / REDUCED_MOTION_SECONDS);
    }
    this.done = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  get scene(): DirectorScene | undefined {
    return this.#scene;
  }

  set scene(scene: DirectorScene | undefined) {
    if (scene === this.#scene) return;
    if (this.move === 'pop') throw new InputError('A pop chooses its own scene.');
    if (this.#scene) {
      throw new InputError('This transition has its scene. Start another to go elsewhere.');
    }
    this.#scene = scene;
  }

  /** Gives a pop its scene, which is known only when it starts. */
  returnTo(scene: DirectorScene | undefined): void {
    this.#scene = scene;
  }

  get progress(): number {
    return this.#progress;
  }

  set progress(value: number) {
    if (Number.isNaN(value)) throw new InputError('Progress is a number from 0 to 1, not NaN.');
    if (!this.cancelled && !this.#hurried) this.#progress = clamp(value, 0, 1);
  }

  /** The furthest it may go now. With two scenes in view, the cover plays the missing one's part. */
  get #limit(): number {
    return !this.entered && this.effect?.oneScene ? 0.5 : 1;
  }

  /** The moment of the effect to draw. */
  get t(): number {
    const progress = Math.min(this.#progress, this.#limit);
    return this.#haste === 1 ? progress : clamp(0.5 + (progress - 0.5) * this.#haste, 0, 1);
  }

  get holding(): boolean {
    return !this.entered && !this.ended && !this.cancelled && this.#progress >= this.#limit;
  }

  /** It has reached its end, or if cancelled its start. */
  get over(): boolean {
    if (this.cancelled) return this.#progress === 0;
    return this.entered && this.#progress === 1 && this.cover === 0;
  }

  finish(): void {
    this.#hurried = true;
  }

  cancel(): void {
    this.cancelled = true;
    this.#progress = Math.min(this.#progress, this.#limit);
  }

  advance(seconds: number): void {
    const atOnce = this.#hurried || !this.effect;
    if (this.cancelled) {
      this.#progress = atOnce ? 0 : Math.max(0, this.#progress - seconds / REWIND_SECONDS);
    } else if (this.#hurried) {
      this.#progress = 1;
    } else if (!this.#driven) {
      const step = this.#seconds > 0 ? seconds / this.#seconds : 1;
      this.#progress = Math.min(this.#progress + step, this.#limit);
    }
    if (this.entered) {
      const lifted = atOnce || this.effect?.oneScene || this.#seconds === 0;
      this.cover = lifted ? 0 : Math.max(0, this.cover - seconds / UNCOVER_SECONDS);
    } else {
      // A cover that has not been seen yet need not be lifted.
      this.cover = this.#progress > 0 ? 1 : 0;
    }
  }

  end(arrived: boolean): void {
    this.ended = true;
    this.#resolve(arrived);
  }
}
