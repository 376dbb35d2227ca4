import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { GENERATED, GITHUB_TOKEN } from '../scan/samples.js';
import { BIN, cleanEnv } from '../support/command.js';
import { detailsOf } from '../support/project.js';
import {
  asked,
  critiqueProject,
  POST_CODE,
  POST_TEST,
  passing,
  passOn,
  wordFor,
} from './support.js';

const answersTo = (ids) => ids.map((id) => ({ id, verdict: passOn(id) }));
const findings = ({ json }) =>
  Object.fromEntries(json.questions.map(({ category, findings }) => [category, findings]));

test('--json brings what the program found in changed code, and no secret of either side', async () => {
  const old = `const apiKey = '${GENERATED}';\ntry { old(); } catch {}\nexport const site = 'https://old.example.com';\nel.innerHTML = old;\n`;
  const project = await critiqueProject({ 'src/old.js': old });
  project.edit('src/old.js', `'${GENERATED}'`, 'process.env.KEY');
  project.write({
    'src/new.js': `const token = '${GITHUB_TOKEN}';
/** Has a comment. */
export const documented = 'http://www.w3.org/2000/svg';
export function sync(a) {
  try { fetch('https://api.example.com/v1'); } catch {}
  if (a) for (;;) while (a) if (a) a++;
  if (a) a++; else if (a) a++; else if (a) a++; else if (a) a++;
${'  a++;\n'.repeat(50)}}`,
  });

  const first = await project.critique(['--json']);
  expect(first.exitCode).toBe(3);
  expect(first.json).toMatchObject({
    phase: 'post-code',
    changedFiles: ['src/cart.js', 'src/new.js', 'src/old.js'],
  });
  expect(first.json.diff).toContain("-const apiKey = '[redacted]';");
  expect(findings(first)).toEqual({
    ...{ bugs: [], edge_cases: [], resilience: [] },
    error_handling: ['src/new.js:5 An empty catch block hides the error.'],
    security: [expect.stringContaining('src/new.js:1 critical secret')],
  });

  project.write({ 'answers.json': answersTo(POST_CODE) });
  await project.critique(['--answers', 'answers.json']);
  const second = await project.critique(['--json']);
  expect(findings(second)).toEqual({
    ...{ patterns: [], maintainability: [] },
    configuration: ['src/new.js:5 A hard-coded URL, at api.example.com.'],
    testing: ['Source changed with no test changed: src/cart.js, src/new.js, src/old.js.'],
    documentation: ['src/new.js:4 The new export sync has no doc comment.'],
    code_smells: [
      'src/new.js:4 The function sync has 55 lines, which is over 50.',
      'src/new.js:6 Nesting goes deeper than 3 levels.',
    ],
  });

  const deferred = await project.critique(['--defer']);
  const written = [
    ...project.ledgers(),
    ...project.list('reports/critique').map((file) => `reports/critique/${file}`),
  ];
  const everything = [
    first.output,
    second.output,
    deferred.output,
    ...written.map((file) => project.read(file)),
  ].join('');
  expect([GITHUB_TOKEN, GENERATED].filter((secret) => everything.includes(secret))).toEqual([]);
});

test('--answers takes a phase whole or not at all, for the code that was printed', async () => {
  const project = await critiqueProject();
  const submit = (content) => {
    project.write({ 'answers.json': content });
    return project.critique(['--answers', 'answers.json']);
  };
  // Neither file of the exchange may count as a change to the code.
  expect(() =>
    execSync(`node "${BIN}" critique T-1 --json > questions.json`, {
      cwd: project.dir,
      env: cleanEnv(),
      stdio: 'pipe',
    }),
  ).toThrow();
  const { code, questions, changedFiles } = project.readJson('questions.json');
  expect(changedFiles).toEqual(['src/cart.js']);

  const stamped = await submit(
    Object.fromEntries(POST_CODE.map((id) => [id, id === 'SC-5.5.4' ? 'S no' : 'P ok in cart.js'])),
  );
  expect([stamped.exitCode, stamped.rows]).toEqual([2, []]);
  expect(stamped.stderr).toMatch(
    /SC-5.5.2: That note was already given[\s\S]*SC-5.5.4: .*CRITICAL[\s\S]*Nothing was recorded/,
  );
  expect((await submit({ answers: 5 })).stderr).toMatch(/answers\.json:1:1 .*expected \{"answers"/);
  expect((await submit(answersTo(['SC-6.5.1']))).stderr).toContain(
    'In the built-in checklist it has SC-5.5.1, ',
  );
  const slips = await submit([{ id: 'SC-5.5.1' }, { ...answersTo(POST_CODE)[1], by: 'robot' }]);
  expect(slips.stderr).toMatch(
    /SC-5.5.1: "verdict" must be P[\s\S]*SC-5.5.2: "by" must be "person" or "agent"/,
  );
  expect((await submit('```json\n[]\n```')).stderr).toContain('Remove the Markdown fence');

  const answers = questions.map(({ id, checkId }) => ({
    id,
    verdict: 'P',
    notes: passOn(checkId).slice(2),
  }));
  expect((await submit({ code, answers: answers.slice(0, 2) })).exitCode).toBe(3);
  const passed = await submit({ code, answers: answers.slice(2) });
  expect(passed.exitCode).toBe(0);
  expect(passed.rows[0]).toMatchObject({
    topic: 'critique',
    checkId: 'SC-5.5.3',
    verdict: 'human:P',
    by: 'agent',
    code,
  });

  const allSkipped = await submit(
    POST_TEST.map((id) => ({ id, verdict: `S ${wordFor(id)} does not apply` })),
  );
  expect(allSkipped.stderr).toContain('every item is skipped');
  project.change();
  for (const stale of [{ code, answers: answersTo(POST_CODE) }, answers]) {
    expect(await submit(stale)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('The code has changed since'),
    });
  }
});

test("a project's Markdown checklist is asked, gets its findings, and is remembered for the summary", async () => {
  const checklist = `# Our review

\`\`\`yaml
trigger: [not, even: valid
\`\`\`

\`\`\`yaml
post_code_critique:
  name: After coding
  items:
    - id: OWN-1
      category: Error handling
      question: Are errors logged?
      severity: high
\`\`\`

\`\`\`yaml
post_test_critique:
- id: OWN-2
  question: Is the changelog written?
  severity: LOW
\`\`\`
`;
  const project = await critiqueProject({
    'docs/review.md': checklist,
    'flat.md': checklist.replace(/^ +/gm, ''),
  });
  project.change('try { total(); } catch {}');
  const refused = await project.critique(['--checklist', 'flat.md']);
  expect([refused.exitCode, refused.stderr]).toEqual([
    2,
    expect.stringMatching(/^flat\.md:8:1 .*indented/),
  ]);

  const result = await project.critique(['--checklist', 'review.md'], {
    cwd: 'docs',
    answers: passing(),
  });
  expect([result.exitCode, asked(result)]).toEqual([0, ['OWN-1', 'OWN-2']]);
  expect(detailsOf(result.questions[0])).toContain(
    'Found: src/cart.js:3 An empty catch block hides the error.',
  );
  expect(await project.summary()).toMatch(/Checklist: docs\/review\.md[\s\S]*PASSED[\s\S]*PASSED/);
});
