import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { packageRoot } from '../../package-paths.ts';

/** In a process of its own: inside Jest's sandbox it runs several times slower. */
function simulate(...args) {
  return new Promise((resolve) => {
    const script = ['scripts/run-ts.js', fileURLToPath(new URL('main.ts', import.meta.url))];
    execFile(
      process.execPath,
      [...script, ...args],
      { cwd: packageRoot },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test('the five promises hold through 2,000 seeds', async () => {
  const { status, stdout, stderr } = await simulate('--seeds', '2000');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  // Every kind of fault and of outcome has happened, and often.
  const {
    together,
    joined,
    reset,
    rewind,
    roomsMoved,
    timers,
    followed,
    wandered,
    removed,
    expired,
    bans,
    erasures,
    dealt,
    ...totals
  } = JSON.parse(stdout);
  expect(
    Math.min(together, joined, reset, rewind, roomsMoved, timers, removed, expired, bans, erasures),
  ).toBeGreaterThan(50);
  expect(Math.min(followed, wandered, dealt)).toBeGreaterThan(200);
  expect(Object.keys(totals)).toHaveLength(21);
  expect(Math.min(...Object.values(totals))).toBeGreaterThan(1000);
}, 300_000);

test('without any one of its guards it fails, and the seed replays', async () => {
  const { stdout, stderr } = await simulate('--without', 'each');
  expect(stderr).toBe('');
  const lines = stdout.trim().split('\n');
  const found = lines.filter((line) => /^\w+: Seed \d+ failed at \d+ ms: promise [1-5]/.test(line));
  expect([found, found.length]).toEqual([lines, 28]);

  const [, guard, text, seed] = /^(\w+): (Seed (\d+).*)/.exec(lines[0]);
  const replay = await simulate('--without', guard, '--seed', seed);
  expect([replay.status, replay.stderr.split('\n')[0]]).toEqual([1, text]);
}, 300_000);
