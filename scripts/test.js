import '../bin/require-node.js';
import { build, install, run } from './checkout.js';
import { findPrograms } from './programs.js';

install();
build();

const { variables, warning } = findPrograms(process.env, process.getuid && process.getuid() === 0);
if (warning && process.env.CI === 'true') {
  console.error(warning);
  process.exit(1);
}
// Said last, where it cannot scroll away.
if (warning) process.on('exit', () => console.error(`\nSOME SUITES WERE SKIPPED. ${warning}\n`));

const flags = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
run(
  process.execPath,
  [...flags, 'node_modules/jest/bin/jest.js', ...process.argv.slice(2)],
  variables,
);
