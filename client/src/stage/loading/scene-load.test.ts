import { jest } from '@jest/globals';
import { STAGE_LIMITS } from '../limits.ts';
import { SceneLoad } from './scene-load.ts';

const EVENTS = [
  'fetchComplete',
  'willActivate',
  'activationComplete',
  'complete',
  'startCalled',
  'finish',
];
const NEVER = new Promise(() => {});
let logged;

beforeEach(() => {
  jest.useFakeTimers();
  logged = jest.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => {
  jest.useRealTimers();
  logged.mockRestore();
});

function watched(own = {}) {
  const log = [];
  const names = ['fetch', 'activate', 'unload', 'start', 'extras'];
  const steps = Object.fromEntries(names.map((name) => [name, async () => void log.push(name)]));
  const load = new SceneLoad('cave', { ...steps, ...own });
  for (const event of EVENTS) load.on(event, () => log.push(event));
  return { load, log };
}

test('runs its phases and events in order, and keeps their times', async () => {
  const { load, log } = watched({ fetch: () => new Promise((done) => setTimeout(done, 70)) });
  void load.prepare();
  await jest.advanceTimersByTimeAsync(100);
  expect(log.splice(0)).toEqual([
    'fetchComplete',
    'willActivate',
    'activate',
    'activationComplete',
  ]);
  await load.arrive();
  expect(log).toEqual(['unload', 'complete', 'start', 'startCalled', 'extras', 'finish']);
  expect(Object.entries(load.phases).map(([name, { begin, end }]) => [name, end - begin])).toEqual([
    ['fetchBlocked', 0],
    ['fetch', 70],
    ['activationBlocked', 0],
    ['activation', 0],
    ['unload', 0],
    ['start', 0],
    ['extras', 0],
  ]);
});

test('the game can hold back the fetch, and then the activation', async () => {
  const { load, log } = watched();
  load.holdFetch(new Promise((done) => setTimeout(done, 100)));
  load.on('fetchComplete', () => load.holdActivation(new Promise((done) => setTimeout(done, 100))));
  void load.prepare();
  await jest.advanceTimersByTimeAsync(99);
  expect(log).toEqual([]);
  await jest.advanceTimersByTimeAsync(99);
  expect(log).toEqual(['fetch', 'fetchComplete']);
  await jest.advanceTimersByTimeAsync(2);
  expect(log.at(-1)).toBe('activationComplete');
});

test('a listener that throws, a hold that fails and one that never ends are logged and passed', async () => {
  const { load, log } = watched();
  load.on('fetchComplete', () => {
    throw new Error('on purpose');
  });
  load.holdFetch(Promise.reject(new Error('on purpose')));
  load.holdActivation(NEVER);
  void load.prepare();
  await jest.advanceTimersByTimeAsync(STAGE_LIMITS.holdMs);
  expect(log.at(-1)).toBe('activationComplete');
  expect(logged).toHaveBeenCalledTimes(3);
});

test.each([
  ['fails', () => Promise.reject(new Error('gone')), 'gone'],
  ['never ends', () => NEVER, 'it is slow to arrive'],
])('a fetch that %s is explained, and the scene is still activated', async (_, fetch, message) => {
  const { load, log } = watched({ fetch });
  void load.prepare();
  await jest.advanceTimersByTimeAsync(STAGE_LIMITS.fetchMs);
  expect([load.error.message, log.at(-1)]).toEqual([message, 'activationComplete']);
});

test('a cancelled load builds nothing', async () => {
  const { load, log } = watched();
  load.on('willActivate', () => {
    load.cancelled = true;
  });
  await load.prepare();
  expect(log).toEqual(['fetch', 'fetchComplete', 'willActivate']);
});

test('art that comes late is no longer an error', async () => {
  const late = STAGE_LIMITS.fetchMs + 100;
  const { load } = watched({ fetch: () => new Promise((done) => setTimeout(done, late)) });
  void load.prepare();
  await jest.advanceTimersByTimeAsync(late - 1);
  expect(load.error).toBeDefined();
  await jest.advanceTimersByTimeAsync(1);
  expect(load.error).toBeUndefined();
});
