import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { Inbox } from '../../src/run/inbox.js';
import { until } from '../support/command.js';
import { allGone, descendantsOf, isBrowser, isWorker } from '../support/processes.js';
import { feature, projectWith, SMOKE } from '../support/project.js';

/** `npm run test:faults` sets the mode, and so asks for the long form. */
const KILLS = import.meta.env.MODE === 'faults' ? 200 : 6;
const SEED = Number(process.env.FC_SEED ?? 11);
const SCENARIOS = [1, 2, 3, 4];
const MODES = [
  [false, '2'],
  [true, '3'],
];

/**
 * A kill waits for some answers and then a little more, so that it falls in start-up, capture, a
 * question or teardown.
 */
const blow = fc.record({
  victim: fc.constantFrom('browser', 'worker', 'coordinator'),
  afterAnswers: fc.nat(2),
  delayMs: fc.nat(700),
});
const round = fc.record({
  blows: fc.array(blow, { minLength: 3, maxLength: 5 }),
  verdicts: fc.oneof(
    fc.constant(['P']),
    fc.array(fc.constantFrom('P', 'N', 'I'), { minLength: 6, maxLength: 6 }),
  ),
});

/**
 * Answers until the run ends. It goes the way of the `answer` command, which says whether the run
 * took it.
 */
async function respond(project, run, verdicts, given) {
  const inbox = new Inbox(loadSettings({ cwd: project.dir, env: {} }));
  const nextQuestion = () =>
    [project.pending()].find((question) => question && !given.some(({ id }) => id === question.id));
  for (;;) {
    const question = await until(
      () => run.hasEnded() || nextQuestion(),
      () => run.seen.output,
    );
    if (question === true) return;
    const answer = {
      id: question.id,
      checkId: question.checkId,
      verdict: verdicts[given.length % verdicts.length],
    };
    given.push(answer);
    const result = await inbox.answer(answer.id, {
      verdict: answer.verdict,
      notes: `${answer.checkId} ${answer.id}`,
    });
    answer.acknowledged = !('refused' in result);
  }
}

async function strike(run, blows, given, seen) {
  const killed = [];
  // The coordinator goes last: after it there is nobody left to kill.
  for (const { victim, afterAnswers, delayMs } of blows.toSorted(
    (a, b) => (a.victim === 'coordinator') - (b.victim === 'coordinator'),
  )) {
    const wanted = given.length + afterAnswers;
    const candidates = () => {
      const all = descendantsOf(run.child.pid);
      seen.push(...all);
      return victim === 'coordinator'
        ? [run.child]
        : all.filter(victim === 'browser' ? isBrowser : isWorker);
    };
    await until(
      async () =>
        run.hasEnded() ||
        (given.length >= wanted && (candidates().length > 0 || (await sleep(300)))),
      () => run.seen.output,
    );
    await sleep(delayMs);
    const targets = run.hasEnded() ? [] : candidates();
    if (targets.length === 0) continue;
    try {
      process.kill(targets[delayMs % targets.length].pid, 'SIGKILL');
      killed.push(victim);
    } catch {
      // It had just ended by itself.
    }
    if (victim === 'coordinator') break;
  }
  return killed;
}

test.runIf(process.platform !== 'win32')(
  `${KILLS} kills of coordinator, worker and browser lose no verdict and fake no pass`,
  { timeout: 180_000 + KILLS * 60_000 },
  async () => {
    const steps = (n) => [
      'When I navigate to "/"',
      `Then ask the human "${n}.1 right?"`,
      `And ask the human "${n}.2 right?"`,
    ];
    const project = await projectWith({
      'features/a.feature': feature(Object.fromEntries(SCENARIOS.map((n) => [`S${n}`, steps(n)]))),
    });
    // A killed process leaves its browser's profile behind, so that goes where the tests clean up.
    project.env.TMPDIR = fs.mkdtempSync(`${process.env.TEST_SCRATCH}/t`);
    const killed = [];
    let rounds = 0;
    for (const { blows, verdicts } of fc.sample(round, { seed: SEED, numRuns: KILLS * 2 })) {
      if (killed.length >= KILLS) break;
      const before = project.ledgers();
      const [given, seen] = [[], []];
      // In turn: a process for each worker, and all scenarios side by side in the run's own.
      const [shareProcess, workers] = MODES[rounds++ % MODES.length];
      project.write({ 'cabinet-verify.config.json': { evidence: { quietMs: 50 }, shareProcess } });
      const run = project.start(['run', '--workers', workers]);
      const [struck] = await Promise.all([
        strike(run, blows, given, seen),
        respond(project, run, verdicts, given),
      ]);
      killed.push(...struck);
      const { exitCode, output } = await run.done;
      await allGone(seen);

      const rows = project.rows(project.ledgers().filter((file) => !before.includes(file)));
      const judged = rows
        .filter((row) => row.by === 'person')
        .map((row) => `${row.checkId} ${row.verdict} ${row.notes}`);
      const asRow = ({ id, checkId, verdict }) => `${checkId} human:${verdict} ${checkId} ${id}`;
      expect(judged, output).toEqual(
        expect.arrayContaining(given.filter((answer) => answer.acknowledged).map(asRow)),
      );
      expect(given.map(asRow), output).toEqual(expect.arrayContaining(judged));
      if (exitCode === 0)
        expect(
          judged.filter((row) => !row.includes('human:I')),
          output,
        ).toHaveLength(SCENARIOS.length * 2);
      expect(output).not.toMatch(/in use by another run|^\s+at .*:\d+:\d+/m);
    }
    expect(killed.length).toBeGreaterThanOrEqual(KILLS);
    console.log(
      ['coordinator', 'worker', 'browser']
        .map((name) => `${name}: ${killed.filter((victim) => victim === name).length} kills`)
        .join(', '),
    );
    expect((await project.call(['run', '--name', 'S1'], { env: SMOKE })).exitCode).toBe(0);
    expect([project.has('.verdict-pending.json'), project.has('.verify-state/lock')]).toEqual([
      false,
      false,
    ]);
  },
);
