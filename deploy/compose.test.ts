import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../server/src/package-paths.ts';
import { readSettings, SETTINGS, variableOf } from '../server/src/settings.ts';
import { runWaygate, startTestNode, tempFolder, until } from '../server/src/testing/nodes.ts';
import { describeWith, freePort, pathOf, startCaddy } from '../server/src/testing/services.ts';

const NODES = ['node1', 'node2', 'node3'];

function makeSecrets(folder = tempFolder(), grafana = tempFolder()) {
  execFileSync('sh', [join(packageRoot, 'deploy/make-secrets.sh'), folder, grafana]);
  const paths = [
    ...readdirSync(folder).map((name) => join(folder, name)),
    join(grafana, 'password'),
  ];
  const files = Object.fromEntries(
    paths.map((path) => [path.split('/').at(-1), readFileSync(path, 'utf8').trim()]),
  );
  return { folder, grafana, files };
}

/** The services as Compose resolves them. A checkout's own .env file is left out. */
function compose(env = {}, ...flags: string[]) {
  const empty = join(tempFolder(), 'env');
  writeFileSync(empty, '');
  const args = ['--env-file', empty, ...flags, 'config', '--format', 'json'];
  const json = execFileSync(pathOf('COMPOSE'), args, { cwd: packageRoot, env, encoding: 'utf8' });
  return JSON.parse(json).services;
}

describe('make-secrets.sh', () => {
  test('makes secrets that no other deployment has', () => {
    const names = ['postgres-password', 'redis-password', 'admin-token', 'password'];
    const secrets = [makeSecrets(), makeSecrets()].flatMap(({ files }) =>
      names.map((n) => files[n]),
    );
    expect(secrets).toEqual(Array(8).fill(expect.stringMatching(/^[0-9a-f]{48}$/)));
    expect(new Set(secrets).size).toBe(8);
  });

  test('keeps those that exist, and replaces one that was deleted', () => {
    const { folder, grafana, files } = makeSecrets();
    expect(makeSecrets(folder, grafana).files).toEqual(files);
    rmSync(join(folder, 'admin-token'));
    const again = makeSecrets(folder, grafana).files;
    expect(again['admin-token']).not.toBe(files['admin-token']);
    expect({ ...again, 'admin-token': files['admin-token'] }).toEqual(files);
  });
});

describeWith(['COMPOSE', 'CADDY'], 'docker-compose.yml', () => {
  test('gives each node settings that it accepts, from the secrets that are made', () => {
    const services = compose();
    const { folder, files } = makeSecrets();
    const byVariable = new Map(Object.keys(SETTINGS.shape).map((name) => [variableOf(name), name]));
    for (const [i, name] of NODES.entries()) {
      const given = Object.entries<string>(services[name].environment).map(([variable, value]) => [
        byVariable.get(variable),
        value.replace('/run/waygate', folder),
      ]);
      expect(given.map(([setting]) => setting)).not.toContain(undefined);
      expect(readSettings({ ...Object.fromEntries(given), host: '0.0.0.0' })).toMatchObject({
        database: `postgres://waygate:${files['postgres-password']}@postgres:5432/waygate`,
        redis: `redis://:${files['redis-password']}@redis:6379`,
        adminToken: files['admin-token'],
        publicUrl: `http://localhost:80/n${i + 1}`,
        trustProxy: 1,
      });
      expect(services[name].command).toEqual(['serve']);
    }
    const named = JSON.stringify(services).match(/(?<=\/run\/waygate\/)[\w.-]+/g);
    expect(Object.keys(files)).toEqual(expect.arrayContaining(named));
  });

  test.each([
    [{ WAYGATE_DOMAIN: 'game.example' }, 'game.example', 'https://game.example/n2'],
    [{ WAYGATE_HTTP_PORT: '8080' }, ':80', 'http://localhost:8080/n2'],
    [{ WAYGATE_URL: 'http://192.0.2.7' }, ':80', 'http://192.0.2.7/n2'],
  ])('with %j, Caddy serves %s and a node is at %s', (env, site, url) => {
    const { caddy, node2 } = compose(env);
    expect(caddy.environment.SITE_ADDRESS).toBe(site);
    expect(node2.environment.WAYGATE_PUBLIC_URL).toBe(url);
  });

  test("mounts one's own game", () => {
    const { node1 } = compose({ WAYGATE_GAME_DIR: '/srv/mine', WAYGATE_WORLD: 'game.ts' });
    expect(node1.command).toEqual(['serve', 'game.ts']);
    const { command } = compose({ WAYGATE_WORLD: 'town.tmx --top-down' }).node1;
    expect(command).toEqual(['serve', 'town.tmx', '--top-down']);
    expect(node1.volumes).toContainEqual(
      expect.objectContaining({ source: '/srv/mine', target: node1.working_dir, read_only: true }),
    );
  });

  test('has a load test that runs through Caddy, and audits the database', async () => {
    expect(Object.keys(compose())).not.toContain('loadtest');
    const env = {
      WAYGATE_HTTP_PORT: '8080',
      WAYGATE_LOAD: '--players 2 --crossings 2',
      WAYGATE_WORLD: 'ring:2',
    };
    const { loadtest, node1 } = compose(env, '--profile', 'loadtest');
    const port = await freePort();
    const publicUrl = node1.environment.WAYGATE_PUBLIC_URL;
    const { database } = await startTestNode('ring:2', { port, publicUrl, timing: 'instant' });
    const caddy = new URL((await startCaddy([port])).url).host;
    await until(async () => (await fetch(`http://${caddy}/api/worlds/current/scenes/ring0`)).ok);
    const folder = tempFolder();
    writeFileSync(join(folder, 'database-url'), database);
    const args = loadtest.command.map((arg) =>
      arg === 'caddy' ? caddy : arg.replace(/^\/(run\/waygate|data)/, folder),
    );
    expect(await runWaygate(args).exited).toMatchObject({ status: 0 });
    expect(JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'))).toMatchObject({
      lost: 0,
    });
  });

  test('opens only Caddy to the world, and mounts only files that exist', () => {
    expect(Object.keys(compose())).not.toContain('grafana');
    const services = Object.entries(compose({}, '--profile', 'monitoring'));
    const open = services.filter(([, { ports = [] }]) =>
      ports.some((p) => p.host_ip !== '127.0.0.1'),
    );
    expect(open.map(([name]) => name)).toEqual(['caddy']);
    const mounts = services.flatMap(([, { volumes }]) =>
      volumes.filter(({ type }) => type === 'bind'),
    );
    expect(mounts.filter(({ source }) => !existsSync(source))).toEqual([]);
    expect(services.filter(([, { logging }]) => !logging?.options['max-size'])).toEqual([]);
  });

  test('waits longer for a node than its drain may take', () => {
    const { drainMs, renewMs, leaseMs, closeMs } = readSettings({}).limits;
    const graceMs = Number.parseInt(compose().node1.stop_grace_period, 10) * 1000;
    expect(graceMs).toBeGreaterThan(drainMs + renewMs + leaseMs + 2 * closeMs);
  });
});
