import assert from 'node:assert/strict';
import fc from 'fast-check';
import { test } from 'vitest';
import { Folder } from './model-world.js';

/**
 * What really happened, in plain terms. It shares no code with the product, and knows no file
 * names, rows or keys.
 */
class Model {
  /** `{ id, at, letter, judge, screen, code, question, shown, correctedBy }`, oldest first. */
  verdicts = [];
  /** `{ at, code, screen }`: each time that a run compared the screen. */
  sightings = [];
  tornAt = 0;

  /**
   * An I stands until a pass by someone who was shown it. An agent's pass answers only an agent's
   * I.
   */
  issues() {
    const clears = (pass, issue) =>
      pass.letter === 'P' &&
      !this.isCorrected(pass) &&
      pass.shown.includes(issue.id) &&
      (pass.judge !== 'agent' || issue.judge === 'agent');
    // A judge who gives I again on one question still has one I there.
    const restates = (later, issue) =>
      later.letter === 'I' &&
      later.judge === issue.judge &&
      later.row.questionId === issue.row.questionId &&
      later.shown.includes(issue.id);
    return this.verdicts.filter(
      (issue) =>
        issue.letter === 'I' &&
        !this.verdicts.some((later) => clears(later, issue) || restates(later, issue)),
    );
  }

  isCorrected(verdict) {
    return this.verdicts.some((other) => other.corrects === verdict.id);
  }

  /**
   * The verdicts that speak for a screen: not taken back, and with no I on that screen, nor a torn
   * line, after them.
   */
  valid(screen) {
    const stands = this.verdicts.filter(
      (verdict) => verdict.screen === screen && !this.isCorrected(verdict),
    );
    const since = Math.max(
      this.tornAt,
      ...stands.filter(({ letter }) => letter === 'I').map(({ at }) => at),
    );
    return stands.filter(
      ({ at, letter, judge }) => at > since && (letter === 'P' || judge !== 'agent'),
    );
  }

  mayBeGreen(screen) {
    return this.issues().length === 0 && this.valid(screen).length > 0;
  }

  /**
   * A person's pass must be reused if it is the latest verdict, is of this code, or is signed off,
   * and nothing has spoken against it.
   */
  mustReuse(screen, { code, promised }) {
    // A later pass that was shown an I means that the I still stood after this one.
    const isUndisputed = (pass) =>
      !this.verdicts.some(
        ({ at, letter, shown }) => at > pass.at && (letter !== 'P' || shown.length > 0),
      );
    const isDue = (pass) =>
      pass === this.verdicts.at(-1) || pass.code === code || promised.has(pass.id);
    const passes = this.valid(screen).filter(
      ({ letter, judge }) => letter === 'P' && judge !== 'agent',
    );
    return this.issues().length === 0 && passes.some((pass) => isDue(pass) && isUndisputed(pass));
  }

  /** What is known to be on the screen under this code. */
  screenOn(code) {
    return this.sightings.findLast((sighting) => sighting.code === code)?.screen;
  }

  absorb(other) {
    const byTime = (a, b) => a.at - b.at;
    this.verdicts = [...new Set([...this.verdicts, ...other.verdicts])].sort(byTime);
    this.sightings = [...this.sightings, ...other.sightings].sort(byTime);
  }
}

const move = fc.record({
  kind: fc.constantFrom(
    ...'ask ask ask defer defer defer smoke smoke answer answer answer answer look change change flicker'.split(
      ' ',
    ),
    ...'rename switch switch sign sign prune elsewhere merge tear'.split(' '),
  ),
  letter: fc.constantFrom(...'PPPPIIS'),
  judge: fc.constantFrom('Ana', 'Ana', 'Bo', 'agent'),
  pick: fc.nat(2),
});

const answerOf = ({ letter, judge }) => ({
  choice: letter,
  notes: null,
  by: judge === 'agent' ? 'agent' : 'person',
  reviewer: judge,
});
const idsOf = (verdicts) => verdicts.map(({ id }) => id);

async function play(moves) {
  const clock = { now: 0 };
  const newTree = (code) => ({
    code,
    name: 0,
    screen: 0,
    signoffs: new Map(),
    promised: new Set(),
  });
  const trees = [newTree('start'), newTree('start')];
  const folder = new Folder(clock, trees[0]);
  const model = new Model();
  /**
   * `{ id, screen, code, shown, tab }`. `tab` is what a page that was opened on it, and not updated
   * since, has seen.
   */
  const questions = [];
  const unmerged = [];

  async function run(where, facts, reply, given, options = {}) {
    const { screen, code } = where.tree;
    const shown = idsOf(facts.issues());
    const [mayReuse, mustReuse] = [facts.mayBeGreen(screen), facts.mustReuse(screen, where.tree)];
    const { row, isGreen } = await where.run(screen, reply, options);
    const isReused = row.by === 'reuse';
    if (options.compares !== false) facts.sightings.push({ at: row.order, code, screen });
    if (!isReused && reply.choice)
      facts.verdicts.push({ ...given, id: row.id, at: row.order, screen, code, shown, row });
    if (where !== folder) return row;
    if (isReused) assert.ok(mayReuse, 'a verdict was reused that does not cover this screen');
    else if (options.compares !== false && !reply.always)
      assert.ok(!mustReuse, 'a passed, unchanged screen was asked again');
    if (isGreen)
      assert.ok(
        facts.mayBeGreen(screen),
        'the run is green, and no valid verdict covers its screen',
      );
    if (row.open || (!isReused && reply.choice))
      questions.push({ id: row.questionId, screen, code, shown, tab: { seen: '', shown: [] } });
    return row;
  }

  /** A fresh clone has the sign-offs, and nothing else. */
  function clone() {
    const facts = new Model();
    facts.verdicts = model.verdicts.filter(({ id }) => folder.tree.signoffs.has(id));
    return [new Folder(clock, { ...folder.tree, signoffs: new Map(folder.tree.signoffs) }), facts];
  }

  async function sign(prune) {
    const { tree } = folder;
    const due = model.mustReuse(tree.screen, { code: tree.code, promised: new Set() });
    const pass = model
      .valid(tree.screen)
      .findLast(
        ({ code, letter, judge }) => code === tree.code && letter === 'P' && judge !== 'agent',
      );
    // A later verdict on this branch's own code may supersede a sign-off. One from the other branch
    // may not.
    if (prune && model.screenOn(tree.code) !== undefined) tree.promised.clear();
    folder.signOff(prune);
    if (due && pass) tree.promised.add(pass.id);
    const { row } = await clone()[0].run(tree.screen, { reason: 'deferred' });
    // A pass that a torn line casts doubt on is left out, and an I that it replaced may then stand
    // in a clone.
    if (due && pass && !model.tornAt)
      assert.equal(row.by, 'reuse', 'a clone asks about a screen that was passed and signed off');
    if (row.by === 'reuse' && !model.tornAt)
      assert.ok(model.mayBeGreen(tree.screen), 'a clone is green, and should not be');
  }

  const actions = {
    ask: (given) => run(folder, model, { ...answerOf(given), always: given.pick === 0 }, given),
    defer: () => run(folder, model, { reason: 'deferred' }),
    async smoke({ pick }) {
      const open = idsOf(folder.history.openQuestions());
      const row = await run(folder, model, { reason: 'smoke' }, undefined, {
        compares: pick === 0,
      });
      const stillOpen = idsOf(folder.history.openQuestions());
      if (row.by === 'smoke')
        assert.ok(
          open.every((id) => stillOpen.includes(id)),
          'a smoke run closed a question',
        );
    },
    look({ pick }) {
      const question = questions.at(-1 - (pick % 2));
      const asked = question && folder.latestOn(question.id);
      if (asked) question.tab = { seen: folder.look(asked), shown: idsOf(model.issues()) };
    },
    // An answer to an open question, or a correction: from an up-to-date page, from a stale one, or
    // by command.
    answer(given) {
      const question = questions.at(-1 - (given.judge === 'Bo' ? given.pick % 2 : 0));
      const asked = question && folder.latestOn(question.id);
      if (!asked) return;
      const own = model.verdicts.filter(
        ({ row, judge }) => row.questionId === question.id && judge === given.judge,
      );
      const { seen, shown } = [
        { seen: folder.look(asked), shown: idsOf(model.issues()) },
        question.tab,
        { shown: idsOf(own) },
      ][given.pick];
      const row = folder.answer(asked, answerOf(given), seen);
      if (given.letter === 'I' && given.judge !== 'agent')
        assert.ok(row, "a person's I was refused");
      if (!row) return;
      const corrected = model.verdicts.find(({ id }) => id === row.corrects);
      // Correcting a pass to another pass leaves cleared what the first had cleared.
      const inherited = corrected?.letter === 'P' ? corrected.shown : [];
      const { screen, code } = question;
      const facts = { id: row.id, at: row.order, screen, code, corrects: row.corrects, row };
      model.verdicts.push({
        ...given,
        ...facts,
        shown: [...question.shown, ...shown, ...inherited],
      });
    },
    change: ({ pick }) => Object.assign(folder.tree, { code: `code-${++clock.now}`, screen: pick }),
    flicker: ({ pick }) => Object.assign(folder.tree, { screen: pick }),
    rename() {
      Object.assign(folder.tree, { code: `code-${++clock.now}`, name: 1 - folder.tree.name });
      folder.reload();
    },
    switch() {
      folder.tree = trees[1 - trees.indexOf(folder.tree)];
      folder.reload();
    },
    sign: () => sign(false),
    async prune() {
      await sign(true);
      for (const screen of [0, 1, 2])
        if (model.mustReuse(screen, folder.tree))
          assert.ok(folder.screensKept().includes(screen), 'prune takes a needed file');
    },
    async elsewhere(given) {
      const [other, facts] = clone();
      other.tree.screen = given.pick;
      await run(other, facts, answerOf(given), given);
      unmerged.push([other, facts]);
    },
    merge() {
      for (const [other, facts] of unmerged.splice(0)) {
        folder.files.push(...other.files);
        model.absorb(facts);
      }
      folder.reload();
    },
    tear() {
      const last = model.verdicts.at(-1);
      if (!last || trees.some(({ signoffs }) => signoffs.has(last.id))) return;
      folder.tear(last.row);
      model.verdicts.pop();
      model.tornAt = Math.max(model.tornAt, last.at - 1);
    },
  };

  for (const given of moves) {
    await actions[given.kind](given);
    const status = folder.status();
    if (model.issues().length > 0) assert.equal(status, 'has-issues', 'an I was lost');
    if (status === 'clean')
      assert.ok(
        model.mayBeGreen(model.screenOn(folder.tree.code)),
        'the status is clean, and no valid verdict covers the screen',
      );
  }
}

const HISTORIES = Number(
  process.env.HISTORIES ?? (import.meta.env.MODE === 'faults' ? 100_000 : 1500),
);

test(`green means checked, no I is lost, and no passed screen is asked again, in ${HISTORIES} histories`, async () => {
  const histories = fc.array(move, { minLength: 3, maxLength: 14, size: 'max' });
  await fc.assert(fc.asyncProperty(histories, play), {
    seed: Number(process.env.FC_SEED ?? 20),
    numRuns: HISTORIES,
  });
}, 1_800_000);
