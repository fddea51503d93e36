import { DEFAULT_LIMITS } from '#shared/limits';
import { Ticker } from './ticker.ts';

/** The waits that a ticker asks for, when each tick of its one room takes `tickMs`. */
function waitsOf(tickMs) {
  let [now, next] = [0, undefined];
  const waits = [];
  const after = (ms, call) => {
    waits.push(Math.round(ms));
    next = () => call((now += ms));
    return () => {};
  };
  const ticker = new Ticker({
    clock: { now: () => now, after },
    limits: DEFAULT_LIMITS,
    game: { rules: { tickRate: 25 } },
    observer: { ticked() {} },
    watchdog: { each: (rooms, visit) => rooms.forEach(visit), run: (_, work) => work() },
  });
  ticker.add({ awake: true, tick: () => (now += tickMs), patch() {} });
  while (waits.length < 20) next();
  return waits.slice(1);
}

test('ticks keep their pace, whatever each one takes', () => {
  expect(new Set(waitsOf(0))).toEqual(new Set([40]));
  expect(new Set(waitsOf(25))).toEqual(new Set([15]));
});

test('an overloaded node still leaves time between ticks for its sockets and its database', () => {
  const waits = waitsOf(60);
  expect([waits[0], Math.min(...waits), Math.max(...waits)]).toEqual([30, 30, 100]);
});
