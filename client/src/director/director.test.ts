import { describeInBrowser } from '../testing/browser.ts';
import { BLACK, BLUE, GREEN, near, RED, serveRig, YELLOW } from './testing/open-rig.ts';

describeInBrowser('the director', (browser) => {
  const openRig = serveRig(browser);
  let page;
  beforeAll(async () => {
    page = await openRig({ allowErrors: /on purpose/ });
  });
  beforeEach(() => page.evaluate(() => rig.reset()));

  test('runs the hooks once each and in order, inside the input lock', async () => {
    const seen = await page.evaluate(() => {
      rig.show('red');
      rig.director.replace(rig.scene('blue'), { effect: 'fade', seconds: 1 });
      const asked = [...rig.log];
      rig.step(5);
      const started = rig.log.splice(0);
      rig.step(0.25);
      const quarter = rig.at();
      rig.step(0.75);
      return { asked, started, quarter, ended: rig.log, last: rig.at() };
    });
    expect(seen).toEqual({
      asked: [],
      started: ['lock', 'red exiting', 'blue enter'],
      quarter: near([128, 0, 0]),
      ended: ['unlock', 'red exit', 'blue entered', 'red cleanup'],
      last: BLUE,
    });
  });

  test('starts from an empty scene when nothing is running', async () => {
    const seen = await page.evaluate(() => {
      rig.director.replace(rig.scene('blue'), { effect: 'slide-in-l', seconds: 1 });
      rig.step();
      rig.step(0.25);
      return [rig.at(0.25), rig.at(0.75)];
    });
    expect(seen).toEqual([BLUE, GREEN]);
  });

  test('keeps a pushed-down scene, and cleans up the popped one', async () => {
    const seen = await page.evaluate(() => {
      rig.show('red');
      rig.director.push(rig.scene('blue'), { effect: 'move-in-r' }).finish();
      rig.step();
      const pushed = [rig.at(), rig.log.splice(0).join()];
      rig.director.pop({ effect: 'move-out-r' }).finish();
      rig.step();
      return [...pushed, rig.at(), rig.log.join()];
    });
    expect(seen).toEqual([
      BLUE,
      'lock,red exiting,blue enter,unlock,red exit,blue entered',
      RED,
      'lock,blue exiting,red enter,unlock,blue exit,red entered,blue cleanup',
    ]);
    await expect(page.evaluate(() => rig.director.pop())).rejects.toThrow('no scene to go back to');
  });

  test('lets a second request replace one that has not started', async () => {
    const seen = await page.evaluate(async () => {
      rig.show('red');
      const first = rig.director.replace(rig.scene('blue'), { effect: 'fade' });
      const second = rig.director.replace(rig.scene('yellow'));
      rig.step();
      const blue = rig.log.filter((line) => line.startsWith('blue'));
      return [await first.done, await second.done, rig.at(), blue];
    });
    expect(seen).toEqual([false, true, YELLOW, ['blue cleanup']]);
  });

  test('ends on the last scene after a fast there and back, and never cleans that up', async () => {
    const seen = await page.evaluate(() => {
      const red = rig.show('red');
      rig.director.replace(rig.scene('blue'), { effect: 'slide-in-r', seconds: 1 });
      rig.step();
      rig.step(0.3);
      rig.director.replace(red, { effect: 'slide-in-l', seconds: 1 });
      rig.step();
      rig.step(1);
      return [rig.at(), rig.log.join()];
    });
    expect(seen).toEqual([
      RED,
      'lock,red exiting,blue enter,red exit,blue entered,' +
        'blue exiting,red enter,unlock,blue exit,red entered,blue cleanup',
    ]);
  });

  test('plays half of a one-scene effect with no scene ahead, holds, and goes on', async () => {
    const seen = await page.evaluate(() => {
      rig.show('red');
      const transition = rig.director.replace(undefined, { effect: 'fade', seconds: 1 });
      rig.step();
      rig.step(10);
      const held = [transition.holding, rig.at()];
      transition.scene = rig.scene('blue');
      rig.step(0.25);
      const resumed = [transition.holding, rig.at()];
      rig.step(0.25);
      return [held, resumed, transition.ended];
    });
    expect(seen).toEqual([[true, BLACK], [false, near([0, 0, 128])], true]);
  });

  test('gives a cover the part of a scene that is not ready, then lifts it', async () => {
    const seen = await page.evaluate(() => {
      rig.show('red');
      const blue = { ...rig.scene('blue'), ready: false };
      const transition = rig.director.replace(blue, { effect: 'slide-in-l', seconds: 1 });
      rig.step();
      rig.step(0.25);
      const sliding = [rig.at(0.25), rig.at(0.75)];
      rig.step(10);
      const held = [transition.holding, rig.at(), rig.log.includes('blue enter')];
      blue.ready = true;
      rig.step(0.1);
      const lifting = rig.at();
      rig.step(0.1);
      return [sliding, held, lifting, transition.ended];
    });
    expect(seen).toEqual([[BLACK, RED], [true, BLACK, false], near([0, 0, 128]), true]);
  });

  test('does not flash the old scene when a holding transition is replaced', async () => {
    const seen = await page.evaluate(() => {
      rig.show('red');
      rig.director.replace(undefined, { effect: 'fade' }).finish();
      rig.step();
      rig.director.replace(rig.scene('blue'), { effect: 'fade' });
      rig.step();
      const first = rig.at();
      rig.step(1);
      return [first, rig.at(), rig.log.join()];
    });
    expect(seen).toEqual([
      BLACK,
      BLUE,
      'lock,red exiting,blue enter,unlock,red exit,blue entered,red cleanup',
    ]);
  });

  test('follows a driven progress both ways, and not the clock', async () => {
    const seen = await page.evaluate(() => {
      const transition = rig.frame('fade', 0.75);
      rig.step(10);
      const late = rig.at();
      transition.progress = 0.25;
      rig.step();
      const early = rig.at();
      transition.progress = 1;
      rig.step();
      return [late, early, rig.at(), rig.director.inputLocked];
    });
    expect(seen).toEqual([near([0, 0, 128]), near([128, 0, 0]), BLUE, false]);
  });

  test('runs back to the old scene when cancelled', async () => {
    const seen = await page.evaluate(async () => {
      const transition = rig.frame('fade', 0.5);
      rig.log = [];
      transition.cancel();
      rig.step(0.075);
      const rewinding = rig.at();
      rig.step(1);
      return [rewinding, rig.at(), await transition.done, rig.log.join()];
    });
    expect(seen).toEqual([
      near([128, 0, 0]),
      RED,
      false,
      'unlock,blue exiting,blue exit,red entered,blue cleanup',
    ]);
  });

  test('plays an effect from a scene to itself, with no hooks', async () => {
    const seen = await page.evaluate(() => {
      const red = rig.show('red');
      rig.director.replace(red, { effect: 'slide-in-l', seconds: 1 });
      rig.step();
      red.view.tint = 0xffff00;
      rig.step(0.25);
      const halves = [rig.at(0.25), rig.at(0.75)];
      rig.step(1);
      return [halves, rig.at(), rig.log];
    });
    expect(seen).toEqual([[YELLOW, RED], YELLOW, ['lock', 'unlock']]);
  });

  test('goes on when a hook or an effect throws', async () => {
    const seen = await page.evaluate(() => {
      const fail = () => {
        throw new Error('on purpose');
      };
      rig.kit.registerEffect({ id: 'broken', draw: fail });
      rig.show('red').onExit = fail;
      rig.director.replace(rig.scene('blue'), { effect: 'broken', seconds: 1 });
      rig.step();
      rig.step(0.25);
      const quarter = rig.at();
      rig.step(1);
      return [quarter, rig.at(), rig.log.slice(-2)];
    });
    expect(seen).toEqual([near([128, 0, 0]), BLUE, ['blue entered', 'red cleanup']]);
  });

  test.each([
    [{ effect: 'swirl' }, 'There is no effect "swirl".'],
    [{ effect: 'fade', seconds: -1 }, 'lasts 0 seconds or more, not -1'],
  ])('refuses %j', async (options, message) => {
    const ask = page.evaluate((bad) => rig.director.replace(rig.scene('red'), bad), options);
    await expect(ask).rejects.toThrow(message);
  });
});
