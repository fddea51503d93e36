// Worlds written in code, as text grids.
import { InputError } from '../errors.ts';
import { type Gate, type GateTarget, type Side, sideFromId } from './gate.ts';
import { footOf, type Rect } from './geometry.ts';
import { Cell, type Grid } from './grid.ts';
import { COPIES, type Marker, type Scene } from './scene.ts';
import type { World } from './world.ts';

interface GateDefinition extends Omit<Gate, 'id' | 'side' | 'area' | 'to'> {
  /** The character that draws this gate in the map. Its area is the box around all of them. */
  at: string;
  /** Read from the id, if that holds `left`, `right`, `top`, `bot` or `door`. */
  side?: Side;
  /** `scene.gate`. Without it the gate is only arrived at. */
  to?: string;
  /** Which room of that scene, if it has `copies: 'key'`. */
  key?: string;
}

interface MarkerDefinition {
  type: string;
  /** By default the type and a count in reading order: `coin1`, `coin2`. */
  id?: string;
  props?: Marker['props'];
}

export interface SceneDefinition {
  /**
   * One character a tile: `.` empty, `#` solid, `-` one-way, `H` ladder, `~` water, `^` hazard,
   * `@` the world's start. Blank lines and indentation are ignored.
   */
  map: string;
  name?: string;
  kind?: Scene['kind'];
  copies?: Scene['copies'];
  /** By id. */
  gates?: Record<string, GateDefinition>;
  /** By the character that places them. A string is the type. */
  markers?: Record<string, string | MarkerDefinition>;
  /** Other maps of the same size, by name. They change the cells only. */
  variants?: Record<string, string>;
  /** Cutscenes: the `scene.gate` to go to, and after how long. */
  next?: { to: string; seconds: number };
}

export interface WorldDefinition {
  /** Pixels per tile; 16 by default. */
  tile?: number;
  scenes: Record<string, SceneDefinition>;
}

const START = '@';
const CELLS: readonly string[] = Object.values(Cell);

export function defineWorld({ tile = 16, scenes: definitions }: WorldDefinition): World {
  const scenes = Object.entries(definitions).map(([id, definition]) => {
    try {
      return buildScene(id, definition, tile);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`scene "${id}": ${error.message}`);
    }
  });
  const starts = scenes.flatMap((scene) =>
    scene.markers
      .filter((marker) => marker.type === 'start')
      .map((marker) => ({ scene: scene.id, ...footOf(marker.area) })),
  );
  const [start] = starts;
  if (!start || starts.length > 1) {
    throw new InputError(`a world needs one start (${START}), and this has ${starts.length}`);
  }
  return { scenes: new Map(scenes.map((scene) => [scene.id, scene])), start, images: new Map() };
}

export function buildScene(id: string, definition: SceneDefinition, tile: number): Scene {
  const { gates = {}, variants, next, copies } = definition;
  if (copies !== undefined && !COPIES.includes(copies)) {
    throw new InputError(`copies is "${copies}", not one of ${COPIES.join(', ')}`);
  }
  const markers = { [START]: 'start', ...definition.markers };
  const symbols = [...Object.values(gates).map((gate) => gate.at), ...Object.keys(markers)];
  const { grid, spots } = readMap(definition.map, tile, symbols);
  const scene: Scene = {
    id,
    name: definition.name ?? id,
    kind: definition.kind ?? 'gameplay',
    width: grid.cols * tile,
    height: grid.rows * tile,
    tile,
    grid,
    gates: Object.entries(gates).map(([gateId, gate]) => buildGate(gateId, gate, spots)),
    markers: buildMarkers(markers, spots),
  };
  if (copies) scene.copies = copies;
  if (next) scene.next = { ...readTarget(next.to), seconds: next.seconds };
  for (const [name, map] of Object.entries(variants ?? {})) {
    const variant = readMap(map, tile, symbols).grid;
    if (variant.cols !== grid.cols || variant.rows !== grid.rows) {
      throw new InputError(`variant "${name}" is not ${grid.cols} by ${grid.rows} like its scene`);
    }
    scene.variants = { ...scene.variants, [name]: { grid: variant } };
  }
  return scene;
}

type Spots = Map<string, Rect[]>;

function readMap(map: string, tile: number, symbols: string[]): { grid: Grid; spots: Spots } {
  const taken = symbols.find((s, i) => CELLS.includes(s) || symbols.indexOf(s) !== i);
  if (taken !== undefined) throw new InputError(`the character "${taken}" has two meanings`);
  const lines = map
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const cols = lines[0]?.length;
  if (!cols) throw new InputError('the map is empty');
  const spots: Spots = new Map(symbols.map((symbol) => [symbol, []]));
  const rows = lines.map((line, row) => {
    if (line.length !== cols) {
      throw new InputError(`row ${row + 1} is ${line.length} wide, and the first is ${cols}`);
    }
    return line.replace(/./g, (symbol, col: number) => {
      if (CELLS.includes(symbol)) return symbol;
      const places = spots.get(symbol);
      if (!places) throw new InputError(`row ${row + 1} has "${symbol}", which is not defined`);
      places.push({ x: col * tile, y: row * tile, width: tile, height: tile });
      return Cell.empty;
    });
  });
  return { grid: { size: tile, cols, rows: rows.length, cells: rows.join('') }, spots };
}

function buildGate(id: string, definition: GateDefinition, spots: Spots): Gate {
  const { at, to, key, side = sideFromId(id), ...fields } = definition;
  if (!side) throw new InputError(`gate "${id}" needs a side, since its id names none`);
  const cells = spots.get(at) ?? [];
  if (cells.length === 0) throw new InputError(`gate "${id}" is not in the map: no "${at}"`);
  const x = Math.min(...cells.map((cell) => cell.x));
  const y = Math.min(...cells.map((cell) => cell.y));
  const width = Math.max(...cells.map((cell) => cell.x + cell.width)) - x;
  const height = Math.max(...cells.map((cell) => cell.y + cell.height)) - y;
  const target = to === undefined ? null : readTarget(to);
  if (target && key !== undefined) target.key = key;
  return { id, side, area: { x, y, width, height }, to: target, ...fields };
}

function buildMarkers(definitions: Record<string, string | MarkerDefinition>, spots: Spots) {
  const counts = new Map<string, number>();
  return Object.entries(definitions).flatMap(([symbol, definition]) => {
    const { type, id, props }: MarkerDefinition =
      typeof definition === 'string' ? { type: definition } : definition;
    return (spots.get(symbol) ?? []).map((area): Marker => {
      const count = (counts.get(type) ?? 0) + 1;
      counts.set(type, count);
      return { id: id ?? `${type}${count}`, type, area, props };
    });
  });
}

function readTarget(text: string): GateTarget {
  const dot = text.lastIndexOf('.');
  if (dot < 1) throw new InputError(`the target "${text}" is not of the form scene.gate`);
  return { scene: text.slice(0, dot), gate: text.slice(dot + 1) };
}
