import { type Command, Option } from 'commander';
import { flagOf, readSettings, SETTINGS, variableOf } from '../settings.ts';
import { type RunningNode, startNode } from '../start-node.ts';
import { printWorld, watchGame } from './watch.ts';
import { addWorldFlags, loadWithFlags, withoutWorldFlags } from './world-flags.ts';

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .description('run a node')
    .argument('[world]', 'a map file, a game module, or ring:N (the demo)');
  for (const [name, { description }] of Object.entries(SETTINGS.shape)) {
    command.addOption(new Option(`${flagOf(name)} <value>`, description).env(variableOf(name)));
  }
  command.addOption(
    new Option('--watch', 'reload the world when it is saved').env('WAYGATE_WATCH'),
  );
  addWorldFlags(command).action(serve);
}

async function serve(source: string | undefined, flags: Record<string, unknown>): Promise<void> {
  const { watch, ...given } = withoutWorldFlags(flags);
  const settings = readSettings(given);
  const load = () => loadWithFlags(source, flags);
  const game = await load();
  const running = await startNode(game, settings);
  stopOnSignals(running);
  // What was inferred about the demo's maps is news to nobody.
  if (source !== undefined) printWorld(game);
  if (watch) await watchGame(game, running, load);
  console.log(`Waygate is running at ${running.url}`);
  await running.stopped;
}

function stopOnSignals(running: RunningNode): void {
  const { log } = running.node;
  let firstAt: number | undefined;
  const onSignal = (signal: string) => {
    firstAt ??= performance.now();
    // A second Ctrl-C does not wait. Under npm, the first comes twice in the same instant.
    if (signal === 'SIGINT' && performance.now() - firstAt > 500) process.exit(1);
    log.info({ signal }, 'draining');
    void running.stop();
  };
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
  // A node that a load test has forked does not outlive it.
  process.on('disconnect', () => onSignal('disconnect'));
  // A game's stray timer or promise must not take every room down with it.
  process.on('unhandledRejection', (err) => log.error({ err }, 'a promise was rejected unhandled'));
  process.on('uncaughtException', (err) => log.error({ err }, 'an exception was not caught'));
}
