// Peak memory of the two commands that handle the most data: an HTML report, and a task in a very
// large tree. Usage: npm run bench:memory [-- --only report,task]
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { randomFillSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { blankBitmap, encodePng } from '../src/core/bitmap.js';
import { projectPaths } from '../src/core/project-paths.js';
import { EvidenceStore } from '../src/ledger/evidence-store.js';
import {
  BIN,
  describeMachine,
  peakMemoryProbe,
  runNode,
  scratchProject,
  writeFiles,
} from './support/project.js';

const PICTURES = 500;
const FILES = 100_000;
const { only } = parseArgs({
  options: { only: { type: 'string', default: 'report,task' } },
}).values;

async function measure(dir: string, ...args: string[]): Promise<string> {
  const memory = peakMemoryProbe(scratchProject({}));
  const run = await runNode([BIN, ...args], dir, memory.env);
  assert.equal(run.exitCode, 0, run.output);
  return `${memory.read()} MiB, ${(run.ms / 1000).toFixed(1)} s`;
}

/** About 350 kB, as a screen with a photo on it is. */
function noisyPicture(): Buffer {
  const bitmap = blankBitmap(1280, 72);
  randomFillSync(bitmap.data);
  return encodePng(bitmap);
}

async function report(): Promise<void> {
  const steps = Array.from({ length: PICTURES }, (_, n) => `  * check "c${n} holds"\n`).join('');
  const dir = scratchProject({
    'features/a.feature': `Feature: F\nScenario: S\n${steps}`,
    'steps/a.mjs': `import { registerCheck } from 'cabinet-verify';
      for (let n = 0; n < ${PICTURES}; n++) registerCheck('c' + n + ' holds', () => {});`,
  });
  await measure(dir, 'run');
  const store = new EvidenceStore(projectPaths(dir));
  const { runId } = JSON.parse(fs.readFileSync(path.join(dir, '.last-verify-run'), 'utf8'));
  const ledger = path.join(dir, `reports/${runId}.jsonl`);
  const withPicture = () =>
    `"evidence":${JSON.stringify({ views: [{ kind: 'page', label: 'Page', picture: store.put(noisyPicture(), 'png') }], aria: null })}`;
  fs.writeFileSync(
    ledger,
    fs.readFileSync(ledger, 'utf8').replaceAll('"evidence":null', withPicture),
  );
  const cost = await measure(dir, 'report', 'html');
  const written = fs.readFileSync(path.join(dir, 'reports/report.html'), 'latin1');
  assert.equal(written.split('data:image/png').length - 1, PICTURES);
  console.log(
    `report html, ${PICTURES} pictures in a file of ${Math.round(written.length / 1e6)} MB: ${cost}`,
  );
}

async function task(): Promise<void> {
  const dir = scratchProject({
    'cabinet-verify.config.json': {},
    '.gitignore': 'node_modules\n.verify-state\n',
    'tasks.md': '- [ ] TASK-1: Add a note\n  - `note.txt` exists\n',
    '.verify-state/tasks/mode.json': { mode: 'disabled' },
    'package.json': { scripts: { test: 'node -e 0' } },
    'work.cjs': "require('node:fs').writeFileSync('note.txt', 'Done');",
  });
  for (let n = 0; n < FILES; n++)
    writeFiles(dir, { [`data/part-${n % 1000}/record-${n}.txt`]: `${n % 5000}\n` });
  const identity = '-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0';
  execSync(`git init -q -b main && git add -A && git ${identity} commit -qm start`, { cwd: dir });
  const cost = await measure(dir, 'tasks', 'run', '--exec', 'node work.cjs', '--skip-critique');
  assert.match(fs.readFileSync(path.join(dir, 'tasks.md'), 'utf8'), /\[x\]/);
  console.log(`tasks run, ${FILES.toLocaleString('en')} files: ${cost}`);
}

console.log(describeMachine());
if (only.includes('report')) await report();
if (only.includes('task')) await task();
