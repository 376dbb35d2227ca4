// Installs the packed package with each package manager, as the documentation says, and goes on to
// a first verdict. It fetches the managers from the npm registry, and needs Node 22.22 or later for
// the newest of them. Name some to try only those.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { freePort, NPM_INSTALL, pack, runAnswering, scratchFolder, sh, trialEnv } from './trial.js';

const npm = { add: 'npm install -D', exec: 'npx --no-install', run: 'npm' };
const pnpm = { add: 'pnpm add -D --allow-build=esbuild', exec: 'pnpm exec', run: 'pnpm' };
const MANAGERS = {
  npm: { from: 'npm@12', ...npm },
  pnpm10: { from: 'pnpm@10', ...pnpm },
  pnpm: { from: 'pnpm@latest', ...pnpm },
  yarn: { from: '@yarnpkg/cli-dist@4', add: 'yarn add -D', exec: 'yarn', run: 'yarn' },
  bun: { from: 'bun@latest', add: 'bun add -d', exec: 'bun run', run: 'bun' },
};

const scratch = scratchFolder();
const tarball = pack(scratch);
const registry = sh('npm config get registry', scratch);
const port = await freePort();
const app = http.createServer((_, response) =>
  response.setHeader('content-type', 'text/html').end('<h1>Shop</h1>'),
);
app.listen(port, '127.0.0.1');

async function reachVerdict(
  name: string,
  { from, add, exec, run }: (typeof MANAGERS)['npm'],
): Promise<void> {
  const [tools = '', project = ''] = ['tools', 'project'].map((folder) =>
    path.join(scratch, name, folder),
  );
  for (const folder of [tools, project]) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), '{ "name": "shop", "private": true }\n');
  }
  sh(`${NPM_INSTALL} ${from}`, tools);
  const env = trialEnv({
    PATH: [path.join(tools, 'node_modules/.bin'), process.env.PATH].join(path.delimiter),
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    YARN_ENABLE_TELEMETRY: 'false',
  });
  fs.copyFileSync(tarball, path.join(project, 'cabinet-verify.tgz'));
  sh(`${add} ./cabinet-verify.tgz`, project, env);
  const printed = sh(
    `${exec} cabinet-verify init --yes --url http://127.0.0.1:${port}`,
    project,
    env,
  );
  console.error(printed.slice(printed.indexOf('Next')));
  for (const [line] of printed.matchAll(new RegExp(`(?<=^  )${run} (config|install).*`, 'gm')))
    sh(line, project, env);
  const { exitCode, asked } = await runAnswering(`${run} run verify`, project, env, () => 'P');
  if (exitCode !== 0 || asked.length !== 2)
    throw new Error(`it ended with ${exitCode}, after ${asked.length} questions`);
  console.log(`PASSED ${name} ${sh(`${run} --version`, project, env)}`);
}

const wanted = process.argv.slice(2);
for (const [name, manager] of Object.entries(MANAGERS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  await reachVerdict(name, manager).catch((error) => {
    console.log(`FAILED ${name}: ${error.message}`);
    process.exitCode = 1;
  });
}
app.close();
