import { BLUE, GREEN, near, RED, serveRig, YELLOW } from '../director/testing/open-rig.ts';
import { describeInBrowser } from '../testing/browser.ts';
import { effectIds, findEffect } from './registry.ts';
import { CHECKS, sample } from './testing/checks.ts';
import { CURL, LANDINGS } from './testing/landings.ts';

const REFERENCE = { width: 640, height: 480, resolution: 1 };
const DENSE = { width: 320, height: 240, resolution: 1.5 };
const WIDE = { width: 576, height: 324, resolution: 1 };
const TALL = { width: 144, height: 240, resolution: 2 };

const isFourByThree = ({ width, height }) => width * 3 === height * 4;
const differs = (a, b, by = 2) => a.some((channel, n) => !(Math.abs(channel - b[n]) <= by));

test('every effect has its checks', () => {
  const checked = new Set([...CHECKS.map(({ id }) => id), 'turn-off-tiles']);
  expect([...checked].sort()).toEqual(effectIds().sort());
  expect(checked.size).toBe(42);
});

describeInBrowser('effects', (browser) => {
  const openRig = serveRig(browser);
  let page;
  beforeAll(async () => {
    page = await openRig();
  });

  // As text, because thousands of small arrays cross to the page slowly.
  const read = async (...frame) =>
    JSON.parse(
      await page.evaluate((text) => {
        const [points, ...what] = JSON.parse(text);
        rig.frame(...what);
        return JSON.stringify(rig.read(points));
      }, JSON.stringify(frame)),
    );

  async function expectProbes({ id, t, probes }) {
    const seen = await read(probes, id, t);
    const results = probes.map(([x, y, wanted], n) => ({ t, x, y, wanted, seen: seen[n] }));
    expect(results.length).toBeGreaterThan(0);
    expect(results.filter(({ wanted, seen }) => differs(wanted, seen)).slice(0, 3)).toEqual([]);
  }

  /** In the ramp scenes, red is u, green is v, and blue tells the two apart. */
  async function expectLanding({ id, t, role, from, lands }, { width, height }) {
    const places = from.map(([u, v]) => lands(u * width, v * height, width, height));
    const points = places.map(([x, y]) => [x / width, y / height]);
    const wanted = from.map(([u, v]) => near([u * 255, v * 255, role === 'out' ? 64 : 192], 3));
    expect(await read(points, id, t, 'outRamp', 'inRamp')).toEqual(wanted);
  }

  async function expectTilesGone({ width, height }) {
    const columns = Math.floor((12 * width) / height);
    const tiles = Array.from({ length: 12 * columns }, (_, n) => [
      n % columns,
      Math.floor(n / columns),
    ]);
    const within = (share) => tiles.map(([i, j]) => [(i + share) / columns, (j + share) / 12]);
    const seen = await read([...within(0.1), ...within(0.9)], 'turn-off-tiles', 0.25);
    const first = seen.splice(0, tiles.length);
    expect(seen).toEqual(first);
    expect(first.filter((color) => !differs(color, BLUE))).toHaveLength(3 * columns);
    expect(first.filter((color) => !differs(color, RED))).toHaveLength(9 * columns);
  }

  /** At t = 0.5, tiles are whole on one side of the middle diagonal and shrunk on the other. */
  async function expectDiagonal(id, { width, height }) {
    const columns = Math.floor((12 * width) / height);
    const probes = Array.from({ length: 12 * columns }, (_, n) => {
      const [i, j] = [n % columns, Math.floor(n / columns)];
      const ratio = (i + j) / ((columns + 12) / 2);
      const size = (id === 'fade-tr' ? ratio : 1 / ratio) ** 6;
      const clear = size >= 1 || size < 0.6;
      return clear ? [[(i + 0.1) / columns, 1 - (j + 0.1) / 12, size >= 1 ? RED : BLUE]] : [];
    });
    await expectProbes({ id, t: 0.5, probes: probes.flat() });
  }

  describe.each([REFERENCE, DENSE, WIDE, TALL])('at $width × $height × $resolution', (size) => {
    beforeAll(() => page.evaluate((options) => rig.reset(options), size));

    test.each(effectIds())('%s', async (id) => {
      expect.hasAssertions();
      for (const check of CHECKS) {
        if (check.id === id && (check.anyShape || isFourByThree(size))) await expectProbes(check);
      }
      for (const landing of isFourByThree(size) ? [] : LANDINGS) {
        if (landing.id === id) await expectLanding(landing, size);
      }
      if (id === 'turn-off-tiles') await expectTilesGone(size);
      if (id === 'fade-tr' || id === 'fade-bl') await expectDiagonal(id, size);
    });
  });

  describe('on a wide screen', () => {
    beforeAll(() => page.evaluate((options) => rig.reset(options), WIDE));

    test('a turning page shows its back over its front', () => expectLanding(CURL, WIDE));

    test('a flip that reaches past the eye is clipped there', async () => {
      const probes = sample((x) => (x > 0.55 ? GREEN : undefined));
      await expectProbes({
        id: 'flip-x-left-over',
        t: 0.47,
        probes: [[0.05, 0.5, RED], ...probes],
      });
    });
  });

  describe('on a small screen', () => {
    beforeAll(() => page.evaluate(() => rig.reset({ width: 160, height: 120 })));

    test.each(effectIds())('%s starts on the old scene and ends on the new', async (id) => {
      // A slide's scenes overlap in the last half pixel.
      await expectProbes({
        id,
        t: 0,
        probes: sample((x, y) => (Math.max(x, y) < 0.99 ? RED : undefined)),
      });
      await expectProbes({ id, t: 1, probes: sample(() => BLUE) });
    });

    test.each(effectIds().filter((id) => findEffect(id).oneScene))(
      '%s shows neither scene while it holds',
      async (id) => {
        const seen = await page.evaluate(
          ([effect, points]) => {
            rig.show('red');
            const transition = rig.director.replace(undefined, { effect });
            transition.finish();
            rig.director.update(0);
            const colors = new Set(rig.read(points).map(String));
            return [transition.holding, colors.size, colors.has('255,0,0')];
          },
          [id, sample((x, y) => (x < 0.1 || x === y ? RED : undefined))],
        );
        expect(seen).toEqual([true, 1, false]);
      },
    );

    test.each([
      ['slide-in-l', 0.25, [0.75, 0.5], YELLOW, [0.25, 0.5], YELLOW],
      ['progress-horizontal', 0.25, [0.75, 0.5], RED, [0.1, 0.5], YELLOW],
      ['progress-in-out', 0.5, [0.1, 0.5], YELLOW, [0.5, 0.5], BLUE],
      ['cross-fade', 0.5, [0.1, 0.5], [128, 0, 128], [0.5, 0.5], [128, 0, 128]],
    ])('%s freezes only its stills', async (id, t, inOld, old, inNew, fresh) => {
      const seen = await page.evaluate(
        ([effect, progress, points]) => {
          const transition = rig.frame(effect, 0);
          rig.director.scene.view.tint = transition.scene.view.tint = 0xffff00;
          transition.progress = progress;
          rig.director.update(0);
          return rig.read(points);
        },
        [id, t, [inOld, inNew]],
      );
      expect(seen).toEqual([near(old), near(fresh)]);
    });

    test("a game's own effect plays, and so does its reverse", async () => {
      const back = await page.evaluate(() => {
        rig.kit.registerEffect({
          id: 'doors',
          draw(frame, t) {
            const half = { y: 0, width: frame.width / 2, height: frame.height };
            frame.scene('in');
            frame.piece('out', { ...half, x: 0 }, { ...half, x: -t * half.width });
            frame.piece('out', { ...half, x: half.width }, { ...half, x: (1 + t) * half.width });
          },
        });
        return rig.kit.reverseOf('doors');
      });
      const gap = (width, inside, outside) =>
        sample((x) => (Math.abs(x - 0.5) < width / 2 ? inside : outside));
      await expectProbes({ id: 'doors', t: 0.25, probes: gap(0.25, BLUE, RED) });
      await expectProbes({ id: back, t: 0.25, probes: gap(0.75, RED, BLUE) });
    });
  });
});
