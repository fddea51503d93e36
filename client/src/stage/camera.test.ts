import { Camera } from './camera.ts';

const LARGE = { width: 1600, height: 800, tile: 16 };
const SCREEN = { width: 640, height: 480, resolution: 1 };

function looking(scene, screen, target) {
  const camera = new Camera();
  camera.update(scene, screen, target, 0);
  return camera;
}

test('jumps to its first target, glides to the next, and freezes with none', () => {
  const camera = looking(LARGE, SCREEN, { x: 800, y: 416 });
  expect(camera.centre).toEqual({ x: 800, y: 400 });
  camera.update(LARGE, SCREEN, { x: 900, y: 416 }, 50);
  const { x } = camera.centre;
  expect(x).toBeGreaterThan(800);
  expect(x).toBeLessThan(900);
  camera.update(LARGE, SCREEN, undefined, 1000);
  expect(camera.centre.x).toBe(x);
});

test('stays inside the scene', () => {
  expect(looking(LARGE, SCREEN, { x: 0, y: 0 }).origin).toEqual({ x: 0, y: 0 });
  const { origin, zoom } = looking(LARGE, SCREEN, { x: 1600, y: 800 });
  expect([origin.x + 1600 * zoom, origin.y + 800 * zoom]).toEqual([640, 480]);
});

test('keeps the floor of a cutscene above the lower bar', () => {
  const { origin, zoom, bar } = looking({ ...LARGE, kind: 'cutscene' }, SCREEN, { x: 0, y: 800 });
  expect([bar, origin.y + 800 * zoom]).toEqual([48, 480 - 48]);
});

test('shows a cutscene wide on an upright phone, and play close', () => {
  const phone = { width: 416, height: 900, resolution: 1 };
  const columns = (kind) => looking({ ...LARGE, kind }, phone, { x: 0, y: 0 }).sight.width / 16;
  expect([columns('cutscene'), columns('gameplay')]).toEqual([26, 16]);
});

test('scales smooth art by any share that leaves a tile whole pixels', () => {
  const zoom = (art) => looking({ ...LARGE, art }, { ...SCREEN, height: 600 }, { x: 0, y: 0 }).zoom;
  expect([zoom({}), zoom({ smooth: true })]).toEqual([3, 2.5]);
});

test('centres a scene that is too small to fill the screen', () => {
  const { origin, zoom } = looking({ width: 64, height: 64, tile: 16 }, SCREEN, { x: 0, y: 0 });
  expect([origin.x + 32 * zoom, origin.y + 32 * zoom]).toEqual([320, 240]);
});

test('fills the screen with pixel art at a whole number of device pixels', () => {
  const scene = { width: 768, height: 256, tile: 16, art: {} };
  const { zoom } = looking(scene, { width: 960, height: 540, resolution: 1.5 }, { x: 0, y: 0 });
  expect(zoom * 1.5).toBe(4);
});
