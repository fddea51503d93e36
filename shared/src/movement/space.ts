import type { Rules } from '../rules.ts';
import { boxAt, clamp, overlaps, type Point, type Rect, type Size } from '../world/geometry.ts';
import { Cell, hasCell } from '../world/grid.ts';
import type { Scene } from '../world/scene.ts';
import { SEAM_LIMITS } from '../world/seams.ts';
import { approach, type Body, type Input, snap } from './body.ts';
import type { Slopes } from './slopes.ts';
import { limitX, limitY, type Solid } from './solids.ts';
import { sweepX, sweepY } from './sweep.ts';
import { type Terrain, terrainOf } from './terrain.ts';

/**
 * One tick of movement, run alike by the server, prediction and bots. It must depend on nothing
 * but its arguments, and keep its state in `body`.
 */
export type Step = (body: Body, input: Readonly<Input>, space: Space) => void;

export interface SpaceOptions {
  /** The hero's, by default. */
  size?: Size;
  /** Solid besides the grid. */
  walls?: readonly Rect[];
  /** The room's solid entities, if it has any. */
  solids?: readonly Solid[] | undefined;
  /** Whether the scene's edges are walls: all (the default), none, or those that stop a hero. */
  edges?: 'closed' | 'open' | 'hero';
  /** Told each straight part of the path as it is travelled. */
  onMoved?: (at: Point) => void;
}

const NO_WALLS: readonly Rect[] = [];

/** Whole pixels, so that a body against a wall is at a position that a float32 holds exactly. */
export function heroSize(scene: Scene, { tuning }: Rules): Size {
  return {
    width: Math.max(1, Math.round(tuning.width * scene.tile)),
    height: Math.max(1, Math.round(tuning.height * scene.tile)),
  };
}

/** A scene as one body meets it. */
export class Space {
  readonly scene: Scene;
  readonly rules: Rules;
  readonly size: Size;
  /** Seconds per tick. */
  readonly dt: number;
  readonly #options: SpaceOptions;
  readonly #terrain: Terrain;
  readonly #walls: readonly Rect[];
  /** The edges are wherever the scenes beyond the seams end. */
  readonly #roams: boolean;

  /** @internal */
  constructor(scene: Scene, rules: Rules, options: SpaceOptions = {}) {
    this.scene = scene;
    this.rules = rules;
    this.size = options.size ?? heroSize(scene, rules);
    this.dt = 1 / rules.tickRate;
    this.#options = options;
    this.#terrain = terrainOf(scene, rules.view, options.edges === 'open');
    this.#roams = options.edges === 'hero' && scene.beside !== undefined;
    const { walls = NO_WALLS } = options;
    this.#walls = this.#roams ? walls.concat(this.#terrain.fences) : walls;
  }

  /** Moves as far as it can, up to `dx` pixels, following slopes. True if something was in the way. */
  moveX(at: Point, dx: number): boolean {
    if (dx === 0) return false;
    const wanted = snap(at.x + snap(dx));
    const { slopes } = this.#terrain;
    const cell = slopes?.cellNear(boxAt(at, this.size), Math.abs(dx) + this.scene.tile);
    if (slopes && cell) this.#walk(at, wanted, slopes, cell);
    else this.#put(at, this.#reachX(at, wanted), at.y);
    return Math.abs(at.x - wanted) > STOPPED;
  }

  /** As `moveX`. With `through`, it passes down through one-way platforms. */
  moveY(at: Point, dy: number, through = false): boolean {
    if (dy === 0) return false;
    const wanted = snap(at.y + snap(dy));
    this.#put(at, at.x, this.#reachY(at, wanted, through));
    return Math.abs(at.y - wanted) > STOPPED;
  }

  /** Whether an area has a cell of this kind. Unlike `scene.grid`, this sees beyond a seam. */
  has(area: Rect, cell: Cell): boolean {
    return hasCell(this.#terrain.cells, area, cell);
  }

  /** Whether a body at `at` overlaps a cell of this kind. Solid entities count as solid cells. */
  touches(at: Point, cell: Cell): boolean {
    const box = boxAt(at, this.size);
    if (this.has(box, cell)) return true;
    if (cell !== Cell.solid) return false;
    const { solids } = this.#options;
    return this.#terrain.slopes?.cuts(box) || (solids !== undefined && isInside(solids, box));
  }

  /** Whether the grid has something to stand on right under `at`. Gates, edges and entities do not count. */
  onGround(at: Point): boolean {
    const { cells, slopes } = this.#terrain;
    if (sweepY(cells, NO_WALLS, this.size, at, 1, false) === at.y) return true;
    return slopes?.limitY(boxAt(at, this.size), at.y + 1, false) === at.y;
  }

  /** A cell at a time: up by what the ground rises, across, and down again to the ground. */
  #walk(at: Point, wanted: number, slopes: Slopes, cell: number): void {
    // A slope that was drawn by hand meets its neighbours only roughly.
    const lip = Math.min(cell, this.size.height / 2);
    while (Math.abs(at.x - wanted) > STOPPED) {
      const goal = snap(approach(at.x, wanted, cell));
      const climb = Math.abs(goal - at.x) + lip;
      const stands = this.onGround(at);
      const lifted = slopes.lift(boxAt({ x: goal, y: at.y }, this.size), climb, stands);
      let end = this.#stride(at, goal, lifted);
      if (stands && end.x !== goal) {
        const over = this.#stride(at, goal, Math.ceil((lifted - lip) / cell) * cell);
        if (Math.abs(over.x - at.x) > Math.abs(end.x - at.x)) end = over;
      }
      if (end.x === at.x || (this.touches(end, Cell.solid) && !this.touches(at, Cell.solid)))
        return;
      const lowest = snap(at.y + (stands ? climb : 0));
      const ground = this.#reachY(end, lowest + 1, false);
      const y = ground <= lowest ? ground : end.y;
      this.#put(at, at.x, end.y);
      this.#put(at, end.x, end.y);
      this.#put(at, end.x, y);
      if (end.x !== goal) return;
    }
  }

  /** Where a body ends that rises toward `y`, and then goes across toward `x`. */
  #stride(at: Point, x: number, y: number): Point {
    const raised = { x: at.x, y: y < at.y ? this.#reachY(at, y, false) : at.y };
    return { x: this.#reachX(raised, x), y: raised.y };
  }

  #reachX(at: Point, x: number): number {
    const { scene, size } = this;
    const { solids, edges } = this.#options;
    const { cells, bounded } = this.#terrain;
    const reach = this.#roams
      ? SEAM_LIMITS.reachTiles * scene.tile
      : edges === 'open'
        ? scene.width
        : 0;
    let goal = clamp(x, size.width / 2 - reach, scene.width - size.width / 2 + reach);
    if (solids) goal = limitX(solids, size, at, goal);
    return sweepX(this.#roams ? bounded : cells, this.#walls, size, at, goal - at.x);
  }

  #reachY(at: Point, y: number, through: boolean): number {
    const { scene, size } = this;
    const { solids, edges } = this.#options;
    const { cells, bounded, slopes } = this.#terrain;
    const pit = edges === 'open' || (edges === 'hero' && this.rules.view === 'platformer');
    const reach = this.#roams ? SEAM_LIMITS.reachTiles * scene.tile : 0;
    const top = size.height - (edges === 'open' ? scene.height : reach);
    const bottom = scene.height + reach + (pit ? scene.height + size.height : 0);
    let goal = clamp(y, top, bottom);
    if (solids) goal = limitY(solids, size, at, goal, through);
    if (slopes) goal = slopes.limitY(boxAt(at, size), goal, through);
    const grid = this.#roams && !(pit && y > at.y) ? bounded : cells;
    return sweepY(grid, this.#walls, size, at, goal - at.y, through);
  }

  #put(at: Point, x: number, y: number): void {
    at.x = x;
    at.y = y;
    this.#options.onMoved?.(at);
  }
}

function isInside(solids: readonly Solid[], box: Rect): boolean {
  return solids.some((solid) => !solid.oneWay && overlaps(box, solid));
}

/** Falling short by less than this many pixels is rounding, not an obstacle. */
const STOPPED = 1 / 64;
