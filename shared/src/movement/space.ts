import type { Rules } from '../rules.ts';
import { boxAt, clamp, overlaps, type Point, type Rect, type Size } from '../world/geometry.ts';
import { Cell, hasCell } from '../world/grid.ts';
import type { Scene } from '../world/scene.ts';
import type { Body, Input } from './body.ts';
import { limitX, limitY, type Solid } from './solids.ts';
import { sweepX, sweepY } from './sweep.ts';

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
  /** Whether the scene's edges are walls: all of them (the default), all but the bottom, or none. */
  edges?: 'closed' | 'pit' | 'open';
  /** Told each straight part of the path as it is travelled. */
  onMoved?: (at: Point) => void;
}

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

  /** @internal */
  constructor(scene: Scene, rules: Rules, options: SpaceOptions = {}) {
    this.scene = scene;
    this.rules = rules;
    this.size = options.size ?? heroSize(scene, rules);
    this.dt = 1 / rules.tickRate;
    this.#options = options;
  }

  /** Moves as far as it can, up to `dx` pixels. True if something was in the way. */
  moveX(at: Point, dx: number): boolean {
    if (dx === 0) return false;
    const { scene, size } = this;
    const { walls = [], solids, edges, onMoved } = this.#options;
    const reach = edges === 'open' ? scene.width : 0;
    let goal = clamp(at.x + dx, size.width / 2 - reach, scene.width - size.width / 2 + reach);
    if (solids) goal = limitX(solids, size, at, goal);
    const wanted = Math.fround(at.x + dx);
    at.x = sweepX(scene.grid, walls, size, at, goal - at.x);
    onMoved?.(at);
    return Math.abs(at.x - wanted) > STOPPED;
  }

  /** As `moveX`. With `through`, it passes down through one-way platforms. */
  moveY(at: Point, dy: number, through = false): boolean {
    if (dy === 0) return false;
    const { scene, size } = this;
    const { walls = [], solids, edges = 'closed', onMoved } = this.#options;
    const top = size.height - (edges === 'open' ? scene.height : 0);
    const bottom = scene.height + (edges === 'closed' ? 0 : scene.height + size.height);
    let goal = clamp(at.y + dy, top, bottom);
    if (solids) goal = limitY(solids, size, at, goal, through);
    const wanted = Math.fround(at.y + dy);
    at.y = sweepY(scene.grid, walls, size, at, goal - at.y, through);
    onMoved?.(at);
    return Math.abs(at.y - wanted) > STOPPED;
  }

  /** Whether a body at `at` overlaps a cell of this kind. Solid entities count as solid cells. */
  touches(at: Point, cell: Cell): boolean {
    const box = boxAt(at, this.size);
    if (hasCell(this.scene.grid, box, cell)) return true;
    const { solids } = this.#options;
    return cell === Cell.solid && solids !== undefined && isInside(solids, box);
  }

  /** Whether the grid has something to stand on right under `at`. Gates, edges and entities do not count. */
  onGround(at: Point): boolean {
    return sweepY(this.scene.grid, [], this.size, at, 1, false) === at.y;
  }
}

function isInside(solids: readonly Solid[], box: Rect): boolean {
  return solids.some((solid) => !solid.oneWay && overlaps(box, solid));
}

/** Falling short by less than this many pixels is rounding, not an obstacle. */
const STOPPED = 1 / 64;
