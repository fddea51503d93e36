import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../server/src/package-paths.ts';
import { startTestNode, tempFolder } from '../server/src/testing/nodes.ts';
import { joinPlayer } from '../server/src/testing/players.ts';
import { describeWith, pathOf, startPostgres, startRedis } from '../server/src/testing/services.ts';

const read = (path) => readFileSync(join(packageRoot, 'deploy', path), 'utf8');
const queries = JSON.parse(read('grafana/dashboards/waygate.json')).panels.flatMap(({ targets }) =>
  targets.map(({ expr }) => expr.replaceAll('$__rate_interval', '1m')),
);

function expectPromtoolToPass(args, input?) {
  const cwd = join(packageRoot, 'deploy/prometheus');
  const { status, stdout, stderr } = spawnSync(pathOf('PROMTOOL'), args, {
    cwd,
    input,
    encoding: 'utf8',
  });
  expect(status === 0 ? '' : `${status}: ${stdout}${stderr}`).toBe('');
}

describeWith(['PROMTOOL'], 'promtool', () => {
  test('accepts the configuration', () => {
    expectPromtoolToPass(['check', 'config', 'prometheus.yml']);
  });

  test('sees each alert fire on its trouble, and none on a healthy node', () => {
    expectPromtoolToPass(['test', 'rules', 'alerts.test.yml']);
  });

  test("accepts the dashboard's queries", () => {
    const file = join(tempFolder(), 'rules.yml');
    const rules = queries.map((expr, i) => ({ record: `query_${i}`, expr }));
    writeFileSync(file, JSON.stringify({ groups: [{ name: 'dashboard', rules }] }));
    expectPromtoolToPass(['check', 'rules', file]);
  });
});

describeWith(['PROMTOOL', 'POSTGRES', 'REDIS'], "a node's metrics", () => {
  test('are well formed, include all that is asked for, and are all documented', async () => {
    const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
    const options = { database: postgres.url, redis: redis.url, timing: 'instant' };
    const { url } = await startTestNode('ring:2', options);
    const player = await (await joinPlayer(url)).go({ moveX: -1 }, 'ring1');
    await joinPlayer(url, { token: player.token });
    const text = await (await fetch(`${url}/metrics`)).text();
    expectPromtoolToPass(['check', 'metrics'], text);

    const used = `${read('prometheus/alerts.yml')} ${queries}`.match(
      /\b(waygate|nodejs|process)_\w+/g,
    );
    expect(text.match(/^\w+/gm)).toEqual(expect.arrayContaining(used));
    const documented = read('../docs/operations.md').match(/waygate_\w+/g);
    expect(documented).toEqual(expect.arrayContaining(text.match(/(?<=# TYPE )waygate_\w+/g)));
  });
});
