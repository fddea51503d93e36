import { describeInBrowser } from '../testing/browser.ts';
import { BLUE, near, RED, serveRig, YELLOW } from './testing/open-rig.ts';

describeInBrowser('the director under faults', (browser) => {
  const openRig = serveRig(browser);

  test('the context is lost twice mid-effect: the new scene shows and input returns', async () => {
    const page = await openRig();
    const seen = await page.evaluate(async () => {
      const { canvas, renderer } = rig.app;
      const event = (name) =>
        new Promise((done) =>
          canvas.addEventListener(name, () => setTimeout(done), { once: true }),
        );
      const control = renderer.gl.getExtension('WEBGL_lose_context');
      const lose = async (whileLost) => {
        control.loseContext();
        await event('webglcontextlost');
        rig.step(whileLost);
        control.restoreContext();
        await event('webglcontextrestored');
        rig.step();
      };
      rig.show('red');
      rig.director.replace(rig.scene('blue'), { effect: 'cross-fade', seconds: 1 });
      rig.step();
      await lose(0.25);
      const first = rig.at();
      await lose(0.25);
      const second = rig.at();
      await lose(1);
      const ended = [rig.at(), rig.director.inputLocked];
      rig.frame('slide-in-l', 0.25, 'blue', 'yellow');
      return { first, second, ended, next: [rig.at(0.25), rig.at(0.75)] };
    });
    expect(seen).toEqual({
      first: near([191, 0, 64]),
      second: near([128, 0, 128]),
      ended: [BLUE, false],
      next: [YELLOW, BLUE],
    });
  });

  test('the window changes size and density mid-effect: stills follow, and stay sharp', async () => {
    const page = await openRig();
    const seen = await page.evaluate(() => {
      rig.frame('progress-horizontal', 0.25);
      const line = new rig.pixi.Graphics().rect(150, 0, 0.5, 100).fill(0xffff00);
      const { scene } = rig.director;
      scene.view.parent.addChild(line);
      rig.app.renderer.resize(200, 100, 2);
      rig.step();
      return rig.read([0.24, 0.26, 299.5 / 400, 300.5 / 400, 301.5 / 400].map((x) => [x, 0.99]));
    });
    expect(seen).toEqual([BLUE, RED, RED, YELLOW, RED]);
  });

  test('no pointer event reaches a scene during a transition, and none is kept', async () => {
    const page = await openRig();
    await page.evaluate(() => {
      globalThis.clicks = [];
      const transition = rig.frame('move-in-l', 0.25);
      for (const { name, view } of [rig.director.scene, transition.scene]) {
        view.eventMode = 'static';
        view.on('pointerdown', () => clicks.push(name));
      }
      rig.step();
    });
    await page.mouse.click(100, 100);
    await page.mouse.click(500, 100);
    await page.evaluate(() => {
      rig.director.transition.finish();
      rig.step();
    });
    expect(await page.evaluate(() => clicks)).toEqual([]);
    await page.mouse.click(500, 100);
    expect(await page.evaluate(() => clicks)).toEqual(['blue']);
  });

  test('with reduced motion, every effect is a short fade', async () => {
    const page = await openRig({ reducedMotion: 'reduce' });
    const seen = await page.evaluate(() => {
      rig.reset({ width: 40, height: 30 });
      const timed = rig.kit.effectIds().map((effect) => {
        rig.show('red');
        const transition = rig.director.replace(rig.scene('blue'), { effect, seconds: 2 });
        rig.step();
        rig.step(0.075);
        const quarter = rig.at(0.1, 0.1);
        rig.step(0.23);
        return [quarter, transition.ended];
      });
      const driven = [0.2, 0.375, 0.8].map((t) => rig.frame('roto-zoom', t) && rig.at());
      return { timed, driven };
    });
    expect(seen.timed).toEqual(Array(42).fill([near([128, 0, 0]), true]));
    expect(seen.driven).toEqual([RED, near([128, 0, 0]), BLUE]);
  });

  test('over 500 transitions through all effects, textures, listeners and heap level off', async () => {
    const page = await openRig({ prepare: (fresh) => fresh.addInitScript(countGpuObjects) });
    const devtools = await page.context().newCDPSession(page);
    await page.evaluate(() => rig.reset({ width: 64, height: 48 }));
    async function play(count) {
      const counts = await page.evaluate(playTransitions, count);
      // A compiler thread can hold a scene for a moment. One that has leaked is held for good.
      const alive = () => page.evaluate(() => everyScene.filter((ref) => ref.deref()).length);
      let scenes = Infinity;
      for (let collections = 0; collections < 20 && scenes > 1; collections++) {
        await devtools.send('HeapProfiler.collectGarbage');
        scenes = await alive();
      }
      const { jsEventListeners } = await devtools.send('Memory.getDOMCounters');
      const { usedSize } = await devtools.send('Runtime.getHeapUsage');
      return { heap: usedSize, counts: { ...counts, jsEventListeners, scenes } };
    }
    const warm = await play(3 * 42);
    const after = await play(12 * 42);
    expect(warm.counts.gpu.Texture).toBeGreaterThan(2);
    expect(warm.counts.scenes).toBe(1);
    expect(after.counts).toEqual(warm.counts);
    expect(after.heap - warm.heap).toBeLessThan(500_000);
  }, 240_000);
});

/** Runs in the page: counts the WebGL objects that were made and not yet deleted. */
function countGpuObjects() {
  globalThis.gpu = {};
  const gl = WebGL2RenderingContext.prototype;
  for (const kind of [
    'Texture',
    'Buffer',
    'Framebuffer',
    'Renderbuffer',
    'Program',
    'VertexArray',
  ]) {
    gpu[kind] = 0;
    for (const [verb, change] of Object.entries({ create: 1, delete: -1 })) {
      const real = gl[verb + kind];
      gl[verb + kind] = function (...values) {
        gpu[kind] += change;
        return real.apply(this, values);
      };
    }
  }
}

/** Runs in the page. Each scene has a texture of its own, which it destroys in `cleanup`. */
function playTransitions(count) {
  const { BufferImageSource, Sprite, Texture } = rig.pixi;
  const ids = rig.kit.effectIds();
  globalThis.everyScene ??= [];
  for (let n = 0; n < count; n++) {
    const source = new BufferImageSource({ resource: new Uint8Array(4), width: 1, height: 1 });
    const view = new Sprite(new Texture({ source }));
    const scene = { view, cleanup: () => view.destroy(true) };
    everyScene.push(new WeakRef(scene));
    rig.director.replace(scene, { effect: ids[n % ids.length], seconds: 1 });
    // Every seventh is cut short by the next.
    for (const seconds of n % 7 === 0 ? [0, 0.3] : [0, 0.7, 0.3]) rig.step(seconds);
  }
  rig.log = [];
  const emitters = [rig.app.renderer, Texture.WHITE, Texture.WHITE.source, Texture.EMPTY.source];
  const pixiListeners = emitters.map((emitter) =>
    emitter.eventNames().reduce((sum, name) => sum + emitter.listenerCount(name), 0),
  );
  return { gpu, pixiListeners, tickers: rig.pixi.Ticker.system.count };
}
