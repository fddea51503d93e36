// Which gates are seams, and what each scene has beyond them.
import { merge } from '../shapes.ts';
import { type Gate, OUTWARD } from './gate.ts';
import { clamp, gapBetween, overlaps, type Point, type Rect } from './geometry.ts';
import type { Grid } from './grid.ts';
import { findGate, type Neighbour, type Scene } from './scene.ts';
import type { World } from './world.ts';

export const SEAM_LIMITS = {
  /** How far beyond its edges a scene knows the ground: more than a predicted fall gets ahead. */
  reachTiles: 32,
  neighbours: 32,
};

type Scenes = World['scenes'];

/** Where a seam puts the corner of the scene that it leads to. */
interface Seam extends Point {
  gate: Gate;
  to: Scene;
}

/** Sets `seam` on just the gates that are seams, and `beside` on their scenes. */
export function withSeams<T extends World>(world: T, seamless: boolean): T {
  const scenes = withCommonTiles(world.scenes, seamless);
  const seams = new SeamFinder(scenes, seamless);
  return { ...world, scenes: new Map([...scenes].map(([id, one]) => [id, seams.complete(one)])) };
}

export class SeamFinder {
  readonly #scenes: Pick<Scenes, 'get'>;
  readonly #seamless: boolean;
  readonly #known = new WeakMap<Scene, Map<Gate, Seam | string>>();

  constructor(scenes: Pick<Scenes, 'get'>, seamless: boolean) {
    this.#scenes = scenes;
    this.#seamless = seamless;
  }

  complete(scene: Scene): Scene {
    const own = this.#seamsOf(scene);
    if (own.length === 0 && !scene.gates.some(({ seam }) => seam)) return scene;
    const gates = Array.from(scene.gates, (gate) => {
      return merge(gate, { seam: own.some((seam) => seam.gate === gate) || undefined });
    });
    return merge(scene, { gates, beside: own.length > 0 ? this.#layOut(scene) : undefined });
  }

  /** Why a gate that was meant to be a seam is not one. */
  obstacle(sceneId: string, gateId: string): string | undefined {
    const scene = this.#scenes.get(sceneId);
    const gate = scene && findGate(scene, gateId);
    const found = gate && this.#candidates(scene).get(gate);
    if (typeof found !== 'object') return found;
    const back = this.#wayBack(found);
    return typeof back === 'string' ? back : undefined;
  }

  #seamsOf(scene: Scene): Seam[] {
    return [...this.#candidates(scene).values()].filter(
      (found): found is Seam =>
        typeof found === 'object' && typeof this.#wayBack(found) === 'object',
    );
  }

  #wayBack({ gate, to }: Seam): Seam | string | undefined {
    const partner = gate.to && findGate(to, gate.to.gate);
    return partner ? this.#candidates(to).get(partner) : undefined;
  }

  #candidates(scene: Scene): Map<Gate, Seam | string> {
    const known = this.#known.get(scene);
    if (known) return known;
    const found = new Map<Gate, Seam | string>();
    const placed: Seam[] = [];
    for (const gate of scene.gates) {
      const seam = this.#join(scene, gate);
      if (typeof seam !== 'object') {
        if (seam) found.set(gate, seam);
        continue;
      }
      const clash = placed.find((other) => !isSame(other, seam) && covers(other, seam));
      found.set(gate, clash ? `it would put "${seam.to.id}" over "${clash.to.id}"` : seam);
      if (!clash) placed.push(seam);
    }
    this.#known.set(scene, found);
    return found;
  }

  /** Nothing if it was not meant to be a seam. */
  #join(scene: Scene, gate: Gate): Seam | string | undefined {
    const to = gate.to && this.#scenes.get(gate.to.scene);
    const partner = to && gate.to ? findGate(to, gate.to.gate) : undefined;
    const asked = gate.seam === true || partner?.seam === true;
    if (!to || !partner) return gate.seam ? 'it leads to no gate' : undefined;
    if (gate.seam === false || partner.seam === false) {
      return asked ? 'the gates of a seam disagree: one says seam, and one does not' : undefined;
    }
    const obstacle = obstacleBetween([scene, gate], [to, partner]);
    const alike = lengthOf(gate) === lengthOf(partner);
    const adjoins = (gate.adjoining && partner.adjoining) || (alike && !obstacle);
    if (!asked && this.#seamless && !adjoins && !obstacle) {
      return `its ends are ${lengthOf(gate)} and ${lengthOf(partner)} px long; make them alike, or set its seam`;
    }
    if (!asked && !(this.#seamless && adjoins)) return undefined;
    return obstacle ?? { gate, to, ...cornerOf([scene, gate], [to, partner]) };
  }

  /** Nearest first. Where ways round the world disagree, the shortest wins. */
  #layOut(scene: Scene): Neighbour[] {
    const home = { x: 0, y: 0, to: scene };
    const reach = SEAM_LIMITS.reachTiles * scene.tile;
    const own = this.#seamsOf(scene);
    const placed: Omit<Seam, 'gate'>[] = [home];
    const gap = (seam: Seam) => gapBetween(rectOf(home), rectOf(seam));
    const next = [...own];
    for (let seam = next.shift(); seam; seam = next.shift()) {
      const here = seam;
      const full = placed.length > SEAM_LIMITS.neighbours && !own.includes(here);
      if (full || gap(here) >= reach || placed.some((other) => covers(other, here))) continue;
      placed.push(here);
      for (const on of this.#seamsOf(here.to)) {
        next.push({ ...on, x: here.x + on.x, y: here.y + on.y });
      }
      next.sort((a, b) => gap(a) - gap(b));
    }
    const within = {
      x: -reach,
      y: -reach,
      width: scene.width + 2 * reach,
      height: scene.height + 2 * reach,
    };
    return placed.slice(1).map((place) => ({
      scene: place.to.id,
      ...rectOf(place),
      seams: own.filter((seam) => isSame(seam, place)).map(({ gate }) => gate.id),
      ...crop(place.to.grid, rectOf(place), within),
    }));
  }
}

/**
 * A hero has one size on both sides of a seam. So scenes that an editor has side by side, and that
 * seams are to join, get the tile that most of them have, or else the smallest.
 */
export function withCommonTiles(scenes: Scenes, seamless: boolean): Scenes {
  const joinedTo = ({ gates }: Scene) =>
    gates.flatMap(({ adjoining, to, seam, group }) => {
      const other = adjoining && to ? scenes.get(to.scene) : undefined;
      const partner = other && to ? findGate(other, to.gate) : undefined;
      if (!other || !partner?.adjoining || group || partner.group) return [];
      const wishes = [seam, partner.seam];
      return !wishes.includes(false) && (seamless || wishes.includes(true)) ? other : [];
    });
  const tiles = new Map<Scene, number>();
  for (const first of scenes.values()) {
    if (tiles.has(first)) continue;
    const joined = new Set([first]);
    const counts = new Map<number, number>();
    for (const scene of joined) {
      counts.set(scene.tile, (counts.get(scene.tile) ?? 0) + 1);
      for (const other of joinedTo(scene)) joined.add(other);
    }
    const [commonest] = [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
    for (const scene of joined) tiles.set(scene, commonest?.[0] ?? scene.tile);
  }
  const retiled = (scene: Scene, tile = scene.tile) =>
    tile === scene.tile ? scene : { ...scene, tile };
  return new Map([...scenes].map(([id, scene]) => [id, retiled(scene, tiles.get(scene))]));
}

/** The scene, with the collision that its neighbours have in their present variants. */
export function withGridsBeside(scene: Scene, gridOf: (id: string) => Grid | undefined): Scene {
  if (!scene.beside?.some((neighbour) => gridOf(neighbour.scene))) return scene;
  const beside = scene.beside.map((neighbour) => {
    const grid = gridOf(neighbour.scene);
    return grid ? merge(neighbour, { grid, part: neighbour }) : neighbour;
  });
  return merge(scene, { beside });
}

type End = [scene: Scene, gate: Gate];

function obstacleBetween(...ends: [End, End]): string | undefined {
  const [[scene, gate], [to, partner]] = ends;
  const [out, back] = [OUTWARD[gate.side], OUTWARD[partner.side]];
  if (gate.side === 'door' || out.x + back.x !== 0 || out.y + back.y !== 0) {
    return `a ${gate.side} gate cannot be joined to a ${partner.side} gate`;
  }
  if (partner.to?.scene !== scene.id || partner.to.gate !== gate.id) {
    return 'the gate that it leads to does not lead back; lock one side for a one-way seam';
  }
  if ((scene.copies === 'key') !== (to.copies === 'key')) {
    return 'only one of the scenes has its rooms by key';
  }
  if ([gate, partner].some((end) => (end.keyBy ?? end.to?.key) !== undefined)) {
    return 'it names a key';
  }
  if (scene.tile !== to.tile) return `the scenes have tiles of ${scene.tile} and ${to.tile} px`;
  for (const [{ id, kind, width, height }, { area, side, group }] of ends) {
    if (kind !== 'gameplay') return `"${id}" is a ${kind}`;
    if (group) return 'a party waits at it';
    const inset = {
      left: area.x,
      right: width - area.x - area.width,
      top: area.y,
      bottom: height - area.y - area.height,
      door: Infinity,
    };
    if (inset[side] > 0) return `its gate in "${id}" is not at the edge`;
  }
  return undefined;
}

/** Openings that differ in length are joined at their floors, or else at their middles. */
function cornerOf([scene, { side, area }]: End, [to, { area: far }]: End): Point {
  if (side === 'left' || side === 'right') {
    const y = Math.round(area.y + area.height - far.y - far.height);
    return { x: side === 'left' ? 0 - to.width : scene.width, y };
  }
  const x = Math.trunc(area.x + area.width / 2 - far.x - far.width / 2) + 0;
  return { x, y: side === 'top' ? 0 - to.height : scene.height };
}

export function lengthOf({ side, area }: Gate): number {
  return OUTWARD[side].x === 0 ? area.width : area.height;
}

type Placed = Point & { to: Scene };

function rectOf({ x, y, to }: Placed): Rect {
  return { x, y, width: to.width, height: to.height };
}

function covers(a: Placed, b: Placed): boolean {
  return overlaps(rectOf(a), rectOf(b));
}

function isSame(a: Placed, b: Placed): boolean {
  return a.to.id === b.to.id && a.x === b.x && a.y === b.y;
}

/** The cells of a grid that lies at `rect` which touch `within`. */
function crop(grid: Grid, rect: Rect, within: Rect): Pick<Neighbour, 'grid' | 'part'> {
  const { size } = grid;
  const span = (from: number, length: number, count: number) => [
    clamp(Math.floor(from / size), 0, count),
    clamp(Math.ceil((from + length) / size), 0, count),
  ];
  const [left = 0, right = 0] = span(within.x - rect.x, within.width, grid.cols);
  const [top = 0, bottom = 0] = span(within.y - rect.y, within.height, grid.rows);
  const [cols, rows] = [right - left, bottom - top];
  if (cols === grid.cols && rows === grid.rows) return { grid, part: rect };

  const lines = Array.from({ length: rows }, (_, row) => {
    const start = (top + row) * grid.cols + left;
    return grid.cells.slice(start, start + cols);
  });
  const shift = ({ x, y }: Point) => ({ x: x - left * size, y: y - top * size });
  const slopes = grid.slopes
    ?.map((slope) => ({ ...slope, left: shift(slope.left), right: shift(slope.right) }))
    .filter((slope) => slope.right.x > 0 && slope.left.x < cols * size);
  return {
    grid: { size, cols, rows, cells: lines.join(''), slopes },
    part: {
      x: rect.x + left * size,
      y: rect.y + top * size,
      width: Math.min(right * size, rect.width) - left * size,
      height: Math.min(bottom * size, rect.height) - top * size,
    },
  };
}
