// Starts a throwaway Verdaccio on PORT (default 4874), with one login and three packages.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backdate, seed } from './seed.js';

const address = `127.0.0.1:${process.env.PORT ?? 4874}`;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'verdaccio-'));
const config = path.join(folder, 'config.yaml');
fs.copyFileSync(path.join(import.meta.dirname, 'config.yaml'), config);

const bin = path.join(import.meta.dirname, '../node_modules/verdaccio/bin/verdaccio');
const server = spawn(process.execPath, [bin, '-c', config, '-l', address], { stdio: 'inherit' });
server.on('exit', (code) => {
  fs.rmSync(folder, { recursive: true, force: true });
  process.exit(code ?? 0);
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill());

while (!(await fetch(`http://${address}/-/ping`).catch(() => undefined))?.ok) await sleep(100);
await seed(`http://${address}`);
if (process.env.PUBLISHED_AT) backdate(path.join(folder, 'storage'), process.env.PUBLISHED_AT);
console.log(`Verdaccio is at http://${address}`);
