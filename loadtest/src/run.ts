import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'hdr-histogram-js';
import { ApiError, login } from '#client/session/api';
import { InputError, messageOf } from '#shared/errors';
import type { Store } from '#server/crossing/ports';
import { Audit, type Findings, type Sighting } from './audit.ts';
import { Bot, type Tally } from './bot.ts';

const LOGINS_AT_ONCE = 8;
/** Several times a tick, so that frames leave close to when they are due. */
const UPDATE_MS = 8;
/** For every bot to get control before the run, and again after it. */
const SETTLE_MS = 20_000;
/** The audit is taken again until it is clean, since the last patches may still be on their way. */
const LOOK_AGAIN_MS = 250;

export interface LoadOptions {
  url: string;
  players: number;
  seconds: number;
  /** To audit against. */
  store: Pick<Store, 'readPlayer'> | undefined;
  /** Ends the run early, with its audit. */
  signal: AbortSignal;
  progress(elapsedSeconds: number, online: number, tally: Tally): void;
}

export interface LoadReport extends Findings {
  players: number;
  seconds: number;
  crossings: number;
  failed: number;
  recoveries: number;
  /** From sending the input that crosses until the hero is in the target's `heroes` map. */
  handoffMs: { p50: number; p99: number };
}

export async function runLoad(options: LoadOptions): Promise<LoadReport> {
  const tally: Tally = { crossings: 0, failed: 0, recoveries: 0, handoffs: build() };
  const bots: Bot[] = [];
  const audit = new Audit();
  const timer = setInterval(() => {
    for (const bot of bots) bot.update(performance.now());
  }, UPDATE_MS);
  try {
    await gather(bots, tally, options);
    const startedAt = performance.now();
    const elapsed = () => (performance.now() - startedAt) / 1000;
    for (const bot of bots) bot.moving = true;
    for (let second = 1; second <= options.seconds && !options.signal.aborted; second++) {
      await sleep(Math.max(0, second - elapsed()) * 1000);
      const views = bots.map((bot) => bot.view());
      audit.observe(views);
      options.progress(second, views.filter((view) => view.at).length, tally);
    }
    const seconds = Number(elapsed().toFixed(1));
    for (const bot of bots) bot.moving = false;
    const findings = await conclude(bots, audit, options.store);
    const { handoffs, ...counts } = tally;
    const ms = (percentile: number) =>
      Math.round(handoffs.getValueAtPercentile(percentile) / 100) / 10;
    const handoffMs = { p50: ms(50), p99: ms(99) };
    return { players: bots.length, seconds, ...counts, ...findings, handoffMs };
  } finally {
    clearInterval(timer);
    for (const bot of bots) bot.close();
  }
}

export function passed({ crossings, failed, duplicated, lost, stranded }: LoadReport): boolean {
  // A run in which nobody crossed has shown nothing.
  return crossings > 0 && failed + duplicated + (lost ?? 0) + stranded === 0;
}

/** Logs the bots in, and waits until they have control. */
async function gather(
  bots: Bot[],
  tally: Tally,
  { url, players, signal }: LoadOptions,
): Promise<void> {
  let count = 0;
  const logIn = async () => {
    while (count < players && !signal.aborted) {
      const guest = await login(url, `Bot ${++count}`).catch((error: unknown) => {
        count = players;
        const cause = error instanceof ApiError ? error : ((error as Error).cause ?? error);
        throw new InputError(`cannot log in at ${url}: ${messageOf(cause)}`);
      });
      bots.push(new Bot(url, guest, tally));
    }
  };
  await Promise.all(Array.from({ length: LOGINS_AT_ONCE }, logIn));
  const deadline = performance.now() + SETTLE_MS;
  while (!bots.every((bot) => bot.playing) && performance.now() < deadline && !signal.aborted) {
    await sleep(LOOK_AGAIN_MS);
  }
}

async function conclude(bots: Bot[], audit: Audit, store: LoadOptions['store']): Promise<Findings> {
  const deadline = performance.now() + SETTLE_MS;
  for (;;) {
    await sleep(LOOK_AGAIN_MS);
    const views = bots.map((bot) => bot.view());
    const saved = new Map<string, Sighting>();
    for (const { id } of views) {
      const record = await store?.readPlayer(id);
      if (record) saved.set(id, record);
    }
    const findings = audit.conclude(views, store && saved);
    if (!Object.values(findings).some(Boolean) || performance.now() > deadline) return findings;
  }
}
