import { register } from 'node:module';
import { build, install } from './checkout.js';
import { findPrograms } from './programs.js';

install();
build();
Object.assign(process.env, findPrograms(process.env, false).variables);
register('../dist/server/src/game/module-hooks.js', import.meta.url);

/** Imports test code, which is TypeScript and is not built, as a game's module would be. */
export const importTs = (url) => import(url.href);
