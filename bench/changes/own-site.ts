// How many decisions a release takes on a site of 200 screens, and what finding and grouping its
// changes costs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Row } from '../../src/core/entries.js';
import { projectPaths } from '../../src/core/project-paths.js';
import { EvidenceStore } from '../../src/ledger/evidence-store.js';
import { loadHistory } from '../../src/ledger/load.js';
import type { PendingGroup } from '../../src/run/groups.js';
import { Comparison } from '../../src/verdicts/changes/compare.js';
import { findChanges } from '../../src/verdicts/changes/find-changes.js';
import { passAll } from '../support/pass-all.js';
import { BIN, median, peakMemoryProbe, runNode, scratchProject } from '../support/project.js';
import { flags, isWanted } from './flags.js';
import { RELEASES, type Release, screenOf } from './site.js';

const SCENARIOS = 4;
const FLAWED = 7;
const SAMPLE = 20;
const screens = Array.from({ length: Number(flags.screens) }, (_, number) => number);

let release: Release | undefined;
const server = http.createServer(({ url = '' }, response) => {
  const number = Number(url.slice(1)) || 0;
  const look = { ...release?.change, ...(number === FLAWED && release?.defect) };
  response.writeHead(200, { 'content-type': 'text/html' }).end(screenOf(number, look));
});
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

const scenarios = Array.from({ length: SCENARIOS }, (_, part) => {
  const own = screens.filter((number) => number % SCENARIOS === part);
  return `Scenario: Part ${part}\n${own.map((n) => `When I navigate to "/${n}"\nThen ask the human "s${n} right?"\n`).join('')}`;
});
const dir = scratchProject({
  'cabinet-verify.config.json': {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    workers: 2,
    evidence: { quietMs: 0 },
  },
  'features/site.feature': `Feature: Site\n${scenarios.join('')}`,
});
const memory = peakMemoryProbe(dir);
const reports = path.join(dir, 'reports');

async function command(...args: string[]) {
  const finished = await runNode([BIN, ...args], dir, memory.env);
  assert.ok(finished.exitCode === 0 || finished.exitCode === 3, finished.output);
  return { ...finished, mib: memory.read() };
}

async function pending() {
  const { stdout, ms, mib } = await command('pending', '--json');
  const listed: { groups: PendingGroup[]; questions: { id: string; checkId: string }[] } =
    JSON.parse(stdout);
  return { ...listed, ms, mib };
}

/**
 * The processor time of the part of a run that finds a screen's changes, done again by itself on a
 * sample.
 */
function msToFindChanges(): number {
  const [history, store] = [loadHistory(dir), new EvidenceStore(projectPaths(dir))];
  const sample = history.openQuestions().slice(0, SAMPLE);
  const before = process.cpuUsage();
  for (const { scenarioFile, checkId, evidence } of sample) {
    const [judged] = history.verdicts.on({ scenarioFile, checkId })?.verdicts.values() ?? [];
    assert.ok(judged?.evidence && evidence);
    findChanges(store, new Comparison(store, judged.evidence, evidence), []);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / sample.length;
}

/** Lists the same open questions ten times over, each copy with ids and changes of its own. */
async function groupTenTimesAsMany(): Promise<string> {
  const timed = async () => {
    const tries = [await pending(), await pending(), await pending()];
    return `${tries[0]?.questions.length} screens in ${(median(tries.map(({ ms }) => ms)) / 1000).toFixed(1)} s and ${tries[2]?.mib} MiB`;
  };
  const once = await timed();
  const rows = loadHistory(dir).openQuestions();
  const copyOf = (row: Row, copy: number) => {
    const open = row.open && { ...row.open, id: `${row.open.id}-${copy}` };
    const changes = row.changes?.map((change) => ({ ...change, id: `${change.id}-${copy}` }));
    const place = {
      runId: 'run-copies',
      scenario: '',
      checkId: `${row.checkId}-${copy}`,
      id: `${row.id}-${copy}`,
    };
    return `${JSON.stringify({ ...row, ...place, changes, open })}\n`;
  };
  const file = path.join(reports, 'run-copies.jsonl');
  fs.writeFileSync(
    file,
    [1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((copy) => rows.map((row) => copyOf(row, copy))).join(''),
  );
  const tenTimes = await timed();
  fs.rmSync(file);
  return `${once}; ${tenTimes}`;
}

/**
 * Answers the first group each time, as a judge would who spots the defect only on a screen that
 * stands alone.
 */
async function decide(): Promise<{ sizes: number[]; isSetApart: boolean }> {
  const sizes: number[] = [];
  let isSetApart = false;
  for (;;) {
    const { groups, questions } = await pending();
    const [group] = groups;
    if (!group) return { sizes, isSetApart };
    const flawed = questions.find(({ checkId }) => checkId === `s${FLAWED}`);
    const isDefect = group.id === flawed?.id && group.changes.some(({ seen }) => !seen);
    isSetApart ||= isDefect;
    sizes.push(group.questions.length);
    await command('answer', group.id, isDefect ? 'I' : 'P');
  }
}

await command('run', '--defer');
await passAll(dir);
const firstLedgers = fs.readdirSync(reports);
for (const [name, next] of Object.entries(RELEASES).filter(([name]) => isWanted(name))) {
  release = next;
  for (const file of fs.readdirSync(reports))
    if (!firstLedgers.includes(file)) fs.rmSync(path.join(reports, file));
  const run = await command('run', '--defer');
  assert.equal(
    (await pending()).questions.length,
    screens.length,
    'every screen must have changed',
  );
  const costs = `Finding ${Math.round(msToFindChanges())} ms a screen, in a run of ${run.mib} MiB. Grouping ${await groupTenTimesAsMany()}.`;
  const { sizes, isSetApart } = await decide();
  console.log(
    `${name}: ${sizes.length} decisions (${sizes.join(', ')}); defect ${isSetApart ? 'set apart' : 'MISSED'}. ${costs}`,
  );
  if (!isSetApart || sizes.length > next.target) process.exitCode = 1;
}
server.close();
