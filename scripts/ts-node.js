// `node --import ./scripts/ts-node.js script.ts` runs one of our TypeScript scripts.
import { register } from 'node:module';

register('ts-node/esm/transpile-only', import.meta.url);
