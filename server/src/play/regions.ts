// The parts of a scene that walls keep apart.
import { clamp, type Rect } from '#shared/world/geometry';
import { Cell, type Grid } from '#shared/world/grid';
import type { Scene } from '#shared/world/scene';

const WALL = -1;
const labelled = new WeakMap<Grid, Int32Array>();

/** Whether no wall parts two areas of the scene as it is. */
export function areJoined({ grid }: Pick<Scene, 'grid'>, a: Rect, b: Rect): boolean {
  const regions = regionsUnder(grid, a);
  return [...regionsUnder(grid, b)].some((region) => regions.has(region));
}

/** The same, whichever of its variants the scene is in: a wall that can be broken is a lock. */
export function areAlwaysJoined(scene: Scene, a: Rect, b: Rect): boolean {
  const variants = Object.values(scene.variants ?? {});
  return [scene, ...variants].every(({ grid = scene.grid }) => areJoined({ grid }, a, b));
}

function regionsUnder(grid: Grid, { x, y, width, height }: Rect): Set<number> {
  const labels = labelled.get(grid) ?? label(grid);
  labelled.set(grid, labels);
  const { size, cols, rows } = grid;
  const found = new Set<number>();
  for (let row = Math.floor(y / size); row * size < y + height; row++) {
    for (let col = Math.floor(x / size); col * size < x + width; col++) {
      found.add(labels[clamp(row, 0, rows - 1) * cols + clamp(col, 0, cols - 1)] ?? WALL);
    }
  }
  found.delete(WALL);
  return found;
}

/** Gives each open cell the index of the first cell of its region. */
function label({ cols, cells }: Grid): Int32Array {
  const labels = new Int32Array(cells.length).fill(WALL);
  for (let first = 0; first < cells.length; first++) {
    const stack = [first];
    for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
      // A cell beyond the top or the bottom has no label at all.
      if (labels[at] !== WALL || cells[at] === Cell.solid) continue;
      labels[at] = first;
      stack.push(at - cols, at + cols);
      if (at % cols > 0) stack.push(at - 1);
      if (at % cols < cols - 1) stack.push(at + 1);
    }
  }
  return labels;
}
