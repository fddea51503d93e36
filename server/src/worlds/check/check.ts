import { InputError } from '#shared/errors';
import type { Rules } from '#shared/rules';
import type { AnyWorld } from '../loaded-world.ts';
import { describeProblem, type Problem } from '../problem.ts';
import { checkEntries, checkStart } from './entries.ts';
import { checkGraph } from './graph.ts';
import { checkNames } from './names.ts';

/** Everything that can be found without a search: errors first. */
export function checkWorld(world: AnyWorld, rules: Rules): Problem[] {
  return inOrder(world, [
    ...(world.problems ?? []),
    ...checkStart(world, rules),
    ...checkNames(world),
    ...checkEntries(world, rules),
    ...checkGraph(world),
  ]);
}

/** Throws only if nobody could begin a game. A broken gate spoils that gate, not the world. */
export function assertPlayable(world: AnyWorld, rules: Rules): void {
  const [first] = inOrder(world, checkStart(world, rules));
  if (first?.severity === 'error') throw new InputError(describeProblem(first));
}

/** Errors first, each with its scene's file. */
export function inOrder(world: AnyWorld, problems: Problem[]): Problem[] {
  const fileOf = ({ file, scene }: Problem) => file ?? world.sources?.get(scene ?? '')?.file;
  return problems
    .map((problem) => ({ ...problem, file: fileOf(problem) }))
    .sort((a, b) => a.severity.localeCompare(b.severity));
}
