import { Sprite, Texture } from 'pixi.js';
import type { Point } from '#shared/world/geometry';
import { ParticlePool } from '../../particles/pool.ts';
import { DEFAULTS, type ParticlePreset } from '../../particles/preset.ts';
import { byId, onClick } from './dom.ts';
import { sampleScene } from './scenes.ts';
import type { Screen } from './screen.ts';

const BURST_EVERY_SECONDS = 1.5;

/** Plays a preset over and over in a scene, at the size that it has in a game. */
export class ParticlePreview {
  readonly pool = new ParticlePool({ capacity: 2048 });
  readonly #screen: Screen;
  readonly #scene;
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  #preset: ParticlePreset = DEFAULTS;
  #untilBurst = 0;

  constructor(screen: Screen) {
    this.#screen = screen;
    this.#scene = sampleScene('canyon', screen.renderer);
    const { width, height } = this.#scene.size;
    const dusk = new Sprite({ texture: Texture.WHITE, tint: 0x0b0a12, alpha: 0.6, width, height });
    this.#scene.world.addChild(dusk, this.pool.view);
    screen.stage.addChild(this.#scene.view);
    screen.onFrame = (seconds) => this.#frame(seconds);
    screen.renderer.canvas.addEventListener('click', ({ offsetX, offsetY }) => {
      this.#burst(this.pool.view.toLocal({ x: offsetX, y: offsetY }));
    });
    onClick('burst', () => this.#burst(this.#origin));
  }

  show(preset: ParticlePreset): void {
    this.#preset = preset;
    // Soon, but not at every step of a slider.
    this.#untilBurst = Math.min(this.#untilBurst, 0.2);
    this.#screen.wake();
  }

  /** Low enough for a firework to burst in view. */
  get #origin(): Point {
    const { width, height } = this.#scene.size;
    return { x: width / 2, y: Math.min(height, (height + this.#preset.launch) / 2) };
  }

  #burst(at: Point): void {
    this.pool.burst(this.#preset, at);
    this.#untilBurst = BURST_EVERY_SECONDS;
    this.#screen.wake();
  }

  #frame(seconds: number): boolean {
    const { pool } = this;
    const repeats = !this.#reducedMotion.matches;
    this.#untilBurst -= seconds;
    if (repeats && this.#preset.rate > 0) pool.stream(this.#preset, this.#origin, seconds);
    else if (repeats && this.#untilBurst <= 0) this.#burst(this.#origin);
    this.#scene.update(seconds);
    pool.update(seconds);
    byId('pool', HTMLOutputElement).value =
      `${pool.used} in use, ${pool.free} free, ${pool.dropped} dropped`;
    return repeats || pool.used > 0;
  }
}
