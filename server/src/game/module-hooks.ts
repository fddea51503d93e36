// Node's module hooks, for loading a game: TypeScript runs as it is, and `waygate/*` is this copy.
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import { ENTRY_POINTS } from '../package-paths.ts';

export const resolve: ResolveHook = async (specifier, context, next) => {
  const own = Object.hasOwn(ENTRY_POINTS, specifier) && ENTRY_POINTS[specifier];
  if (own) return next(pathToFileURL(own).href, context);
  try {
    return await next(specifier, context);
  } catch (error) {
    try {
      // TypeScript spells `./rules.ts` as `./rules.js` or `./rules`. A package that the game has
      // not installed may be one of ours, such as zod.
      return await (specifier.startsWith('.')
        ? next(`${specifier.replace(/\.js$/, '')}.ts`, context)
        : next(specifier, { ...context, parentURL: import.meta.url }));
    } catch {
      throw error;
    }
  }
};

export const load: LoadHook = async (url, context, next) => {
  if (!/^file:.*\.m?ts$/.test(url)) return next(url, context);
  const sourcefile = fileURLToPath(url);
  const { code } = await transform(await readFile(sourcefile), {
    loader: 'ts',
    target: 'node20',
    sourcefile,
    sourcemap: 'inline',
  });
  return { format: 'module', source: code, shortCircuit: true };
};
