// How long `run --watch` takes from the save of a flow to the request that its first step makes.
// Usage: npm run bench:watch
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { BIN, describeMachine, median, scratchProject, writeFiles } from './support/project.js';

const SAVES = 7;
const PROJECTS = {
  'no step code': {},
  'TypeScript steps': {
    'package.json': { type: 'module' },
    'steps/a.ts': `import { expect } from '@playwright/test';
      import { registerCheck } from 'cabinet-verify';
      registerCheck('1 title', ({ page }) => expect(page).toHaveTitle('Shop'));`,
  },
};

const server = http.createServer(({ url }, response) => {
  server.emit(`visit ${url}`);
  response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Shop</title><h1>Shop</h1>');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const flow = (save: number) => ({
  'flows/shop.yaml': `steps:\n  - navigate: /${save}\n  - assert: h1\n`,
});

console.log(describeMachine());
for (const [name, files] of Object.entries(PROJECTS)) {
  const cwd = scratchProject({ 'cabinet-verify.config.json': { baseUrl }, ...flow(0), ...files });
  const watch = spawn(process.execPath, [BIN, 'run', '--watch'], {
    cwd,
    env: { ...process.env, HEADLESS: '1' },
  });
  watch.stderr.on('data', (text) => String(text).includes('Watching.') && watch.emit('idle'));
  const times: number[] = [];
  for (let save = 1; save <= SAVES; save++) {
    await once(watch, 'idle');
    const savedAt = performance.now();
    writeFiles(cwd, flow(save));
    await once(server, `visit /${save}`);
    times.push(performance.now() - savedAt);
  }
  watch.kill('SIGINT');
  await once(watch, 'exit');
  console.log(
    `${name}: median ${Math.round(median(times))} ms, slowest ${Math.round(Math.max(...times))} ms, of ${SAVES} saves`,
  );
}
server.close();
