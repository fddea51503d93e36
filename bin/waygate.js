#!/usr/bin/env node
import './require-node.js';

// Imported late, so that an old Node never has to parse it.
void import('../dist/server/src/cli/main.js');
