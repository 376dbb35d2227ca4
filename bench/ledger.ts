// What a large ledger adds to `report status` and to a run, against a bare read and JSON.parse of
// the same files. Usage: npm run bench:ledger [-- --files 100,1000 --format 0.2 --rounds 5]. Each
// file holds 1,000 rows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { row02Schema } from '../src/core/entries.js';
import {
  BIN,
  describeMachine,
  median,
  peakMemoryProbe,
  runNode,
  scratchProject,
} from './support/project.js';

const SCENARIOS = 100;
const CHECKS = 10;
const { values: flags } = parseArgs({
  options: {
    files: { type: 'string', default: '100,1000' },
    format: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '5' },
  },
});
const sizes = flags.files.split(',').map(Number);
const isOldFormat = flags.format === '0.2';
const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

// Three checks in ten are questions.
const step = (id: string, index: number) =>
  index < 3 ? `Then ask the human "${id} clear: is it clear?"` : `Then check "${id} holds"`;
const FILES = {
  'cabinet-verify.config.json': { skipFreshPasses: true, evidence: { quietMs: 0 } },
  'features/a.feature': `Feature: F\n${repeat(SCENARIOS, (s) => `Scenario: S${s}\n${repeat(CHECKS, (c) => step(`${s}.${c}`, c))}`)}`,
  'steps/a.mjs': `import { registerCheck } from 'cabinet-verify';\n${repeat(SCENARIOS * CHECKS, (n) => `registerCheck('${Math.floor(n / CHECKS)}.${n % CHECKS} holds', () => {});`)}`,
  'bare.cjs': `const fs = require('node:fs');
    for (const file of fs.readdirSync('reports').filter((name) => name.endsWith('.jsonl')))
      for (const line of fs.readFileSync('reports/' + file, 'utf8').split('\\n')) if (line) JSON.parse(line);`,
};
const dir = scratchProject(FILES);
/**
 * The same project with no ledger. It takes turns with the other, because the machine's speed
 * wanders.
 */
const emptyDir = scratchProject(FILES);
const reports = path.join(dir, 'reports');
const memory = peakMemoryProbe(dir);
const SMOKE = { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' };

// One real run is the pattern for all the others, in which a person has passed its questions.
assert.equal((await runNode([BIN, 'run'], dir, SMOKE)).exitCode, 0);
const patternId = JSON.parse(fs.readFileSync(path.join(dir, '.last-verify-run'), 'utf8')).runId;
const todaysPattern = fs
  .readFileSync(path.join(reports, `${patternId}.jsonl`), 'utf8')
  .replaceAll('"by":"smoke"', '"by":"person"')
  .replaceAll('"human:S"', '"human:P"');

/** The same rows with only the fields that 0.2 wrote, and of the other lines only the first. */
function inOldFormat(text: string): string {
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const kept = lines.filter(({ kind }) => !kind || kind === 'run-start');
  return `${kept.map((line) => JSON.stringify(line, ['kind', ...Object.keys(row02Schema.shape)])).join('\n')}\n`;
}
const pattern = isOldFormat ? inOldFormat(todaysPattern) : todaysPattern;

function clearLedger(project: string): void {
  fs.rmSync(path.join(project, 'reports'), { recursive: true, force: true });
  fs.mkdirSync(path.join(project, 'reports'));
}

function fill(files: number): void {
  clearLedger(dir);
  for (let n = 0; n < files; n++) {
    const runId = `${patternId.slice(0, -6)}${String(n).padStart(6, '0')}`;
    const text = pattern
      .replaceAll(patternId, runId)
      .replace(
        /"order":(\d+)/g,
        (_, order) => `"order":${Number(order) - (files - n) * 3_600_000}`,
      );
    fs.writeFileSync(path.join(reports, `${runId}.jsonl`), text);
  }
}

const dropIndex = () => fs.rmSync(path.join(dir, '.verify-state/ledger-index'), { force: true });
const MEASURES = [
  { name: 'bare read and parse', args: ['bare.cjs'] },
  { name: 'report status, no index', args: [BIN, 'report', 'status'], before: dropIndex },
  { name: 'report status', args: [BIN, 'report', 'status'] },
  { name: 'run, no index', args: [BIN, 'run', '--name', '^S0$'], before: dropIndex },
  { name: 'run', args: [BIN, 'run', '--name', '^S0$'] },
  // A pass of 0.2's is reused only in git, so its runs are not measured.
].filter(({ args }) => !isOldFormat || args[1] !== 'run');

async function timed(args: string[], project: string) {
  const run = await runNode(args, project, { ...SMOKE, ...memory.env });
  assert.deepEqual([run.exitCode, run.output.includes('unreadable')], [0, false], run.output);
  if (args[1] === 'run') assert.match(run.output, project === dir ? /3 reused/ : /3 not judged/);
  return { ms: run.ms, mib: memory.read() };
}

async function measure(files: number) {
  fill(files);
  const results = MEASURES.map((one) => ({ ...one, addedMs: [] as number[], mib: 0 }));
  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const result of results) {
      clearLedger(emptyDir);
      const without = await timed(result.args, emptyDir);
      result.before?.();
      const { ms, mib } = await timed(result.args, dir);
      result.addedMs.push(ms - without.ms);
      result.mib = Math.max(result.mib, mib);
    }
  }
  return results;
}

console.log(describeMachine());
for (const files of sizes) {
  const results = await measure(files);
  const bareMs = median(results[0]?.addedMs ?? []);
  console.log(
    `\n${(files * SCENARIOS * CHECKS).toLocaleString('en')} rows in ${files} files: time added to that with no ledger`,
  );
  for (const { name, addedMs, mib } of results) {
    const [ms, least, most] = [median(addedMs), Math.min(...addedMs), Math.max(...addedMs)].map(
      Math.round,
    );
    const ratio = (median(addedMs) / bareMs).toFixed(2);
    console.log(
      `${name.padEnd(26)} ${ms} ms (${least} to ${most})  ${ratio} x bare  peak ${mib} MiB`,
    );
  }
}
