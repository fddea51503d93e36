import { merge } from '../shapes.ts';
import type { Art } from './art.ts';
import { firesOnTouch, type Gate, type GateTarget } from './gate.ts';
import { overlaps, type Rect, type Size } from './geometry.ts';
import type { Grid } from './grid.ts';

/**
 * A named spot or area. Waygate itself knows the types `start`, `respawn` and `checkpoint`; any
 * other type spawns the game's entity of that kind.
 */
export interface Marker {
  /** Unique in its scene. */
  id: string;
  type: string;
  area: Rect;
  props?: Readonly<Record<string, unknown>>;
}

/** What a variant replaces. Gates and markers are the same in all of them. */
type Variant = Partial<Pick<Scene, 'grid' | 'art'>>;

export const COPIES = ['shared', 'party', 'player', 'key'] as const;

/** Another scene, where seams put it: `x` and `y` are its corner, in the pixels of this one. */
export interface Neighbour extends Rect {
  scene: string;
  /** The ids of this scene's seams that lead straight to it. */
  seams: string[];
  /** The part of its collision that is within reach, and where that lies. */
  grid: Grid;
  part: Rect;
}

/** One level. Plain JSON, as it is served to clients. */
export interface Scene extends Size {
  id: string;
  /** Shown to players on entry. */
  name: string;
  /** A `cutscene` gives no control; a `menu` exists on the client only, and has no room. */
  kind: 'gameplay' | 'cutscene' | 'menu';
  /** Whether everyone meets here, which is the default, or each party, player or key has a copy. */
  copies?: (typeof COPIES)[number];
  /** @internal The game generates this scene's rooms. This one only stands for them. */
  sample?: true;
  /** Pixels per tile. The hero's size and speeds are given in tiles. */
  tile: number;
  grid: Grid;
  gates: Gate[];
  markers: Marker[];
  art?: Art;
  /** @internal What lies beyond its seams, nearest first. */
  beside?: Neighbour[];
  variants?: Record<string, Variant>;
  /** Cutscenes: where the hero goes after this long, or when the player skips. */
  next?: GateTarget & { seconds: number };
}

export function findGate(scene: Scene, id: string): Gate | undefined {
  return scene.gates.find((gate) => gate.id === id);
}

/** A gate that leads somewhere and needs no button, if the box is in one. */
export function touchGateAt({ gates }: Scene, box: Rect): Gate | undefined {
  return gates.find((gate) => gate.to !== null && firesOnTouch(gate) && overlaps(box, gate.area));
}

export function findMarker(scene: Scene, id: string): Marker | undefined {
  return scene.markers.find((marker) => marker.id === id);
}

/** The scene as it is in one of its variants. The empty name is the scene itself. */
export function withVariant(scene: Scene, name: string): Scene {
  const variant = scene.variants?.[name];
  return variant ? merge(scene, variant) : scene;
}
