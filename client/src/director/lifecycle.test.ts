import fc from 'fast-check';
import { describeInBrowser } from '../testing/browser.ts';
import { serveRig } from './testing/open-rig.ts';

const ACTS = ['replace', 'push', 'pop', 'give', 'ready', 'finish', 'cancel', 'step', 'step'];
const actions = fc.array(
  fc.record({
    act: fc.constantFrom(...ACTS),
    scene: fc.constantFrom('a', 'b', 'c', undefined),
    effect: fc.constantFrom('none', 'fade', 'slide-in-l'),
    seconds: fc.constantFrom(0, 0.4, 2),
  }),
  { maxLength: 40, size: 'max' },
);

/** A stay begins with `enter`, and may nearly end several times before it does. */
const STAY = 'enter (entered |exiting entered )*exiting exit ';
/** A scene can be let go of unseen, and be handed to the director again afterwards. */
const LIFE = new RegExp(`^((${STAY})*cleanup )*$`);

describeInBrowser("the scenes' lifecycle", (browser) => {
  const openRig = serveRig(browser);

  test('holds in any order of requests, and every transition ends', async () => {
    const page = await openRig();
    const holds = async (list) => {
      const { log, unended, locked, misshown } = await page.evaluate(act, list);
      const lifeOf = (name) =>
        log
          .filter((line) => line.startsWith(`${name} `))
          .map((line) => `${line.slice(2)} `)
          .join('');
      for (const name of 'abc') expect(lifeOf(name)).toMatch(LIFE);
      expect({ unended, locked, misshown }).toEqual({ unended: 0, locked: false, misshown: false });
    };
    await fc.assert(fc.asyncProperty(actions, holds), { numRuns: 100 });
  });
});

/** Runs in the page. */
function act(list) {
  rig.reset({ width: 8, height: 8 });
  const { director } = rig;
  const scenes = { a: rig.scene('a'), b: rig.scene('b'), c: { ...rig.scene('c'), ready: false } };
  const asked = [];
  const give = (scene) => {
    if (director.transition && !director.transition.scene) director.transition.scene = scene;
  };
  const acts = {
    replace: (scene, options) => asked.push(director.replace(scene, options)),
    push: (scene, options) => asked.push(director.push(scene, options)),
    pop: (_, options) => asked.push(director.pop(options)),
    give,
    ready: () => Object.assign(scenes.c, { ready: true }),
    finish: () => director.transition?.finish(),
    cancel: () => director.transition?.cancel(),
    step: (_, { seconds }) => director.update(seconds),
  };
  for (const { act, scene, ...options } of list) {
    try {
      acts[act](scenes[scene], options);
    } catch (error) {
      if (!/no scene to go back to|chooses its own scene/.test(error.message)) throw error;
    }
  }
  director.update(0);
  give(scenes.a);
  acts.ready();
  director.update(5);
  const shown = Object.values(scenes).filter(({ view }) => view.parent);
  const outcome = {
    unended: asked.filter(({ ended }) => !ended).length,
    locked: director.inputLocked,
    misshown: shown.length > 1 || shown[0] !== director.scene,
  };
  director.destroy();
  return { ...outcome, log: rig.log };
}
