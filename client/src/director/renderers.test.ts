import { CHECKS } from '../effects/testing/checks.ts';
import { describeInBrowser } from '../testing/browser.ts';
import { BLACK, BLUE, near, serveRig } from './testing/open-rig.ts';

const WEBGPU_IN_SOFTWARE = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

describeInBrowser(
  "the director on Pixi's other renderers",
  (browser) => {
    const openRig = serveRig(browser);

    test('WebGPU draws the effects as WebGL does', async () => {
      const page = await openRig({ renderer: 'webgpu' });
      expect(await page.evaluate(() => rig.app.renderer.name)).toBe('webgpu');
      const ids = [
        'fade',
        'cross-fade',
        'move-in-t',
        'flip-angular-left-over',
        'page-turn-forward',
      ];
      for (const { id, t, probes } of CHECKS.filter((check) => ids.includes(check.id))) {
        const few = probes.filter((_, n) => n < 4 || n % 97 === 0);
        const seen = await page.evaluate(
          ([effect, progress, points]) => rig.frame(effect, progress) && rig.read(points),
          [id, t, few],
        );
        expect({ id, seen }).toEqual({ id, seen: few.map(([, , color]) => near(color)) });
      }
    });

    test('the canvas renderer fades, whatever the effect', async () => {
      const page = await openRig({ renderer: 'canvas' });
      const seen = await page.evaluate(() => {
        rig.show('red');
        const transition = rig.director.replace(undefined, { effect: 'roto-zoom' });
        const after = (seconds) => {
          rig.step(seconds);
          return rig.at(0.1, 0.1);
        };
        rig.step();
        const leaving = [after(0.075), after(1)];
        transition.scene = rig.scene('blue');
        return [rig.app.renderer.name, ...leaving, after(0.075), after(1)];
      });
      expect(seen).toEqual(['canvas', near([128, 0, 0]), BLACK, near([0, 0, 128]), BLUE]);
    });
  },
  WEBGPU_IN_SOFTWARE,
);
