import type { Body, World } from 'planck';
import { isPlatform } from '#shared/movement/sweep';
import type { Rect } from '#shared/world/geometry';
import { Cell, cellAt, type Grid } from '#shared/world/grid';
import type { Scene } from '#shared/world/scene';
import { addBox } from './boxes.ts';

/** Fixtures in this group pass through each other: the scene's, and those of bodies on tracks. */
export const FIXED = { filterGroupIndex: -1 };

/** A scene as a loose body meets it. Gates are walls, and so are the edges but for a pit. */
export function buildTerrain(world: World, scene: Scene, pit: boolean): Body {
  const { grid, width, height, tile } = scene;
  const terrain = world.createBody();
  const walls = [
    ...rectangles(grid, (col, row) => cellAt(grid, col, row) === Cell.solid),
    ...scene.gates.filter(({ side }) => side !== 'door').map(({ area }) => area),
    { x: -tile, y: 0, width: tile, height },
    { x: width, y: 0, width: tile, height },
    { x: 0, y: -tile, width, height: tile },
    ...(pit ? [] : [{ x: 0, y: height, width, height: tile }]),
  ];
  for (const area of walls) addBox(terrain, area, false, FIXED);
  const platforms = pit ? rectangles(grid, (col, row) => isPlatform(grid, col, row)) : [];
  for (const area of platforms) addBox(terrain, area, true, FIXED);
  return terrain;
}

/** Covers the chosen cells with runs along each row, joining those that match the run above. */
function rectangles(grid: Grid, chosen: (col: number, row: number) => boolean): Rect[] {
  const { size, cols, rows } = grid;
  const all: Rect[] = [];
  const last = new Map<number, Rect>();
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const first = col;
      while (col < cols && chosen(col, row)) col++;
      if (col === first) continue;
      const run = { x: first * size, y: row * size, width: (col - first) * size, height: size };
      const above = last.get(first);
      if (above?.width === run.width && above.y + above.height === run.y) {
        above.height += size;
      } else {
        all.push(run);
        last.set(first, run);
      }
    }
  }
  return all;
}
