import { jest } from '@jest/globals';
import { heroAtGate } from '#shared/hero/entry';
import { DEFAULT_RULES, TIMINGS } from '#shared/rules';
import { ring } from '#shared/world/ring';
import { planFor, secondsToControl } from './plan.ts';

test.each([
  [{ cause: 'gate' }, 'right', 'slide-in-r', 'whole'],
  [{ cause: 'gate' }, 'left', 'slide-in-l', 'whole'],
  [{ cause: 'gate' }, 'top', 'slide-in-t', 'whole'],
  [{ cause: 'gate' }, 'bottom', 'slide-in-b', 'whole'],
  [{ cause: 'gate' }, 'door', 'fade', 'halves'],
  [{ cause: 'hazard' }, '', 'fade', 'halves'],
  [{ cause: 'death' }, '', 'fade', 'halves'],
  [{ cause: 'login' }, 'left', 'fade', 'halves'],
  [{ cause: 'script' }, 'left', 'fade', 'halves'],
  [{ cause: 'resume' }, '', 'none', 'cut'],
  [{ cause: 'gate', effect: 'none' }, 'left', 'none', 'cut'],
  [{ cause: 'gate', effect: 'split-rows' }, 'left', 'split-rows', 'halves'],
  [{ cause: 'script', effect: 'cross-fade' }, '', 'cross-fade', 'whole'],
])('%j by side "%s" plays %s', (cue, side, effect, kind) => {
  expect(planFor(cue, side, DEFAULT_RULES, false)).toMatchObject({ effect, kind });
});

test('the instant preset cuts, whatever the gate asks for', () => {
  const rules = { ...DEFAULT_RULES, timing: TIMINGS.instant };
  expect(planFor({ cause: 'gate', effect: 'fade' }, 'left', rules, false).kind).toBe('cut');
});

test('an effect that does not exist is reported once, and the default plays', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const plan = () => planFor({ cause: 'gate', effect: 'swirl' }, 'left', DEFAULT_RULES, false);
  expect([plan().effect, plan().effect]).toEqual(['slide-in-l', 'slide-in-l']);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('"swirl"')]]);
  warn.mockRestore();
});

test('a side entry leaves its two waits and its walk for the effect', () => {
  const scene = ring(2).scenes.get('ring0');
  const hero = heroAtGate(scene, DEFAULT_RULES, scene.gates[0], { visit: 1, facing: 1 });
  expect(secondsToControl(hero, scene, DEFAULT_RULES)).toBeCloseTo(0.165 + 0.4 + 0.33, 1);
});
