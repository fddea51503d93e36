// The page that the director's and the effects' tests drive, one stepped frame at a time.
import * as pixi from 'pixi.js';
import * as kit from '../../pixi.ts';

const COLORS = { red: 0xff0000, blue: 0x0000ff, yellow: 0xffff00, white: 0xffffff };
const HOOKS = {
  onEnter: 'enter',
  onEnterTransitionDidFinish: 'entered',
  onExitTransitionDidStart: 'exiting',
  onExit: 'exit',
  cleanup: 'cleanup',
};

const app = new pixi.Application();
const preference = [new URLSearchParams(location.search).get('renderer') ?? 'webgl'];
await app.init({ width: 640, height: 480, background: 0x00ff00, autoStart: false, preference });
document.body.append(app.canvas);
// In software, a shader pays at every pixel for each texture that it could choose.
if (preference[0] === 'webgl') app.renderer.limits.maxBatchableTextures = 4;

/** A texture whose red is u and whose green is v, so that a pixel tells where it came from. */
function ramp(blue) {
  const canvas = new OffscreenCanvas(256, 256);
  const image = new ImageData(256, 256);
  for (let at = 0; at < 256 * 256; at++) image.data.set([at & 255, at >> 8, blue, 255], at * 4);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return pixi.Texture.from(canvas);
}
const RAMPS = { outRamp: ramp(64), inRamp: ramp(192) };

const rig = {
  pixi,
  kit,
  app,
  director: undefined,
  log: [],

  reset({ width = 640, height = 480, resolution = 1, ...options } = {}) {
    rig.director?.destroy();
    app.renderer.resize(width, height, resolution);
    const onInputLock = (locked) => rig.log.push(locked ? 'lock' : 'unlock');
    rig.director = new kit.Director(app.renderer, { onInputLock, ...options });
    app.stage.addChild(rig.director.view);
    rig.log = [];
  },

  /** A scene that fills the screen with a colour or a ramp, and logs its hooks under that name. */
  scene(name) {
    const view = new pixi.Sprite({ texture: RAMPS[name] ?? pixi.Texture.WHITE });
    view.tint = COLORS[name] ?? 0xffffff;
    const scene = { name, view, update: () => view.setSize(app.screen.width, app.screen.height) };
    for (const [hook, word] of Object.entries(HOOKS)) {
      scene[hook] = () => rig.log.push(`${name} ${word}`);
    }
    return scene;
  },

  /** Cuts to a new scene and forgets the log so far. */
  show(name) {
    const scene = rig.scene(name);
    rig.director.replace(scene);
    rig.director.update(0);
    rig.log = [];
    return scene;
  },

  step(seconds = 0) {
    rig.director.update(seconds);
    app.render();
  },

  /** Renders, and reads the canvas at points given as fractions of the screen. */
  read(points) {
    app.render();
    const { width, height } = app.canvas;
    const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    copy.drawImage(app.canvas, 0, 0);
    const pixels = copy.getImageData(0, 0, width, height).data;
    return points.map(([x, y]) => {
      const at = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
      return [...pixels.subarray(at, at + 3)];
    });
  },

  at(x = 0.5, y = 0.5) {
    return rig.read([[x, y]])[0];
  },

  /** Draws one frame of an effect alone. */
  frame(effect, t, from = 'red', to = 'blue') {
    rig.show(from);
    const transition = rig.director.replace(rig.scene(to), { effect, driven: true });
    transition.progress = t;
    rig.director.update(0);
    return transition;
  },
};

rig.reset();
globalThis.rig = rig;
