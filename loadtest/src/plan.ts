// From the command's flags to a run that can be carried out.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '#shared/errors';
import { readSettings } from '#server/settings';
import { isPostgresUrl } from '#server/store/database';
import { workersFor } from './bots/crowd.ts';
import type { Scenario } from './bots/habits.ts';
import { FAULTS, type Fault } from './cluster/faults.ts';
import type { GameSource } from './cluster/node-process.ts';

export interface Flags extends Record<string, unknown> {
  url?: string;
  connect?: string;
  database?: string;
  databaseFile?: string;
  redis?: string;
  nodes?: number;
  players?: number;
  seconds?: number;
  crossings?: number;
  workers?: number;
  scenario: Scenario;
  rtt?: number;
  latency: number;
  fault?: Fault | 'all';
  timing?: string;
  capacity?: string;
  limits?: string;
  logLevel?: string;
  json?: string;
  html?: string;
}

export interface Plan {
  source: GameSource;
  /** Without it, the run starts its own nodes, with `settings`. */
  url: string | undefined;
  connect: string | undefined;
  settings: object;
  nodes: number;
  database: string | undefined;
  redis: string | undefined;
  scenario: Scenario;
  players: number;
  seconds: number;
  crossings: number;
  workers: number;
  roundTripMs: number;
  latencyMs: number;
  faults: Fault[];
}

const DEFAULTS = { players: 50, seconds: 15 };
const DEFAULTS_OF: Partial<Record<Scenario, typeof DEFAULTS>> = {
  ramp: { players: 2000, seconds: 60 },
  stampede: { players: 500, seconds: 60 },
};
/** Bounds a run that is given only a count of crossings. */
const COUNTED_SECONDS = 3600;

export function planOf(world: string | undefined, flags: Flags): Plan {
  const {
    url,
    connect,
    databaseFile,
    redis,
    nodes = 1,
    scenario,
    timing,
    capacity,
    limits,
  } = flags;
  const named = flags.database ?? databaseFile;
  const database = named && readSettings({ database: flags.database, databaseFile }).database;
  if (url !== undefined && !(/^https?:\/\/[^@?#]+$/.test(url) && URL.canParse(url))) {
    throw new InputError('--url: expected an http:// or https:// URL');
  }
  if (
    connect !== undefined &&
    !(url && /^[^/@?#]+$/.test(connect) && URL.canParse(`http://${connect}`))
  ) {
    throw new InputError('--connect goes with --url, and takes a host or host:port');
  }
  if (!url && database && !isPostgresUrl(database)) {
    throw new InputError('--database goes with --url, unless it is a postgres:// URL');
  }
  if (redis && nodes === 1) throw new InputError('--redis needs --nodes 2 or more');
  for (const report of ['json', 'html'] as const) assertWritable(report, flags[report]);
  const defaults = DEFAULTS_OF[scenario] ?? DEFAULTS;
  const { players = defaults.players } = flags;
  return {
    // The demo begins in a tutorial of each player's own, which no bot can finish.
    source: { world, flags: world === undefined ? { start: 'town', ...flags } : flags },
    url,
    connect,
    settings: { timing, capacity, limits, logLevel: flags.logLevel ?? 'error' },
    nodes,
    database,
    redis,
    scenario,
    players,
    seconds: flags.seconds ?? (flags.crossings ? COUNTED_SECONDS : defaults.seconds),
    crossings: flags.crossings ?? Infinity,
    workers: flags.workers ?? workersFor(players),
    roundTripMs: flags.rtt ?? 0,
    latencyMs: flags.latency,
    faults: faultsOf({ ...flags, database }),
  };
}

/** A service that was given by its URL is not ours to stop. `all` is all that can be done. */
function faultsOf({ fault, nodes = 1, redis, database }: Flags): Fault[] {
  const obstacles: Partial<Record<Fault, string | false>> = {
    redis: nodes === 1 ? 'it needs --nodes 2 or more' : Boolean(redis) && 'leave out --redis',
    database: Boolean(database) && 'leave out --database',
  };
  if (fault === 'all') {
    return FAULTS.filter((name) => !obstacles[name] && (name !== 'database' || nodes > 1));
  }
  if (fault && obstacles[fault]) {
    throw new InputError(
      `--fault ${fault} stops a server that the run has started: ${obstacles[fault]}`,
    );
  }
  return fault ? [fault] : [];
}

/** Now, and not after an hour's run. */
function assertWritable(flag: string, file: string | undefined): void {
  if (file === undefined) return;
  try {
    accessSync(existsSync(file) ? file : `${dirname(file)}/`, constants.W_OK);
    if (existsSync(file) && statSync(file).isDirectory()) throw new Error(`${file} is a folder`);
  } catch (error) {
    throw new InputError(`--${flag}: ${messageOf(error)}`);
  }
}
