#!/usr/bin/env node
import './require-node.js';
import { existsSync } from 'node:fs';

if (!existsSync(new URL('../dist/server/src/cli/main.js', import.meta.url))) {
  console.error('waygate: this checkout is not built; run "npm install" in it');
  process.exit(2);
}

// Imported late, so that an old Node never has to parse it.
void import('../dist/server/src/cli/main.js');
