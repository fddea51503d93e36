// Runs a TypeScript file of test code, which is not built, as a game's module would be run.
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { build, install } from './checkout.js';
import { findPrograms } from './programs.js';

install();
build();
Object.assign(process.env, findPrograms(process.env, false).variables);
register('../dist/server/src/game/module-hooks.js', import.meta.url);
const [file] = process.argv.splice(2, 1);
await import(pathToFileURL(file).href);
