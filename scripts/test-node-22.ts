// Runs the demo's walkthroughs from the tarball on Node 22 with Cucumber 13, whose workers are
// threads, not processes. Node 22 or later is this process, else the program in NODE_22, else
// conda-forge's build through micromamba.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { writeJson } from '../src/system/files.js';
import {
  freePort,
  NPM_INSTALL,
  pack,
  REPO,
  runAnswering,
  scratchFolder,
  sh,
  trialEnv,
} from './trial.js';

const project = scratchFolder();

function findNode(): string | undefined {
  if (process.env.NODE_22) return path.resolve(process.env.NODE_22);
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const prefix = path.join(scratchFolder(), 'node');
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'nodejs=22',
  ];
  const program = path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  return spawnSync('micromamba', args, { stdio: 'inherit' }).status === 0 ? program : undefined;
}

const node = findNode();
if (!node) {
  console.error(
    'SKIPPED: there is no Node 22 here. Install micromamba, or set NODE_22 to a node program.',
  );
  process.exit(0);
}

const port = await freePort();
const env = trialEnv({
  PATH: path.dirname(node) + path.delimiter + process.env.PATH,
  PORT: String(port),
});
// The review page's walkthrough starts the command of this checkout, not the installed one.
const filter = (file: string) => !path.basename(file).includes('review-page');
for (const folder of ['features', 'flows', 'steps', 'support'])
  fs.cpSync(path.join(REPO, folder), path.join(project, folder), { recursive: true, filter });
writeJson(path.join(project, 'package.json'), { private: true, type: 'module' });
const configFile = path.join(project, 'cabinet-verify.config.json');
const config = {
  baseUrl: `http://127.0.0.1:${port}`,
  webServer: { command: `npm --prefix "${REPO}" run -s demo` },
};
writeJson(configFile, config);
sh(`${NPM_INSTALL} -D "${pack(project)}" @cucumber/cucumber@13`, project, env);
const versions = sh('node --version && npx --no-install cucumber-js --version', project, env).split(
  /\s+/,
);
assert.match(versions.join(' '), /^v(2[2-9]|[3-9]\d)\.\S+ 13\./);

const run = 'npx --no-install cabinet-verify run --tags "@free and not @manual"';
const serial = await runAnswering(run, project, env, () => 'P');
assert.equal(serial.exitCode, 0);
assert.ok(serial.asked.length > 1);

// One I among the answers shows that each lands on its own check.
const [faulted] = serial.asked;
const parallel = await runAnswering(`${run} --workers 2`, project, env, (id) =>
  id === faulted ? 'I' : 'P',
);
assert.deepEqual(parallel, { exitCode: 1, asked: serial.asked });
const { rows } = JSON.parse(sh('npx --no-install cabinet-verify report last --json', project, env));
const failures = (rows as { verdict: string; checkId: string }[]).filter((row) =>
  /:(I|fail)$/.test(row.verdict),
);
assert.deepEqual([...new Set(failures.map((row) => row.checkId))], [faulted]);

// Such a hook runs outside every worker, so only Cucumber's own result tells of it.
const hookFile = path.join(project, 'support/coordinator.ts');
const hook =
  "AfterAll({ on: 'COORDINATOR' } as never, () => { throw new Error('cleanup failed'); });";
fs.writeFileSync(hookFile, `import { AfterAll } from '@cucumber/cucumber';\n${hook}\n`);
const smoke = { ...env, CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' };
const hooked = spawnSync(`${run} --workers 2`, {
  cwd: project,
  env: smoke,
  shell: true,
  encoding: 'utf8',
});
assert.equal(hooked.status, 1, hooked.stderr);
assert.match(hooked.stderr, /cleanup failed/);
fs.rmSync(hookFile);

// Side by side in one process: each waits until both are under way, and only the one that throws
// may fail.
writeJson(configFile, { ...config, shareProcess: true });
fs.writeFileSync(
  path.join(project, 'features/beside.feature'),
  'Feature: Beside\nScenario: Thrower\n* both have begun\n* a timer throws\nScenario: Bystander\n* both have begun\n* it waits\n',
);
fs.writeFileSync(
  path.join(project, 'steps/beside.mjs'),
  `import { setTimeout as sleep } from 'node:timers/promises';
  import { When } from '@cucumber/cucumber';
  let [begun, hasThrown] = [0, false];
  When('both have begun', async () => { for (begun++; begun < 2; ) await sleep(20); });
  When('a timer throws', () => new Promise(() => setTimeout(() => { hasThrown = true; throw new Error('from a timer'); }, 500)));
  When('it waits', async () => { while (!hasThrown) await sleep(20); });`,
);
const beside = 'npx --no-install cabinet-verify run features/beside.feature --workers 2 --retry 1';
const shared = spawnSync(beside, { cwd: project, env, shell: true, encoding: 'utf8' });
assert.match(
  shared.stderr,
  /Thrower, attempt 2.*✗ Thrower · .* from a timer.*2: 1 passed, 1 failed/s,
);
assert.doesNotMatch(shared.stderr, /Bystander, attempt 2/);

// In threads, a call that nobody awaited fails its own scenario, and no retry hides an error from
// one that has ended.
writeJson(configFile, config);
const leavers = ['One', 'Two', 'Three'].map(
  (name) => `Scenario: ${name}\n* it fails what an earlier one left\n`,
);
fs.writeFileSync(
  path.join(project, 'features/beside.feature'),
  `Feature: Late\n${leavers.join('')}Scenario: Forgetful\n* it does not wait\n`,
);
fs.writeFileSync(
  path.join(project, 'steps/beside.mjs'),
  `import { setTimeout as sleep } from 'node:timers/promises';
  import { When } from '@cucumber/cucumber';
  let fail;
  When('it fails what an earlier one left', async () => {
    if (fail) fail(new Error('too late'));
    else new Promise((_resolve, reject) => { fail = reject; });
    await sleep(50);
  });
  When('it does not wait', function () { this.page.click('#none', { timeout: 0 }); });`,
);
const late = spawnSync(beside, { cwd: project, env, shell: true, encoding: 'utf8' });
assert.equal(late.status, 1, late.stderr);
assert.match(late.stderr, /after "(One|Two)" had ended.*too late/s);
assert.match(late.stderr, /✗ Forgetful · .*as the scenario ended/s);

fs.writeFileSync(path.join(project, 'support/register.ts'), "import 'cabinet-verify/register';\n");
const cucumber = `npx --no-install cucumber-js --import "support/*.ts" --import "steps/*.ts" features/01-sign-in.feature`;
const withLoader = { ...env, NODE_OPTIONS: '--import tsx' };
const guest = await runAnswering(cucumber, project, withLoader, () => 'P');
assert.equal(guest.exitCode, 0);
assert.ok(guest.asked.length > 0);
const refused = spawnSync(`${cucumber} --parallel 2`, {
  cwd: project,
  env: withLoader,
  shell: true,
  encoding: 'utf8',
});
assert.notEqual(refused.status, 0);
assert.match(refused.stderr, /cannot run under `cucumber-js --parallel`/);

console.error(
  `\nNode ${versions[0]} with Cucumber ${versions[1]}: serial, parallel, side-by-side and register runs all hold.`,
);
