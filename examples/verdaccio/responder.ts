// Runs the walkthroughs and answers them through the handshake files. It looks at nothing, so it
// signs as an agent: this shows that the machinery works, not that Verdaccio looks right.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

interface Pending {
  id: string;
  screenshotPath: string;
}

function readPending(): Pending | undefined {
  try {
    return JSON.parse(fs.readFileSync('.verdict-pending.json', 'utf8'));
  } catch {
    return undefined;
  }
}

const env = { ...process.env, CABINET_VERIFY_SKIP_FRESH_PASSES: '0' };
const run = spawn('npm run -s verify', {
  shell: true,
  env,
  stdio: ['ignore', 'inherit', 'inherit'],
});
const answered = new Set<string>();
while (run.exitCode === null && run.signalCode === null) {
  const question = readPending();
  if (question && !answered.has(question.id)) {
    assert.ok(fs.statSync(question.screenshotPath).size > 0);
    answered.add(question.id);
    const response = { id: question.id, verdict: 'P', by: 'agent', reviewer: 'scripted responder' };
    fs.writeFileSync('.verdict-response.json', JSON.stringify(response));
  }
  await sleep(50);
}

assert.equal(run.exitCode, 0);
const { runId } = JSON.parse(fs.readFileSync('.last-verify-run', 'utf8'));
const summary = JSON.parse(fs.readFileSync(`reports/${runId}.summary.json`, 'utf8'));
assert.ok(answered.size > 0);
assert.equal(summary.humanVerdicts, answered.size);
assert.equal(summary.passed, summary.total);
