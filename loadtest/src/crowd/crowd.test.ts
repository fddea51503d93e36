import { join } from 'node:path';
import Database from 'libsql';
import { spawnNode, tempFolder, until } from '#server/testing/nodes';
import { joinPlayer } from '#server/testing/players';

test('bots stroll where a visitor sees them, stop with the node, and are the same next time', async () => {
  const cwd = tempFolder();
  for (const [args, env] of [
    [['--bots', '3'], {}],
    [[], { WAYGATE_BOTS: '3' }],
  ]) {
    const node = await spawnNode(['ring:1', '--timing', 'instant', ...args], { cwd, env });
    const visitor = await joinPlayer(node.url);
    const bots = () => [...visitor.state.heroes].filter(([id]) => id.startsWith('bot:'));
    await until(() => bots().length === 3);
    expect(
      bots()
        .map(([, { name }]) => name)
        .sort((a, b) => a.localeCompare(b)),
    ).toEqual(['Alder', 'Briar', 'Clover']);
    const first = new Map(bots().map(([id, { x }]) => [id, x]));
    await until(() => bots().some(([id, { x }]) => Math.abs(x - first.get(id)) > 32));
    visitor.session.close();
    expect((await node.kill('SIGTERM')).status).toBe(0);
    expect(node.logs().filter(({ level }) => level !== 'info')).toEqual([]);
  }
  const database = new Database(join(cwd, 'waygate.db'));
  const players = database.prepare('select id from players').all();
  database.close();
  // The three bots, and each start's visitor.
  expect(players).toHaveLength(5);
});
