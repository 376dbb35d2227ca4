// The size of an exported review file when every screen of a site has changed.
// Usage: npm run bench:review-file [-- --screens 40 --photos]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { screenOf } from './changes/site.js';
import { passAll } from './support/pass-all.js';
import { BIN, describeMachine, runNode, scratchProject } from './support/project.js';

const { values: flags } = parseArgs({
  options: { screens: { type: 'string', default: '200' }, photos: { type: 'boolean' } },
});
const screens = Array.from({ length: Number(flags.screens) }, (_, number) => number);

/** Clouds with grain, another on each screen. Like a photograph, it does not compress. */
const photoOf = (seed: number) =>
  `<svg width="640" height="300"><filter id="f"><feTurbulence type="fractalNoise" baseFrequency="0.02" numOctaves="6" seed="${seed}"/></filter><rect width="640" height="300" filter="url(#f)"/></svg>`;

let release = '';
const server = http.createServer(({ url = '' }, response) => {
  const number = Number(url.slice(1)) || 0;
  response
    .writeHead(200, { 'content-type': 'text/html' })
    .end(screenOf(number, {}) + (flags.photos ? photoOf(number) : '') + release);
});
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

const steps = screens.map((n) => `When I navigate to "/${n}"\nThen ask the human "s${n} right?"\n`);
const dir = scratchProject({
  'cabinet-verify.config.json': {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    evidence: { quietMs: 0 },
  },
  'features/site.feature': `Feature: Site\nScenario: All\n${steps.join('')}`,
});

async function command(exitCode: number, ...args: string[]) {
  const finished = await runNode([BIN, ...args], dir);
  assert.equal(finished.exitCode, exitCode, finished.output);
  return finished;
}

await command(3, 'run', '--defer');
await passAll(dir);
release = '<style>h1 { color: #b0202c !important }</style>';
await command(3, 'run', '--defer');
server.close();
const { output, ms } = await command(0, 'review', '--export', 'review.html');
assert.match(output, new RegExp(`holds ${screens.length} questions`));
const megabytes = fs.statSync(path.join(dir, 'review.html')).size / 1e6;
console.log(describeMachine());
console.log(
  `${screens.length} changed screens: ${megabytes.toFixed(1)} MB, in ${(ms / 1000).toFixed(0)} s.`,
);
console.log(/To keep this file small.*/.exec(output)?.[0] ?? 'Every picture is lossless.');
