import '../bin/require-node.js';
import { build, install } from './checkout.js';

install();
build();
// In this process, so that signals reach the server.
process.argv.splice(2, 0, 'serve');
void import('../bin/waygate.js');
