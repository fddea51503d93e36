import { register } from 'node:module';
import { build, install } from './checkout.js';

install();
build();
// The simulator is test code and is not built, so it is loaded as a game's TypeScript would be.
register('../dist/server/src/game/module-hooks.js', import.meta.url);
await import('../server/src/crossing/testing/simulator/main.ts');
