import { resolve } from 'node:path';
import { InputError } from '#shared/errors';
import { ring } from '#shared/world/ring';
import { assemble } from './infer/assemble.ts';
import { readLdtk } from './ldtk/project.ts';
import { TOTALS } from './limits.ts';
import type { LoadedWorld } from './loaded-world.ts';
import type { WorldOptions } from './options.ts';
import { oneLine } from './problem.ts';
import { Context } from './read/context.ts';
import { inFile } from './read/files.ts';
import { parseJson } from './read/json.ts';

export type { LoadedWorld, WorldOptions };

/** Loads `ring:N`, an LDtk project, or a Tiled map or world. Bad input is an `InputError`. */
export async function loadWorld(source: string, options: WorldOptions = {}): Promise<LoadedWorld> {
  if (source.startsWith('ring:')) return loadRing(source, options);
  const context = new Context(options);
  const typed = resolve(source);
  const file = context.files.find(resolve('file'), source) ?? typed;
  return inFile(file, () =>
    assemble(readLdtk(file, parseJson(context.files.text(file)), context), context),
  );
}

function loadRing(source: string, { view = 'platformer' }: WorldOptions): LoadedWorld {
  const count = Number(/^ring:(\d+)$/.exec(source)?.[1]);
  if (!(count >= 1 && count <= TOTALS.scenes)) {
    throw new InputError(oneLine(`${source}: the N of ring:N is from 1 to ${TOTALS.scenes}`));
  }
  return { ...ring(count), view, notes: [], files: [], problems: [], sources: new Map() };
}
