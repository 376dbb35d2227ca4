// The real history, judge, status and sign-off rules, on a ledger in memory. One scenario has one
// question.
import assert from 'node:assert/strict';
import { PNG } from 'pngjs';
import { configSchema } from '../../src/config/schema.js';
import { storedFilesOf } from '../../src/core/evidence.js';
import { History } from '../../src/ledger/history/history.js';
import { resultOf } from '../../src/run/summarize.js';
import { scenariosIn } from '../../src/scenarios/gherkin.js';
import { comparerIn } from '../../src/verdicts/comparer.js';
import { recordDeferredAnswer } from '../../src/verdicts/deferred-answer.js';
import { identityOf } from '../../src/verdicts/identity.js';
import { judge } from '../../src/verdicts/judge.js';
import { followMoves } from '../../src/verdicts/moves.js';
import { rowsInUse } from '../../src/verdicts/prune.js';
import { signoffRows } from '../../src/verdicts/signoff-rows.js';
import { scenarioStatus } from '../../src/verdicts/status.js';
import { unseenVerdicts } from '../../src/verdicts/unseen-verdicts.js';

const display = { browser: 'chromium', viewport: '1x1' };
const text = 'Feature: F\nScenario: S\nWhen I navigate to "/"\nThen ask the human "1.01 right?"\n';
const SCENARIOS = ['a.feature', 'b.feature'].map(
  (file) => scenariosIn({ file, path: file, text, lineOf: (line) => line })[0],
);
const PICTURE = PNG.sync.write(new PNG({ width: 1, height: 1 }));
/** Screens differ in their text alone, which is quick to compare. */
const evidenceOf = (screen) => ({
  views: [{ kind: 'page', label: 'Page', picture: 'f'.repeat(24) }],
  aria: `${screen}`.repeat(24),
});
const store = {
  read: (hash, kind) => (kind === 'png' ? PICTURE : Buffer.from(`- text: screen ${hash[0]}`)),
  pathOf: (hash) => `/project/screenshots/${hash}.png`,
  has: () => true,
  put: () => 'e'.repeat(24),
};
const settings = { paths: { root: '/project' }, config: configSchema.parse({}) };

/** A project folder. `tree` is what git has checked out: `{ code, name, signoffs }`. */
export class Folder {
  files = [];
  #history;

  constructor(
    readonly clock,
    public tree,
  ) {}

  get scenario() {
    return SCENARIOS[this.tree.name];
  }

  get code() {
    return { gitSha: 'abc', fingerprint: this.tree.code, inGit: true, clean: true };
  }

  /** Call this after a change to the tree or the files. */
  reload() {
    this.#history = undefined;
  }

  get history() {
    if (this.#history) return this.#history;
    const history = new History();
    for (const file of this.files) history.addFile(`reports/${file.runId}`, file);
    history.addFile('signoffs/all', { entries: [...this.tree.signoffs.values()], damage: [] });
    const mayBeOpen = history.mayHaveOpenQuestions();
    followMoves(history, () => ({ scenarios: [this.scenario], isUnread: () => false }));
    assert.ok(mayBeOpen || history.openQuestions().length === 0, '`pending` would miss a question');
    this.#history = history;
    return history;
  }

  newLedger() {
    const file = { runId: `run-${++this.clock.now}`, entries: [], damage: [] };
    this.files.push(file);
    const append = (fields) => {
      const entry = Object.assign(fields, {
        v: 2,
        runId: file.runId,
        ts: '2026-01-01',
        order: ++this.clock.now,
      });
      file.entries.push(entry);
      this.#history?.add(entry);
      return entry;
    };
    const defaults = {
      topic: 'walkthrough',
      gitSha: 'abc',
      code: this.tree.code,
      source: 'human',
      reviewer: null,
    };
    const record = (draft) =>
      append(Object.assign({}, defaults, draft, { id: `${file.runId}#${file.entries.length}` }));
    return {
      runId: file.runId,
      code: this.code,
      mark: append,
      record,
      recordJudgement: record,
      catchUp() {},
    };
  }

  /**
   * `reply` is an answer, or why there is none. Gives the question's row, and whether the run is
   * green.
   */
  async run(screen, reply, { compares = true } = {}) {
    const { history, scenario } = this;
    const ledger = this.newLedger();
    const names = {
      scenario: scenario.key,
      attempt: 1,
      scenarioFile: scenario.file,
      scenarioTitle: scenario.name,
    };
    ledger.mark({
      kind: 'scenario-start',
      ...names,
      stepsHash: scenario.stepsHash,
      code: this.tree.code,
      display,
    });
    const context = {
      ...{
        settings,
        history,
        ledger,
        store,
        comparer: comparerIn(store),
        redact: String,
        defers: reply.reason === 'deferred',
      },
      onLearn: () => () => {},
      ask: async (_question, record) => record(reply),
    };
    const evidence = { ...evidenceOf(screen), ...(!compares && { flaw: 'quick' }) };
    const identity = identityOf(scenario, scenario.steps[1], display);
    const row = await judge(context, {
      row: { ...names, ...identity, description: 'right?', line: 4, evidence },
      question: { kind: 'check' },
      reuse: compares && !reply.always ? 'on' : 'off',
      siblings: [scenario],
    });
    const result = resultOf([row], { ranToEnd: true, smokePasses: false });
    ledger.mark({ kind: 'scenario-end', ...names, result, ranToEnd: true, notReached: [] });
    return { row, isGreen: result === 'passed' };
  }

  /** The question's latest answer, or its deferred row while it is open. */
  latestOn(questionId) {
    const { history } = this;
    const isStanding = (row) =>
      row.questionId === questionId && !row.open && !history.verdicts.isCorrected(row.id);
    const answers = history.judgedRows().filter(isStanding);
    return (
      answers.sort((a, b) => a.order - b.order).at(-1) ??
      history.openQuestions().find((row) => row.questionId === questionId)
    );
  }

  /** What a page that shows the question now would send back as `seen`. */
  look(asked) {
    return unseenVerdicts(this.history, asked).latest?.id ?? '';
  }

  /** Undefined when it is refused. */
  answer(asked, answer, seen) {
    const row = recordDeferredAnswer(
      { history: this.history, store, writer: () => this.newLedger() },
      asked,
      answer,
      seen,
    );
    return 'refused' in row ? undefined : row;
  }

  signOff(prune) {
    const { standing, overturning, kept, doubted } = signoffRows(this.history, this.tree.code, {
      isCurrent: () => true,
      isEdited: () => false,
      isForeign: () => true,
      policy: { reuse: 'on' },
    });
    const { signoffs } = this.tree;
    for (const row of [...standing, ...overturning])
      if (!signoffs.has(row.id)) signoffs.set(row.id, row);
    const needed = new Set([...standing, ...overturning, ...kept, ...doubted].map((row) => row.id));
    if (prune) for (const id of signoffs.keys()) if (!needed.has(id)) signoffs.delete(id);
    this.reload();
  }

  /** The screens whose files `prune` would keep. */
  screensKept() {
    const files = rowsInUse(this.history, this.tree.code).flatMap((row) =>
      storedFilesOf(row.evidence),
    );
    return files.flatMap(({ hash, kind }) => (kind === 'png' ? [] : Number(hash[0])));
  }

  /** Makes a row unreadable. */
  tear(row) {
    const file = this.files.find(({ runId }) => runId === row.runId);
    file.entries = file.entries.filter(({ id }) => id !== row.id);
    file.damage.push({
      file: `reports/${row.runId}`,
      line: 1,
      runId: row.runId,
      order: row.order - 1,
    });
    this.reload();
  }

  status() {
    const { scenario, history, code } = this;
    return scenarioStatus(scenario, [scenario.steps[1]], [scenario], { history, code, display })
      .status;
  }
}
