#!/usr/bin/env node
import { main } from '../dist/cli/main.js';

await main(['report', 'last', ...process.argv.slice(2)]);
