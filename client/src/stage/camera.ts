import { clamp, type Point, type Rect, type Size } from '#shared/world/geometry';
import type { Scene } from '#shared/world/scene';

/** The screen in CSS pixels, and the device pixels in one of them. */
export interface Viewport extends Size {
  resolution: number;
}

/** The fewest tiles that are in view each way. */
const VIEW = { cols: 16, rows: 15 };
/** How much closer the camera may go to fill the screen with a small scene. */
const CLOSEST = 1.5;
/** The fewest columns in view in a cutscene, where the player cannot walk over to look. */
const CUTSCENE_COLS = 26;
/** The share of the screen's height that each of a cutscene's two bars takes. */
const BAR = 0.1;
/** The time in which it makes up two thirds of its distance from the hero. */
const LAG_MS = 120;

/** Follows the hero, and stays inside the scene. */
export class Camera {
  /** The scene's point at the middle of the screen. */
  readonly centre: Point = { x: 0, y: 0 };
  /** CSS pixels for one of the scene's. */
  zoom = 1;
  /** Where the scene's top left corner is on the screen. */
  readonly origin: Point = { x: 0, y: 0 };
  /** The part of the scene that is on the screen, between the bars. */
  sight: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** The height of the bars above and below the picture, in CSS pixels. */
  bar = 0;
  /** It has had a target. It jumps to its first, and glides to the rest. */
  placed = false;

  /** With no `target` it stays where it is, but still fits the screen. */
  update(scene: Scene, screen: Viewport, target: Point | undefined, elapsedMs: number): void {
    const { centre, origin } = this;
    this.bar = scene.kind === 'cutscene' ? Math.round(screen.height * BAR) : 0;
    const height = screen.height - 2 * this.bar;
    const zoom = zoomFor(scene, { ...screen, height });
    if (target) {
      const share = this.placed ? 1 - Math.exp(-elapsedMs / LAG_MS) : 1;
      centre.x += (target.x - centre.x) * share;
      centre.y += (target.y - scene.tile - centre.y) * share;
      this.placed = true;
    }
    centre.x = keepInside(centre.x, screen.width / zoom, scene.width);
    centre.y = keepInside(centre.y, height / zoom, scene.height);
    // On whole device pixels, or tiles shimmer as it moves.
    const snap = (value: number) => Math.round(value * screen.resolution) / screen.resolution;
    origin.x = snap(screen.width / 2 - centre.x * zoom);
    origin.y = snap(screen.height / 2 - centre.y * zoom);
    this.zoom = zoom;
    this.sight = {
      x: Math.max(0, -origin.x / zoom),
      y: Math.max(0, (this.bar - origin.y) / zoom),
      width: Math.min(scene.width, screen.width / zoom),
      height: Math.min(scene.height, height / zoom),
    };
  }
}

function zoomFor(scene: Scene, { width, height, resolution }: Viewport): number {
  const usual = Math.min(width / VIEW.cols, height / VIEW.rows) / scene.tile;
  const filling = Math.max(width / scene.width, height / scene.height);
  const wide = width / Math.min(scene.width, CUTSCENE_COLS * scene.tile);
  const zoom = Math.min(
    clamp(filling, usual, usual * CLOSEST),
    scene.kind === 'cutscene' ? wide : Infinity,
  );
  // Pixel art wants a whole number of device pixels for each of its own; other art, for a tile.
  const pixelArt = scene.art && !scene.art.smooth;
  const steps = resolution * (pixelArt && zoom * resolution >= 2 ? 1 : scene.tile);
  const filled = zoom >= filling ? Math.ceil(filling * steps) : 1;
  return Math.max(filled, Math.round(zoom * steps)) / steps;
}

function keepInside(centre: number, view: number, size: number): number {
  return view >= size ? size / 2 : clamp(centre, view / 2, size - view / 2);
}
