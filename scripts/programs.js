// Finds the programs that tests need, and hands their paths on as WAYGATE_TEST_<NAME>.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PROGRAMS = [
  { name: 'CHROMIUM', files: ['chromium', 'chromium-browser', 'google-chrome'], apt: 'chromium' },
];

function find({ name, files }, env) {
  if (env[`WAYGATE_TEST_${name}`]) return env[`WAYGATE_TEST_${name}`];
  // Debian keeps PostgreSQL's server programs off PATH.
  const postgres = '/usr/lib/postgresql';
  const versions = existsSync(postgres) ? readdirSync(postgres) : [];
  const folders = [
    ...(env.PATH || '').split(delimiter),
    ...versions.map((version) => join(postgres, version, 'bin')),
  ];
  return files.flatMap((file) => folders.map((folder) => join(folder, file))).find(existsSync);
}

function aptInstall(packages, env) {
  const options = { stdio: 'inherit', env: { ...env, DEBIAN_FRONTEND: 'noninteractive' } };
  spawnSync('apt-get', ['update', '-qq'], options);
  spawnSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], options);
}

/** Returns the variables that name the programs found, and a warning about the others. */
export function findPrograms(env, isRoot) {
  const missing = () => PROGRAMS.filter((program) => !find(program, env)).map(({ apt }) => apt);
  if (isRoot && missing().length > 0) aptInstall(missing(), env);
  const paths = PROGRAMS.map((program) => [`WAYGATE_TEST_${program.name}`, find(program, env)]);
  const absent = missing();
  return {
    variables: Object.fromEntries(paths.filter(([, path]) => path)),
    warning:
      absent.length > 0 &&
      `Not found: ${absent.join(', ')}. Install with: sudo apt-get install ${absent.join(' ')}`,
  };
}
