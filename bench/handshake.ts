// How long a run takes to pick up an answer: from writing the response file to the time on the
// verdict's row.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJsonIfValid } from '../src/system/files.js';
import {
  BIN,
  describeMachine,
  median,
  runNode,
  scratchProject,
  writeFiles,
} from './support/project.js';

const QUESTIONS = 100;
const dir = scratchProject({
  'features/a.feature':
    'Feature: F\nScenario: S\nThen the human walks through the checklist "list.md"',
  'list.md': Array.from({ length: QUESTIONS }, (_, n) => `## ${n} Right?\n`).join(''),
});
const read = (file: string) => readJsonIfValid(path.join(dir, file));

const running = runNode([BIN, 'run'], dir);
const writtenAt: number[] = [];
while (writtenAt.length < QUESTIONS) {
  // An uneven pause, so that the answers do not fall in step with any polling.
  await sleep(5 + ((writtenAt.length * 7) % 41));
  if ((read('.verdict-pending.json') as { checkId?: string })?.checkId !== String(writtenAt.length))
    continue;
  writtenAt.push(Date.now());
  writeFiles(dir, { '.verdict-response.json': { verdict: 'P' } });
}
assert.equal((await running).exitCode, 0);

const summary = fs
  .readdirSync(path.join(dir, 'reports'))
  .find((name) => name.endsWith('.summary.json'));
const { rows } = read(`reports/${summary}`) as { rows: { ts: string }[] };
const delays = rows.map((row, index) => Date.parse(row.ts) - (writtenAt[index] ?? 0));
console.log(
  `${describeMachine()}\nPicked up after a median of ${median(delays)} ms, and at most ${Math.max(...delays)} ms (${delays.length} answers)`,
);
