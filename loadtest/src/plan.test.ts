import { planOf } from './plan.ts';

const plan = (flags) => planOf(undefined, { scenario: 'roam', latency: 250, ...flags });

test.each([
  [{ url: 'ws://game.example' }, /--url: expected an http/],
  [{ database: 'real.db' }, /--database goes with --url/],
  [{ connect: 'caddy' }, /--connect goes with --url/],
  [{ databaseFile: '/no/such/file' }, /--database-file.*cannot read/],
  [{ redis: 'redis://cache' }, /--redis needs --nodes 2/],
  [{ fault: 'redis' }, /it needs --nodes 2/],
  [{ fault: 'database', database: 'postgres://db/load' }, /leave out --database/],
  [{ html: '/no/such/folder/report.html' }, /--html: .*no such file/],
])('%j is refused before anything starts', (flags, message) => {
  expect(() => plan(flags)).toThrow(message);
});

test.each([
  [{}, 'drop pause drain kill'],
  [{ nodes: 2 }, 'redis database drop pause drain kill'],
  [{ nodes: 2, database: 'postgres://db/load' }, 'redis drop pause drain kill'],
])('with %j, all faults are %s', (flags, faults) => {
  expect(plan({ ...flags, fault: 'all' }).faults.join(' ')).toBe(faults);
});

test('in the demo, bots begin in the town unless told otherwise; in any other world, at its start', () => {
  const startOf = (world, flags) =>
    planOf(world, { scenario: 'roam', ...flags }).source.flags.start;
  const starts = [startOf(undefined), startOf(undefined, { start: 'mill' }), startOf('ring:2')];
  expect(starts).toEqual(['town', 'mill', undefined]);
});
