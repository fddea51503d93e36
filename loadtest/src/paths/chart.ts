// What earlier searches have learned about the way to one goal in one scene.
import type { Hero } from '#shared/hero/hero';
import type { Input } from '#shared/movement/body';
import { RecentlyUsed } from '#shared/recently-used';
import { clamp, type Point, type Rect } from '#shared/world/geometry';
import { Cell, type Grid } from '#shared/world/grid';
import type { Scene } from '#shared/world/scene';
import { LOAD_LIMITS } from '../limits.ts';

/** The rest of a path that once led to the goal. */
export interface Trail {
  /** The hero that it led there, unless entities had a part in that. */
  hero: Hero | undefined;
  frames: readonly Input[];
  from: number;
}

// By grid, which a scene's variants do not share.
const charts = new WeakMap<Grid, RecentlyUsed<Chart>>();

/** `key` names all else that the paths depend on. */
export function chartOf(scene: Scene, goal: Rect, key: string): Chart {
  let ofScene = charts.get(scene.grid);
  if (!ofScene) charts.set(scene.grid, (ofScene = new RecentlyUsed(LOAD_LIMITS.cachedGoals)));
  let chart = ofScene.get(key);
  if (!chart) ofScene.set(key, (chart = new Chart(scene, goal)));
  return chart;
}

export class Chart {
  /** Both by the key of a hero. */
  readonly #trails = new Map<string, Trail>();
  readonly #deadEnds = new Map<string, string>();
  readonly #tile: number;
  readonly #cols: number;
  readonly #rows: number;
  readonly #distances: Int32Array;

  constructor(scene: Scene, goal: Rect) {
    this.#tile = scene.tile;
    this.#cols = Math.ceil(scene.width / scene.tile);
    this.#rows = Math.ceil(scene.height / scene.tile);
    this.#distances = this.#flood(scene.grid, goal);
  }

  trailAt(key: string): Trail | undefined {
    return this.#trails.get(key);
  }

  isDeadEnd(key: string, solids: string): boolean {
    return this.#deadEnds.get(key) === solids;
  }

  noteTrail(key: string, trail: Trail): void {
    if (this.#trails.size >= LOAD_LIMITS.cachedStates) this.#trails.clear();
    this.#trails.set(key, trail);
  }

  noteDeadEnd(key: string, solids: string): void {
    if (this.#deadEnds.size >= LOAD_LIMITS.cachedStates) this.#deadEnds.clear();
    if (!this.#trails.has(key)) this.#deadEnds.set(key, solids);
  }

  /** In tiles, round the walls but with no gravity. It only says where to search first. */
  distanceFrom({ x, y }: Point): number {
    const distance = this.#distances[this.#indexAt(x, y - 1)] ?? -1;
    return distance < 0 ? this.#cols + this.#rows : distance;
  }

  #indexAt(x: number, y: number): number {
    const row = clamp(Math.floor(y / this.#tile), 0, this.#rows - 1);
    return row * this.#cols + clamp(Math.floor(x / this.#tile), 0, this.#cols - 1);
  }

  #flood({ cells, cols, size }: Grid, goal: Rect): Int32Array {
    const open = new Uint8Array(this.#cols * this.#rows);
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === Cell.solid || cells[i] === Cell.hazard) continue;
      open[this.#indexAt((i % cols) * size, Math.floor(i / cols) * size)] = 1;
    }
    const distances = new Int32Array(open.length).fill(-1);
    const queue: number[] = [];
    const reach = (index: number, distance: number) => {
      if (distances[index] !== -1) return;
      distances[index] = distance;
      queue.push(index);
    };
    for (let y = goal.y; y < goal.y + goal.height; y += this.#tile) {
      for (let x = goal.x; x < goal.x + goal.width; x += this.#tile) reach(this.#indexAt(x, y), 0);
    }
    for (const index of queue) {
      const col = index % this.#cols;
      const beside = [col > 0 ? index - 1 : -1, col < this.#cols - 1 ? index + 1 : -1];
      for (const next of [...beside, index - this.#cols, index + this.#cols]) {
        if (open[next]) reach(next, (distances[index] ?? 0) + 1);
      }
    }
    return distances;
  }
}
