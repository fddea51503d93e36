import type { Point } from './geometry.ts';
import type { Scene } from './scene.ts';

export interface WorldImage {
  /** A media type, such as `image/png`. */
  type: string;
  bytes: Uint8Array;
}

/** All scenes and the gates between them. Never changed once made. */
export interface World {
  scenes: ReadonlyMap<string, Scene>;
  /** Where a first game begins: the position of the hero's feet. */
  start: Point & { scene: string };
  /** By the ids that the scenes' art uses. */
  images: ReadonlyMap<string, WorldImage>;
}
