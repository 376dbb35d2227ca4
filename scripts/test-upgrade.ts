// Runs a project written for 0.2 against Verdaccio, with nothing done to it but `init` and
// `npm install`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { probe } from '../src/run/preflight.js';
import { startCommand } from '../src/system/subprocess.js';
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

const FIXTURE = path.join(REPO, 'test/fixtures/project-0.2');
const EXAMPLE = path.join(REPO, 'examples/verdaccio');
const APP_TIMEOUT_MS = 120_000;

const [project, home] = [scratchFolder(), scratchFolder()];
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const env = trialEnv({
  CABINET_VERIFY_DEV_URL: url,
  CABINET_VERIFY_USER_EMAIL: 'alice',
  CABINET_VERIFY_USER_PASSWORD: 'walkthrough',
});

if (!fs.existsSync(path.join(EXAMPLE, 'node_modules/verdaccio')))
  sh('npm ci --ignore-scripts', EXAMPLE, env);
const app = startCommand('npm run -s app', { cwd: EXAMPLE, env: { ...env, PORT: String(port) } });

try {
  fs.cpSync(FIXTURE, project, { recursive: true });
  const cli = `node "${path.join(REPO, 'bin/cabinet-verify.js')}"`;
  const atHome = { ...env, HOME: home, USERPROFILE: home };
  console.error(sh(`${cli} install "${pack(home)}" && ${cli} init --yes`, project, atHome));
  assert.deepEqual(
    fs.readdirSync(project).sort(),
    [...fs.readdirSync(FIXTURE), 'package.json'].sort(),
  );
  sh(NPM_INSTALL, project, env);

  for (
    const deadline = Date.now() + APP_TIMEOUT_MS;
    (await probe(`${url}/demo-beta`, 5000)).problem;
    await sleep(200)
  )
    assert.ok(Date.now() < deadline, `Verdaccio did not start:\n${app.output()}`);

  const failing = () => {
    const { scenarios } = JSON.parse(sh('npm run -s report:status -- --json', project, env));
    return (scenarios as { file: string; status: string }[])
      .filter(({ status }) => status !== 'clean')
      .map(({ file, status }) => `${path.basename(file, '.feature')} ${status}`);
  };
  assert.ok(failing().includes('02-login has-issues'), 'the I in the old ledgers must show');

  const script = (line: string) => runAnswering(`npm run -s ${line}`, project, env, () => 'P');
  assert.deepEqual(await script('preflight'), { exitCode: 0, asked: [] });
  assert.deepEqual(await script('verify'), {
    exitCode: 0,
    asked: ['1.02', '1.04', '1.06', '2.02', '2.04', '3.00', '3.03', '3.03', '4.02'],
  });
  assert.deepEqual(await script('verify:manual'), {
    exitCode: 0,
    asked: ['5.01', '5.02', 'REL-3'],
  });
  assert.deepEqual(await script('verify:scenario -- features/06-failing.feature'), {
    exitCode: 1,
    asked: [],
  });
  assert.deepEqual(failing(), ['06-failing has-issues']);

  for (const file of fs.readdirSync(FIXTURE, { recursive: true, encoding: 'utf8' })) {
    if (fs.statSync(path.join(FIXTURE, file)).isFile())
      assert.deepEqual(
        fs.readFileSync(path.join(project, file)),
        fs.readFileSync(path.join(FIXTURE, file)),
        file,
      );
  }
  console.error(
    '\nThe 0.2 project runs with only init applied; its one failure is the one that it plants.',
  );
} finally {
  await app.stop();
}
