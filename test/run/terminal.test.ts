import { describe, expect, test } from 'vitest';
import { hasPty, until } from '../support/command.js';
import { allGone, descendantsOf, isBrowser } from '../support/processes.js';
import { feature, projectWith, steps } from '../support/project.js';

const PROMPT = 'then any note';
const twoQuestions = feature({
  Home: [
    'When I navigate to "/"',
    'Then ask the human "1.01 clear: is it clear?"',
    'And ask the human "1.02 tidy: is it tidy?"',
  ],
});

describe.runIf(hasPty)('at a real terminal', () => {
  test('the prompt explains itself, refuses what is no answer, and shows the last verdict next time', async () => {
    const project = await projectWith({ 'features/a.feature': twoQuestions }, { git: true });
    const run = project.startOnPty(['run']);
    for (const text of [
      '1.01 clear: is it clear?',
      'Home · features/a.feature:6',
      'never judged',
      '.png',
      'fails the run',
      PROMPT,
    ])
      await run.sees(text);
    expect(run.seen.output).toContain('\u001b]8;;file://');
    const answer = async (keys, reaction) => {
      run.type(`${keys}\r`);
      await run.sees(reaction);
    };
    await answer('no, text is invisible', 'is not an answer');
    await answer('page is blank', 'is not an answer');
    await answer('', 'The answer is empty');
    await answer('n', 'N passes the check');
    await answer('', 'Nothing was recorded');
    expect(project.rows()).toEqual([]);
    await answer('I logo is cut off', '1.02 tidy');
    await run.sees(PROMPT);
    await answer('n', 'N passes the check');
    await answer('a bit tight', 'FAILED');
    expect((await run.done).exitCode).toBe(1);
    expect(project.rows()).toMatchObject([
      { verdict: 'human:I', notes: 'logo is cut off', by: 'person', reviewer: 'Tester' },
      { verdict: 'human:N', notes: 'a bit tight' },
    ]);

    // Narrow and colourless, and answered from another terminal.
    const next = project.startOnPty(['run'], { env: { NO_COLOR: '1' }, columns: 44 });
    for (const text of ['last verdict was I', 'I by Tester on', PROMPT]) await next.sees(text);
    expect((await project.call(['answer', '1.01', 'P'])).exitCode).toBe(0);
    for (const text of ['1.02 tidy', PROMPT]) await next.sees(text);
    next.type('P\r');
    const { exitCode, output } = await next.done;
    expect(exitCode).toBe(0);
    expect(output.split('\u001b').filter((code) => /^\[[\d;]*m/.test(code))).toEqual([]);
    expect(output).toContain('I  issues  something is wrong; fails\r\n');
    expect(await project.labels()).toEqual(['clean']);
  });

  test('keys typed before the prompt appears are discarded', async () => {
    const project = await projectWith({
      'features/a.feature': feature({
        Home: ['When I wait to be let through', 'Then ask the human "1.01 clear?"'],
      }),
      'steps/a.mjs': steps(`When('I wait to be let through', async () => {
        while (!fs.existsSync('go')) await new Promise((resolve) => setTimeout(resolve, 20));
      });`),
    });
    const run = project.startOnPty(['run']);
    await run.sees('Home');
    run.type('P\rPass ');
    await run.sees('Pass ');
    project.write({ go: '' });
    await run.sees(PROMPT);
    run.type('I seen\r');
    await run.done;
    expect(project.rows()).toMatchObject([{ verdict: 'human:I', notes: 'seen' }]);
  });

  test.each([
    ['Ctrl-C', '\u0003', 130],
    ['Ctrl-D', '\u0004', 3],
  ])(
    '%s ends the run at the first press, and leaves nothing behind',
    async (_name, key, exitCode) => {
      const project = await projectWith({
        'features/a.feature': twoQuestions,
        'features/b.feature': twoQuestions,
      });
      const run = project.startOnPty(['run', '--workers', key === '\u0003' ? '2' : '1']);
      await run.sees(PROMPT);
      const started = await until(() =>
        [descendantsOf(run.child.pid)].find((all) => all.some(isBrowser)),
      );
      run.type(key);
      expect((await run.done).exitCode).toBe(exitCode);
      await allGone(started);
      expect([project.has('.verify-state/lock'), project.has('.verdict-pending.json')]).toEqual([
        false,
        false,
      ]);
      expect(new Set(project.rows().map((row) => `${row.checkId} ${row.by}`))).toEqual(
        new Set(['1.01 unanswered']),
      );
      expect(project.readLines(project.ledgers()[0]).at(-1)).toMatchObject({
        kind: 'run-end',
        exitCode,
      });
    },
  );
});
