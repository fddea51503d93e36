import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '#server/package-paths';
import { LOAD_LIMITS } from './limits.ts';

test("the manual's limits are those of the code", () => {
  const [, table] = readFileSync(join(packageRoot, 'docs/load.md'), 'utf8').split('## Limits');
  const rows = [...table.matchAll(/^\| `(\w+)` +\| (\d+)/gm)];
  expect(Object.fromEntries(rows.map(([, name, value]) => [name, Number(value)]))).toEqual(
    LOAD_LIMITS,
  );
});
