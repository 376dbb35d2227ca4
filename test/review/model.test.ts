// Two judges use the page at random. Every word that they type is unique, so each can be followed:
// it ends up in the ledger under its own judge and screens, or it is still on that judge's page.
// REVIEW_SEEDS=1-50 runs more.
import { expect, onTestFinished, test } from 'vitest';
import { passAll } from '../../bench/support/pass-all.js';
import { loadSettings } from '../../src/config/settings.js';
import { serveReview } from '../../src/review/server.js';
import { ReviewSession } from '../../src/review/session.js';
import { projectWith } from '../support/project.js';
import { deferRun, openPage } from './support.js';

const [FIRST_SEED, LAST_SEED] = (process.env.REVIEW_SEEDS ?? '1-1').split('-').map(Number);
const STEPS = 110;
/** Screens of one shade form a group. The last two have no baseline. */
const SHADES = { a1: 1, a2: 1, a3: 1, a4: 1, b1: 2, b2: 2, b3: 2, c1: 3, d1: 4, d2: 4 };
const CHECKS = [...Object.keys(SHADES), 'e1', 'f1'];
const BUTTONS = { P: 'Pass', I: 'Issues', S: 'Skip', N: 'Note' };
const VERDICTS = { p: 'P', pass: 'P', i: 'I', issue: 'I', s: 'S', n: 'N' };
/** Each starts like a verdict, and is none. */
const NEAR_MISSES = ['price', 'not', 'icon', 'sign', 'n/a', 'p.s.', '3', '+'];

function randomFrom(seed) {
  let state = seed * 7919 + 1;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[Math.floor((state / 2_147_483_647) * list.length)];
  };
}

const wordsIn = (text) => text.match(/w\d+x/g) ?? [];
const textsOf = (row) => [row.notes ?? '', ...(row.pins ?? []).map(({ note }) => note)].join(' ');

async function judgeNamed(name, project, page) {
  const judge = { name, page, line: page.getByLabel('Your answer'), isWarned: false };
  judge.start = async () => {
    const session = new ReviewSession(loadSettings({ cwd: project.dir, env: {} }), name);
    const server = await serveReview(session, 0);
    judge.stop = async () => {
      server.close();
      await session.close();
    };
    await page.goto(server.url);
  };
  judge.settle = async () => {
    await page.waitForFunction(
      () =>
        document.querySelector('h1') &&
        !document.querySelector('[data-state=loading], [aria-busy=true]') &&
        Object.values({ ...sessionStorage }).every((unsent) => unsent === '{}'),
    );
  };
  /** What a person reads off the page: its screens, those that are ticked, and the line. */
  judge.look = () =>
    page.evaluate(() => {
      const names = (selector) =>
        [...document.querySelectorAll(selector)].map(({ ariaLabel }) => ariaLabel);
      return {
        screens: names('.screen'),
        ticked: names('.screen.ticked'),
        line: document.querySelector('#line')?.value,
        pins: [...document.querySelectorAll('[data-pin]')].map(({ value }) => value),
        status: document.querySelector('#status')?.textContent ?? '',
      };
    });
  onTestFinished(() => judge.stop());
  await judge.start();
  return judge;
}

/** The verdict and note that a line means, when Enter or a verdict's button is pressed. */
function meaningOf(line, button) {
  const [first = '', ...rest] = line.trim().split(' ');
  const verdict = VERDICTS[first];
  const note = rest.join(' ').trim();
  if (!button) return verdict && { verdict, note };
  if (verdict === 'I' && note && button !== 'I') return undefined;
  const isCommand = verdict && (verdict === button || !note);
  if (button === 'I' && verdict !== 'I' && !(isCommand ? note : line.trim())) return undefined;
  return { verdict: button, note: isCommand ? note : line.trim() };
}

test.each(Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, at) => FIRST_SEED + at))(
  'the ledger holds what the judges meant, and nothing else (seed %i)',
  async (seed) => {
    const pick = randomFrom(seed);
    const project = await projectWith({}, { app: false });
    const asked = (shadeOf, checks) =>
      deferRun(project, Object.fromEntries(checks.map((id) => [id, { shade: shadeOf(id) }])));
    await asked(() => 0, Object.keys(SHADES));
    await passAll(project.dir);
    await asked((id) => SHADES[id] ?? 0, CHECKS);
    const { page, seen } = await openPage(project, 'about:blank');
    const judges = [
      await judgeNamed('Ana', project, page),
      await judgeNamed('Bo', project, await page.context().browser().newPage()),
    ];
    const rows = () =>
      project
        .rows()
        .filter(({ route }) => route === 'page')
        .sort((a, b) => a.order - b.order);
    const stands = (row, all) =>
      !all.some((later) => later.replaces?.includes(row.id) && !isCorrected(later, all));
    const isCorrected = (row, all) => all.some(({ corrects }) => corrects === row.id);
    /** By word: who typed it, and on which screens. */
    const typed = new Map();
    const newWord = ({ name }, screens) => {
      const word = `w${typed.size}x`;
      typed.set(word, { name, screens });
      return word;
    };
    const cleared = new Set();
    const clickOne = async (locator) => pick(await locator.all())?.click();

    const submit = async (judge, view, button) => {
      const before = rows();
      if (button)
        await judge.page.getByRole('button', { name: BUTTONS[button], exact: true }).click();
      else await judge.page.keyboard.press('Enter');
      await judge.settle();
      const added = rows().slice(before.length);
      const meant = meaningOf(view.line, button);
      const { status } = await judge.look();
      const { isWarned } = judge;
      judge.isWarned = status.includes('a pass would replace it');
      if (!meant || (meant.verdict === 'N' && !meant.note)) return expect(added).toEqual([]);

      const earlier = (check) => before.filter(({ checkId }) => checkId === check);
      const hasIssue = (check) =>
        earlier(check).some((row) => row.verdict === 'human:I' && stands(row, before));
      for (const row of added) {
        expect([row.reviewer, row.verdict]).toEqual([judge.name, `human:${meant.verdict}`]);
        expect(view.ticked).toContain(row.checkId);
        const own = earlier(row.checkId).findLast(({ reviewer }) => reviewer === judge.name);
        const kept = own?.verdict === row.verdict ? [own.notes] : [];
        expect(meant.note ? [meant.note] : [null, ...kept]).toContain(row.notes);
        if (meant.verdict !== 'I' && hasIssue(row.checkId)) expect(isWarned).toBe(true);
      }
      const isHeld = /had not been in view|Which screen is it about/.test(status);
      const mayBeRefused = (check) =>
        (meant.verdict !== 'I' && earlier(check).some(({ verdict }) => verdict === 'human:I')) ||
        (meant.verdict !== 'I' && earlier(check).some(({ verdict }) => verdict === 'human:S')) ||
        (meant.verdict === 'S' && earlier(check).length > 0);
      for (const check of view.ticked) {
        const count = added.filter(({ checkId }) => checkId === check).length;
        expect(isHeld ? [0] : mayBeRefused(check) ? [0, 1] : [1], check).toContain(count);
      }
    };

    const others = {
      note: (judge, { screens }) =>
        judge.page.keyboard.type(` ${pick(NEAR_MISSES)} ${newWord(judge, screens)} `.trimStart()),
      verdict: (judge, { line }) =>
        line || judge.page.keyboard.type(`${pick(Object.keys(VERDICTS))} `),
      async clear(judge, { line }) {
        for (const word of wordsIn(line)) cleared.add(word);
        await judge.line.fill('');
      },
      key: ({ page }, { line }) =>
        page.keyboard.press(
          pick([
            'Alt+ArrowUp',
            'Alt+ArrowDown',
            'PageDown',
            'Escape',
            ...(line ? [] : ['ArrowLeft', 'ArrowRight', 'Space', 'Backspace']),
          ]),
        ),
      untick: ({ page }) => clickOne(page.locator('.member input:enabled')),
      alone: ({ page }) => clickOne(page.getByRole('button', { name: 'Open alone' })),
      async pin(judge, { screens }) {
        const button = pick(await judge.page.locator('button.pin:visible').all());
        await button?.click();
        if (button) await judge.page.keyboard.type(` ${newWord(judge, screens)}\n`);
      },
      list: ({ page }) => clickOne(page.getByRole('navigation').getByRole('button')),
      reload: ({ page }) => page.reload(),
      async restart(judge) {
        await judge.stop();
        await judge.start();
      },
    };
    const ACTIONS =
      `note note verdict verdict verdict verdict enter enter enter enter button button clear key
      key untick untick alone pin pin list list reload restart switch switch switch`.split(/\s+/);

    let [judge] = judges;
    const log = [];
    onTestFinished(({ task }) => task.result?.state === 'fail' && console.error(log.join('\n')));
    for (let step = 0; step < STEPS; step++) {
      await judge.settle();
      const view = await judge.look();
      const action = view.line === undefined ? 'list' : pick(ACTIONS);
      log.push(`${judge.name} ${action} ${JSON.stringify(view)}`);
      if (action === 'switch') judge = judges.find((other) => other !== judge);
      else if (action === 'enter') await submit(judge, view);
      else if (action === 'button') await submit(judge, view, pick(Object.keys(BUTTONS)));
      else {
        const count = rows().length;
        // Words must not run into each other, wherever the caret is.
        if (action === 'note' && view.line) await judge.page.keyboard.type(' ');
        await others[action](judge, view);
        await judge.settle();
        expect(rows().length).toBe(count);
      }
    }

    const all = rows();
    expect(all.length).toBeGreaterThan(5);
    for (const row of all)
      for (const word of wordsIn(textsOf(row))) {
        expect(typed.get(word).name, word).toBe(row.reviewer);
        expect(typed.get(word).screens, word).toContain(row.checkId);
      }
    // Nobody's issue or note goes because another judge gave one too.
    for (const row of all.filter(({ corrects }) => corrects)) {
      const corrected = all.find(({ id }) => id === row.corrects);
      if (corrected.reviewer !== row.reviewer) expect(corrected.verdict).not.toBe(row.verdict);
    }
    const found = new Set([...cleared, ...all.flatMap((row) => wordsIn(textsOf(row)))]);
    for (const one of judges) {
      await others.restart(one);
      await one.settle();
      const entries = one.page.getByRole('navigation').getByRole('button', { name: 'Unsaved' });
      for (const entry of await entries.all()) {
        await entry.click();
        const { line, pins } = await one.look();
        for (const word of wordsIn([line, ...pins].join(' '))) {
          expect(typed.get(word).name, word).toBe(one.name);
          found.add(word);
        }
      }
    }
    expect([...typed.keys()].filter((word) => !found.has(word))).toEqual([]);
    expect(seen.errors).toEqual([]);
  },
);
