import { cleanUp, until } from '#server/testing/nodes';
import { Crowd } from './crowd.ts';
import { world } from './game.ts';
import { SIDES, startSide } from './sides.ts';

// The benchmark reads CPU time from /proc.
const onLinux = process.platform === 'linux' ? test : test.skip;

onLinux.each(SIDES)('the same runner crosses on the %s side, and is measured', async (name) => {
  const side = await startSide(name, 1, [{ scene: 'dash0', place: { x: 40, y: world.start.y } }]);
  cleanUp(() => side.stop());
  const crowd = new Crowd(side);
  cleanUp(() => crowd.leave());
  await crowd.enter(side.guests, { buttons: () => ({ moveX: 1, jump: false }), timed: true });
  crowd.play();
  const sample = await until(async () => {
    const seen = await crowd.watch(0.5);
    return seen.handoffsMs.length > 0 && seen.inputs > 0 && seen;
  });
  expect(Math.min(sample.crossings, sample.patches, sample.cpu)).toBeGreaterThan(0);
  expect(await side.memory()).toBeGreaterThan(1e6);
});
