// Draws art with the real scenery code, and reads it back as letters.
import { CanvasSource, Container, Sprite, Texture, WebGLRenderer } from 'pixi.js';
import { Scenery } from '../scenery/scenery.ts';
import { LETTERS } from './letters.ts';

/** Two rows of four pixels: RGWW over BYWW. */
const canvas = Object.assign(document.createElement('canvas'), { width: 4, height: 2 });
const brush = canvas.getContext('2d');
['#f00', '#0f0', '#fff', '#fff', '#00f', '#ff0', '#fff', '#fff'].forEach((colour, i) => {
  brush.fillStyle = colour;
  brush.fillRect(i % 4, Math.floor(i / 4), 1, 1);
});
const renderer = new WebGLRenderer();
const started = renderer.init({ width: 4, height: 2 });

window.draw = async (art, { now = 0, centre = { x: 2, y: 1 }, hero = false } = {}) => {
  await started;
  const source = new CanvasSource({ resource: canvas, scaleMode: 'nearest' });
  const scenery = new Scenery({ width: 4, height: 2, art }, false, () => source);
  const middle = new Sprite({ texture: Texture.WHITE, width: 4, height: 2, visible: hero });
  scenery.update(now, centre);
  renderer.render(new Container({ children: [scenery.back, middle, scenery.front] }));
  const { gl } = renderer;
  const pixels = new Uint8Array(32);
  gl.readPixels(0, 0, 4, 2, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  scenery.destroy();
  const letter = (i) =>
    LETTERS[
      pixels
        .slice(i * 4, i * 4 + 3)
        .join()
        .replace('127', '128')
    ] ?? '?';
  return [
    [4, 5, 6, 7],
    [0, 1, 2, 3],
  ]
    .map((row) => row.map(letter).join(''))
    .join('/');
};
