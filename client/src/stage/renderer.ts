import { WebGLRenderer } from 'pixi.js';
import { tilemapSettings } from './scenery/tilemap.ts';

/** Textures in one batch of sprites. */
const BATCH_TEXTURES = 4;

/**
 * Pixi's shaders choose among up to 32 textures at every pixel. Software rendering pays for all of
 * them, and a room has too few sprites for the extra draw calls to matter on a GPU.
 */
export async function createRenderer(canvas: HTMLCanvasElement): Promise<WebGLRenderer> {
  tilemapSettings.TEXTURES_PER_TILEMAP = 1;
  const renderer = new WebGLRenderer();
  await renderer.init({ canvas, skipExtensionImports: true, antialias: false });
  const contextChange = () => {
    renderer.limits.maxBatchableTextures = BATCH_TEXTURES;
  };
  contextChange();
  renderer.runners.contextChange.add({ contextChange });
  return renderer;
}
