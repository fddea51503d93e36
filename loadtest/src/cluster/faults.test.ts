import { DEFAULT_LIMITS } from '#shared/limits';
import { openDatabase } from '#server/store/open';
import { describeWith, startPostgres } from '#server/testing/services';
import { runLoad, SOUND } from '../testing/run-load.ts';
import { FAULTS } from './faults.ts';

/** A ring of short scenes, in which every second edge is a seam. */
const MIXED = `import { defineWorld } from 'waygate/server';
const scene = (i) => ({ map: '<......>\\n<..' + (i ? '.' : '@') + '...>\\n########', gates: {
  left: { at: '<', to: 's' + (i + 3) % 4 + '.right' },
  right: { at: '>', to: 's' + (i + 1) % 4 + '.left', seam: i % 2 === 0 } } });
const scenes = Object.fromEntries([0, 1, 2, 3].map((i) => ['s' + i, scene(i)]));
export default { world: defineWorld({ scenes }), timing: 'instant' };`;

describeWith(['POSTGRES', 'REDIS'], 'on PostgreSQL', () => {
  test('two nodes keep every promise through every fault, at seams and at other gates', async () => {
    const flags = 'game.js --nodes 2 --players 24 --fault all --seconds 16 --crossings 100';
    const { status, report, html } = await runLoad(flags, { 'game.js': MIXED }).done;
    expect(Math.min(report.seams, report.crossings - report.seams)).toBeGreaterThan(10);
    expect(report).toMatchObject({ ...SOUND, problems: [], players: 24 });
    expect(report.faults.map(({ name }) => name).slice(0, FAULTS.length)).toEqual(FAULTS);
    expect(report.recoveries).toBeGreaterThan(0);
    expect(report.betweenNodes).toBeGreaterThan(0);
    expect(report.coinsMoved).toBeGreaterThan(0);
    expect(report.entities).toMatchObject({ lost: 0, doubled: 0 });
    expect(Math.min(report.entities.carried, report.entities.walked)).toBeGreaterThan(0);
    expect(html).toContain('<title>database: PostgreSQL</title>');
    expect(status).toBe(0);
  }, 240_000);

  test('its own nodes keep out of a database that has players', async () => {
    const { url } = await startPostgres();
    const database = await openDatabase(url, DEFAULT_LIMITS, 'owner');
    const player = { id: 'ann', name: 'Ann', room: 'town#0', session: 1, visit: 1, format: 1 };
    await database.db
      .insertInto('players')
      .values({ ...player, whereabouts: '{}' })
      .execute();
    await database.close();
    const { status, stderr } = await runLoad(`ring:2 --database ${url}`).done;
    expect([status, stderr]).toEqual([2, expect.stringMatching(/has players or running nodes/)]);
  });
});
