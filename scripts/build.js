import '../bin/require-node.js';
import { build } from './checkout.js';

build();
