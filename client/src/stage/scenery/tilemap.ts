// The library's own typings cannot be resolved under `nodenext`, so the part in use is typed here.
import * as library from '@pixi/tilemap';
import type { Container, Geometry, TextureSource } from 'pixi.js';

interface TileOptions {
  u: number;
  v: number;
  tileWidth: number;
  tileHeight: number;
  /** One of Pixi's `groupD8`. */
  rotate: number | undefined;
  alpha: number;
}

export interface Tilemap extends Container {
  /** Made when it is first drawn. */
  vb: Geometry | null;
  tile(image: number, x: number, y: number, options: TileOptions): void;
}

export const { Tilemap, settings: tilemapSettings } = library as unknown as {
  Tilemap: new (image: TextureSource) => Tilemap;
  settings: { TEXTURES_PER_TILEMAP: number };
};
