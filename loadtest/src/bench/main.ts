// npm run bench: Waygate beside stock Colyseus, in one run.
import { writeFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { MEASURES, type Measure, median } from './measures.ts';
import { SIDES, type Side, type SideName, startSide } from './sides.ts';

interface Result extends Record<SideName, number> {
  /** Above 1, Waygate is the better. */
  ratio: number;
  unit: string;
  rounds: Record<SideName, number[]>;
}

const rounded = (value: number) => Number(value.toPrecision(4));

async function compare(measure: Measure): Promise<Result> {
  const tasks = [...measure.before, ...Array.from({ length: measure.rounds }, () => measure.round)];
  const homes = tasks.flatMap((task) => task.homes);
  const sides: [SideName, Side][] = [];
  const rounds: Result['rounds'] = { waygate: [], stock: [] };
  try {
    for (const name of SIDES) sides.push([name, await startSide(name, measure.nodes, homes)]);
    for (const task of measure.before) for (const [, side] of sides) await task.run(side);
    for (let i = 0; i < measure.rounds; i++) {
      // Each goes first in turn, so that a machine that drifts favours neither.
      for (const [name, side] of sides.reverse()) {
        const value = await measure.round.run(side);
        if (!Number.isFinite(value)) throw new Error(`a round of ${name} measured nothing`);
        rounds[name].push(rounded(value));
      }
    }
  } finally {
    await Promise.all(sides.map(([, side]) => side.stop()));
  }
  const [waygate, stock] = [median(rounds.waygate), median(rounds.stock)];
  const ratio = rounded(measure.better === 'higher' ? waygate / stock : stock / waygate);
  return { waygate, stock, ratio, unit: measure.unit, rounds };
}

const { json, only } = new Command('npm run bench --')
  .option('--json <file>', 'also write the results there')
  .addOption(new Option('--only <name>', 'run one measure').choices(Object.keys(MEASURES)))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ json?: string; only?: string }>();

// The SDK warns of every seat that was withdrawn before its use, which the protocol allows.
console.warn = () => {};

const results: Record<string, Result> = {};
for (const [name, measure] of Object.entries(MEASURES)) {
  if (only === undefined ? measure.extra : name !== only) continue;
  const { waygate, stock, ratio, unit, rounds } = (results[name] = await compare(measure));
  console.log(`${name}: Waygate ${waygate}, stock ${stock} ${unit}; ratio ${ratio}`);
  for (const side of SIDES) console.log(`  rounds of ${side}: ${rounds[side].join(', ')}`);
  if (json) writeFileSync(json, `${JSON.stringify(results, null, 2)}\n`);
}
