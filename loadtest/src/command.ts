// waygate load
import { writeFileSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError, messageOf } from '#shared/errors';
import { DEFAULT_LIMITS } from '#shared/limits';
import { openDatabase } from '#server/store/open';
import { SqlStore } from '#server/store/sql-store';
import type { Tally } from './bot.ts';
import { startOwnNode } from './own-node.ts';
import { startProxy } from './proxy.ts';
import { type LoadReport, passed, runLoad } from './run.ts';

interface Flags {
  url?: string;
  database?: string;
  players: number;
  seconds: number;
  rtt?: number;
  timing?: string;
  json?: string;
}

const MAX_PLAYERS = 10_000;
const MAX_SECONDS = 24 * 60 * 60;
const MAX_RTT_MS = 2000;

export function addLoad(program: Command): void {
  const ownNodeOnly = (option: Option) => option.conflicts('url');
  program
    .command('load')
    .description('run bots against a node, and audit what they saw')
    .argument('[world]', 'a map file, a game module, or ring:N (the demo)')
    .option('--url <url>', 'a running server; without it, a node is started')
    .option('--database <location>', "that server's database, to audit against")
    .option('--players <n>', 'the number of bots', whole(1, MAX_PLAYERS), 50)
    .option('--seconds <n>', 'how long they play', whole(1, MAX_SECONDS), 15)
    .addOption(
      ownNodeOnly(new Option('--rtt <ms>', 'a round trip to add').argParser(whole(0, MAX_RTT_MS))),
    )
    .addOption(ownNodeOnly(new Option('--timing <preset>').choices(['classic', 'instant'])))
    .option('--json <file>', 'also write the report there')
    .action(load);
}

function whole(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

async function load(world: string | undefined, flags: Flags): Promise<void> {
  if (flags.database && !flags.url) throw new InputError('--database goes with --url');
  if (flags.url && !/^https?:\/\/./.test(flags.url))
    throw new InputError('--url: expected an http:// or https:// URL');
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort()).once('SIGTERM', () => interrupt.abort());
  const closers: (() => unknown)[] = [];
  try {
    let { url = '', database } = flags;
    if (!url) {
      const node = await startOwnNode(world, flags.timing ? ['--timing', flags.timing] : []);
      closers.push(() => node.stop());
      ({ url, database } = node);
    }
    if (flags.rtt) {
      const proxy = await startProxy(url, { roundTripMs: flags.rtt });
      closers.push(() => proxy.close());
      ({ url } = proxy);
    }
    const opened = database ? await openDatabase(database, DEFAULT_LIMITS, 'reader') : undefined;
    closers.push(() => opened?.close());
    const report = await runLoad({
      url,
      players: flags.players,
      seconds: flags.seconds,
      store: opened && new SqlStore(opened, DEFAULT_LIMITS),
      signal: interrupt.signal,
      progress: (second, online, tally) =>
        showProgress(`${second}/${flags.seconds} s`, online, tally),
    });
    console.log(summaryOf(report));
    if (flags.json) writeReport(flags.json, report);
    if (!passed(report)) process.exitCode = 1;
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

function showProgress(time: string, online: number, { crossings, failed }: Tally): void {
  const line = `${time}  ${online} players  ${crossings} crossings  ${failed} failed`;
  process.stderr.write(process.stderr.isTTY ? `\r${line}` : `${line}\n`);
}

function summaryOf(report: LoadReport): string {
  const { players, seconds, crossings, handoffMs } = report;
  const rows = {
    players: `${players}, for ${seconds} s`,
    crossings: `${crossings} (${Math.round(crossings / (seconds || 1))} a second)`,
    handoff: `p50 ${handoffMs.p50} ms, p99 ${handoffMs.p99} ms`,
    recoveries: report.recoveries,
    failed: report.failed,
    duplicated: report.duplicated,
    lost: report.lost ?? 'not audited: give --database',
    stranded: report.stranded,
    audit: passed(report) ? 'passed' : crossings === 0 ? 'FAILED: nobody crossed' : 'FAILED',
  };
  return ['', ...Object.entries(rows).map(([name, value]) => `${name.padEnd(12)}${value}`)].join(
    '\n',
  );
}

function writeReport(file: string, report: LoadReport): void {
  try {
    writeFileSync(file, `${JSON.stringify(report, null, 2)}\n`);
  } catch (error) {
    throw new InputError(`--json: ${messageOf(error)}`);
  }
}
