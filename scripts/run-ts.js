// Runs a TypeScript file of test code.
import { pathToFileURL } from 'node:url';
import { importTs } from './import-ts.js';

const [file] = process.argv.splice(2, 1);
await importTs(pathToFileURL(file));
