// Runs the demo walkthroughs: with questions at a terminal, and as a smoke run without one.
import { main } from '../dist/cli/main.js';

if (!process.stdin.isTTY && process.env.CABINET_VERIFY_AUTO_SKIP_HUMAN === undefined) {
  console.error('There is no terminal to ask at, so this is a smoke run: automatic checks only.');
  process.env.CABINET_VERIFY_AUTO_SKIP_HUMAN = '1';
}
await main(['run', '--tags', '@free and not @manual', ...process.argv.slice(2)]);
