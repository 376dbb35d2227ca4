// What a large ledger adds to `report status` and to a run, against a bare read and JSON.parse of the same files.
// Usage: npm run bench:ledger [-- --files 100,1000]. Each file holds 1,000 rows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { BIN, describeMachine, median, peakMemoryProbe, runNode, scratchProject } from './support/project.js';

const ROUNDS = 3;
const SCENARIOS = 100;
const CHECKS = 10;
const sizes = parseArgs({ options: { files: { type: 'string', default: '100,1000' } } })
  .values.files.split(',')
  .map(Number);
const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

// Three checks in ten are questions.
const step = (id: string, index: number) =>
  index < 3 ? `Then ask the human "${id} clear: is it clear?"` : `Then check "${id} holds"`;
const dir = scratchProject({
  'cabinet-verify.config.json': { skipFreshPasses: true, evidence: { quietMs: 0 } },
  'features/a.feature': `Feature: F\n${repeat(SCENARIOS, (s) => `Scenario: S${s}\n${repeat(CHECKS, (c) => step(`${s}.${c}`, c))}`)}`,
  'steps/a.mjs': `import { registerCheck } from 'cabinet-verify';\n${repeat(SCENARIOS * CHECKS, (n) => `registerCheck('${Math.floor(n / CHECKS)}.${n % CHECKS} holds', () => {});`)}`,
  'bare.cjs': `const fs = require('node:fs');
    for (const file of fs.readdirSync('reports').filter((name) => name.endsWith('.jsonl')))
      for (const line of fs.readFileSync('reports/' + file, 'utf8').split('\\n')) if (line) JSON.parse(line);`,
});
const reports = path.join(dir, 'reports');
const memory = peakMemoryProbe(dir);
const SMOKE = { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' };

// One real run is the pattern for all the others, in which a person has passed its questions.
assert.equal((await runNode([BIN, 'run'], dir, { ...SMOKE, CABINET_VERIFY_SKIP_FRESH_PASSES: '0' })).exitCode, 0);
const patternId = JSON.parse(fs.readFileSync(path.join(dir, '.last-verify-run'), 'utf8')).runId;
const pattern = fs
  .readFileSync(path.join(reports, `${patternId}.jsonl`), 'utf8')
  .replaceAll('"by":"smoke"', '"by":"person"')
  .replaceAll('"human:S"', '"human:P"');

function fill(files: number): void {
  fs.rmSync(reports, { recursive: true });
  fs.mkdirSync(reports);
  for (let n = 0; n < files; n++) {
    const runId = `${patternId.slice(0, -6)}${String(n).padStart(6, '0')}`;
    const text = pattern
      .replaceAll(patternId, runId)
      .replace(/"order":(\d+)/g, (_, order) => `"order":${Number(order) - (files - n) * 3_600_000}`);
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
];

async function measure(files: number) {
  fill(files);
  const results = MEASURES.map(() => ({ ms: [] as number[], mib: 0 }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { args, before }] of MEASURES.entries()) {
      before?.();
      const run = await runNode(args, dir, { ...SMOKE, ...memory.env });
      assert.deepEqual([run.exitCode, run.output.includes('unreadable')], [0, false], run.output);
      results[index] = {
        ms: [...(results[index]?.ms ?? []), run.ms],
        mib: Math.max(results[index]?.mib ?? 0, memory.read()),
      };
    }
  }
  return results.map(({ ms, mib }) => ({ ms: median(ms), mib }));
}

console.log(describeMachine());
const empty = await measure(0);
for (const files of sizes) {
  const added = (await measure(files)).map(({ ms, mib }, index) => ({ ms: ms - (empty[index]?.ms ?? 0), mib }));
  console.log(
    `\n${(files * SCENARIOS * CHECKS).toLocaleString('en')} rows in ${files} files: time added to that with no ledger`,
  );
  for (const [index, { ms, mib }] of added.entries()) {
    console.log(
      `${MEASURES[index]?.name.padEnd(26)} ${Math.round(ms)} ms  ${(ms / (added[0]?.ms ?? 1)).toFixed(2)} x bare  peak ${mib} MiB`,
    );
  }
}
