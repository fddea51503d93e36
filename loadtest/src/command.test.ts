import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runWaygate, tempFolder } from '#server/testing/nodes';

async function load(args, files = {}) {
  const cwd = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { WAYGATE_DATABASE: join(cwd, 'real.db') };
  const result = await runWaygate(['load', ...args, '--json', 'out.json'], { cwd, env }).exited;
  const out = join(cwd, 'out.json');
  expect(existsSync(env.WAYGATE_DATABASE)).toBe(false);
  return { ...result, report: existsSync(out) && JSON.parse(readFileSync(out, 'utf8')) };
}

test('bots cross on a node of its own, and the audit passes', async () => {
  const { status, stdout, stderr, report } = await load(
    'ring:4 --players 20 --seconds 6 --timing instant --rtt 20'.split(' '),
  );
  expect(report).toMatchObject({ players: 20, failed: 0, duplicated: 0, lost: 0, stranded: 0 });
  expect(report.crossings).toBeGreaterThanOrEqual(20);
  expect(report.handoffMs.p50).toBeGreaterThan(0);
  expect(stderr).toMatch(/6\/6 s {2}20 players {2}\d+ crossings/);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/audit +passed/)]);
});

test('crossings that fail make the run fail', async () => {
  const game = "export default { world: 'ring:2', timing: 'instant', admit: () => 'unavailable' }";
  const { status, report } = await load('game.js --players 3 --seconds 5'.split(' '), {
    'game.js': game,
  });
  expect(report.failed).toBeGreaterThan(0);
  expect(status).toBe(1);
});

test.each([
  [['--players', 'many'], /--players.*Expected a whole number from 1 to 10000/],
  [['gone.ldtk'], /^waygate: .*gone\.ldtk/],
  [['--database', 'x.db'], /--database goes with --url/],
])('bad usage %j exits 2 with its cause', async (args, message) => {
  expect(await load(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
