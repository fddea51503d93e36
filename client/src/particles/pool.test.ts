import { BLUE, GREEN, near, RED, serveRig, YELLOW } from '../director/testing/open-rig.ts';
import { describeInBrowser } from '../testing/browser.ts';

describeInBrowser('the particle pool', (browser) => {
  const openRig = serveRig(browser);
  let page;
  beforeAll(async () => {
    page = await openRig();
  });
  beforeEach(() =>
    page.evaluate(() => {
      globalThis.pool?.destroy();
      globalThis.pool = new rig.kit.ParticlePool({ capacity: 1000 });
      rig.app.stage.addChild(pool.view);
      const big = { count: 1, speed: 0, variety: 0, startSize: 100, endSize: 100 };
      globalThis.preset = (fields) => rig.kit.parseParticlePreset({ ...big, ...fields });
      globalThis.imageOf = (color) => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 2, height: 2 });
        Object.assign(canvas.getContext('2d'), { fillStyle: color }).fillRect(0, 0, 2, 2);
        return canvas.toDataURL();
      };
    }),
  );

  test('draws each particle with its image, colour and blend, until its life is over', async () => {
    const seen = await page.evaluate(() => {
      const red = { colors: ['#ff0000'] };
      pool.burst(preset({ ...red, image: 'square' }), { x: 160, y: 240 });
      pool.burst(preset({ ...red, image: 'disc', blend: 'add' }), { x: 480, y: 240 });
      const corner = (x) => rig.at((x + 45) / 640, (240 + 45) / 480);
      pool.update(0);
      const born = [rig.at(0.25), corner(160), rig.at(0.75), corner(480), pool.used, pool.free];
      pool.update(0.5);
      const faded = rig.at(0.25);
      pool.update(0.5);
      return { born, faded, gone: [rig.at(0.25), pool.free] };
    });
    expect(seen).toEqual({
      born: [RED, RED, YELLOW, GREEN, 2, 998],
      faded: near([128, 128, 0]),
      gone: [GREEN, 1000],
    });
  });

  test("draws a preset's own image, and says when one cannot be read", async () => {
    const seen = await page.evaluate(async () => {
      const own = preset({ image: imageOf('#00f') });
      await pool.load(own);
      pool.burst(own, { x: 320, y: 240 });
      pool.update(0);
      const broken = pool.load(preset({ image: 'data:image/png;base64,AAAA' }));
      return [rig.at(), await broken.catch((error) => error.message)];
    });
    expect(seen).toEqual([BLUE, expect.stringContaining('not a picture')]);
  });

  test('lets go of images that are out of use, and limits those in use', async () => {
    const seen = await page.evaluate(() => {
      const show = (n) => pool.burst(preset({ image: imageOf(`rgb(${n} 0 0)`) }), { x: 0, y: 0 });
      for (let n = 0; n < 40; n++) {
        show(n);
        pool.update(2);
      }
      const kept = pool.view.children.length;
      try {
        for (let n = 0; n < 17; n++) show(n);
      } catch (error) {
        return [kept, pool.used, error.message];
      }
    });
    expect(seen).toEqual([16, 16, 'A pool shows at most 16 images at once.']);
  });

  test('leaves no buffer on the GPU when it is destroyed', async () => {
    const [before, drawn, after] = await page.evaluate(() => {
      const live = () =>
        Object.values(rig.app.renderer.buffer._managedBuffers.items).filter(Boolean).length;
      const counts = [live()];
      pool.burst(preset({}), { x: 0, y: 0 });
      pool.update(0);
      rig.step();
      counts.push(live());
      pool.destroy();
      return [...counts, live()];
    });
    expect(drawn).toBeGreaterThan(before);
    expect(after).toBe(before);
  });
});
