// What moving every judged flow to another folder adds to `report status`. Usage: npm run bench:moves
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { loadSettings } from '../src/config/settings.js';
import { loadHistory } from '../src/ledger/load.js';
import { LedgerWriter } from '../src/ledger/writer.js';
import { readCodeState } from '../src/system/fingerprint.js';
import { loadCurrentHistory, readWalkthroughs } from '../src/verdicts/moves.js';
import { BIN, describeMachine, median, runNode, scratchProject } from './support/project.js';

const ROUNDS = 3;

/** Their steps are the same, which is the worst case for telling them apart. */
const flow = (number: number) => `name: Flow ${number}\nsteps:\n  - navigate: /\n  - ask: Right?\n`;

function passEach(dir: string): void {
  const settings = loadSettings({ cwd: dir, env: {} });
  const code = readCodeState(dir);
  const ledger = new LedgerWriter(
    { command: 'run' },
    { settings, history: loadHistory(dir), code },
  );
  for (const { file, name, key, exampleKey, steps } of readWalkthroughs(dir).scenarios) {
    const { checkId, pathHash } = steps.at(-1) ?? assert.fail(file);
    ledger.recordJudgement({
      ...{ scenarioFile: file, scenarioTitle: name, scenario: key, exampleKey },
      ...{ checkId, pathHash, description: 'Right?', verdict: 'human:P', by: 'person' },
    });
  }
  ledger.close();
}

async function timeStatus(dir: string): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const run = await runNode([BIN, 'report', 'status'], dir);
    assert.equal(run.exitCode, 0, run.output);
    times.push(run.ms);
  }
  return `${(median(times) / 1000).toFixed(1)} s`;
}

console.log(describeMachine());
for (const size of [200, 2000]) {
  const flows = Array.from({ length: size }, (_, at) => [`flows/old/${at}.yaml`, flow(at)]);
  const dir = scratchProject({ 'cabinet-verify.config.json': {}, ...Object.fromEntries(flows) });
  passEach(dir);
  const inPlace = await timeStatus(dir);
  fs.renameSync(path.join(dir, 'flows/old'), path.join(dir, 'flows/new'));
  const rows = loadCurrentHistory(dir).judgedRows();
  assert.equal(rows.filter(({ scenarioFile }) => scenarioFile.includes('/new/')).length, size);
  console.log(`${size} flows: ${inPlace} in place, ${await timeStatus(dir)} after the move`);
}
