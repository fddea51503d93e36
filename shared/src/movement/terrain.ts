// A scene's collision as a body meets it, with that of the scenes beyond its seams.
import type { Rules } from '../rules.ts';
import { OUTWARD } from '../world/gate.ts';
import { clamp, type Point, type Rect } from '../world/geometry.ts';
import { Cell, cellAt, type Cells, type Grid } from '../world/grid.ts';
import type { Scene } from '../world/scene.ts';
import { Slopes, withoutSteps } from './slopes.ts';

export interface Terrain {
  /** Where no scene is, the nearest one's outermost cells continue. */
  cells: Cells;
  /** The same, but solid where no scene is. */
  bounded: Cells;
  slopes: Slopes | undefined;
  /** Lines on the scene's edges that are open on both sides, and yet no seam. */
  fences: Rect[];
}

/** A grid, and where it lies. */
interface Patch extends Rect {
  grid: Grid;
}

const known = {
  platformer: new WeakMap<object, Terrain>(),
  'top-down': new WeakMap<object, Terrain>(),
};

/** With `alone`, as if the scene had no seams. */
export function terrainOf(scene: Scene, view: Rules['view'], alone = false): Terrain {
  const beside = alone ? undefined : scene.beside;
  const { grid } = scene;
  // Not worth a place in the table, which would grow with every generated map that is checked.
  if (!beside && !grid.slopes) return { cells: grid, bounded: grid, slopes: undefined, fences: [] };
  // Scenes are copied freely, and their grids are not.
  const key = beside ? scene : grid;
  let terrain = known[view].get(key);
  if (!terrain) known[view].set(key, (terrain = build({ ...scene, beside }, view)));
  return terrain;
}

/** Whether a point is in the scene, or in one beside it. */
export function isOnMap({ width, height, beside = [] }: Scene, at: Point): boolean {
  return holds({ x: 0, y: 0, width, height }, at) || beside.some(({ part }) => holds(part, at));
}

function build(scene: Scene, view: Rules['view']): Terrain {
  const { grid, width, height, beside = [] } = scene;
  const own = { x: 0, y: 0, width, height, grid };
  const drawn: Patch[] = [own, ...beside.map(({ part, grid }) => ({ ...part, grid }))];
  const sloped = view === 'platformer' && drawn.some(({ grid }) => grid.slopes);
  const slopes = sloped ? new Slopes(drawn) : undefined;
  const patches = sloped ? drawn.map((one) => ({ ...one, grid: withoutSteps(one.grid) })) : drawn;
  if (beside.length === 0) {
    const cells = patches[0]?.grid ?? grid;
    return { cells, bounded: cells, slopes, fences: [] };
  }
  const fences = fencesOf(scene, join(drawn, true));
  return { cells: join(patches, false), bounded: join(patches, true), slopes, fences };
}

/** Its cells are so small that each lies within one cell of one patch. */
function join(patches: Patch[], bounded: boolean): Cells {
  const size = patches
    .flatMap(({ x, y, width, height, grid }) => [x, y, width, height, grid.size])
    .reduce((a, b) => greatestDivisor(a, Math.abs(Math.round(b))), 0);
  const read = ({ x, y, grid }: Patch, at: Point) =>
    cellAt(grid, Math.floor((at.x - x) / grid.size), Math.floor((at.y - y) / grid.size));
  const at = (col: number, row: number) => {
    const point = { x: col * size, y: row * size };
    for (const patch of patches) if (holds(patch, point)) return read(patch, point);
    return bounded ? Cell.solid : read(nearest(patches, point), point);
  };
  return { size, at };
}

/** One in the same column comes first, so that a pit goes on downward. */
function nearest(patches: Patch[], at: Point): Patch {
  const dx = ({ x, width }: Patch) => Math.abs(at.x - clamp(at.x, x, x + width - 1));
  const dy = ({ y, height }: Patch) => Math.abs(at.y - clamp(at.y, y, y + height - 1));
  return patches.reduce((a, b) => ((dx(b) - dx(a) || dy(b) - dy(a)) < 0 ? b : a));
}

function fencesOf({ width, height, gates }: Scene, cells: Cells): Rect[] {
  const { size } = cells;
  const fences: Rect[] = [];
  for (const side of ['left', 'right', 'top', 'bottom'] as const) {
    const upright = OUTWARD[side].x !== 0;
    const line = { left: 0, right: width, top: 0, bottom: height }[side];
    const [along, length] = upright ? (['y', 'height'] as const) : (['x', 'width'] as const);
    const seams = gates.filter((gate) => gate.seam && gate.side === side).map(({ area }) => area);
    const isOpen = (across: number, index: number) =>
      (upright ? cellAt(cells, across, index) : cellAt(cells, index, across)) !== Cell.solid;
    let fence: Rect | undefined;
    for (let at = 0; at < (upright ? height : width); at += size) {
      const open = isOpen(line / size - 1, at / size) && isOpen(line / size, at / size);
      if (!open || seams.some((area) => area[along] < at + size && at < area[along] + area[length]))
        fence = undefined;
      else if (fence) fence[length] += size;
      else
        fences.push(
          (fence = { x: line, y: line, width: 0, height: 0, [along]: at, [length]: size }),
        );
    }
  }
  return fences;
}

function holds({ x, y, width, height }: Rect, at: Point): boolean {
  return x <= at.x && at.x < x + width && y <= at.y && at.y < y + height;
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
