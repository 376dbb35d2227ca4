import { expect, test } from 'vitest';
import { feature, projectWith, steps } from '../support/project.js';
import { flow } from './support.js';

test("Cucumber's formatters get our verdicts, pictures and outcome, and a step's attachments, with no secret", async () => {
  const mixed = feature({
    Attaches: ['When I navigate to "/"', 'And I attach things'],
    Fails: [
      'When I navigate to "/"',
      'Then verify "2" that "h1" contains "${API_TOKEN}" within 100 ms',
    ],
    Alone: ['When I navigate to "/"', 'Then ask the human "3 alone?"'],
  });
  const project = await projectWith(
    {
      'features/a.feature': mixed.replace('  Scenario: Alone', '  @serial\n$&'),
      'flows/home.yaml': flow(
        'navigate: /',
        'ask: Tidy?',
        'assert: { selector: h1, contains: Other, timeout: 100 }',
      ),
      'cucumber.json': {},
      'own.mjs': `export default { type: 'formatter', formatter({ on, write, options }) {
        on('message', ({ testRunFinished: end }) => end && write(options.label + end.success)) } };`,
      'steps/own.mjs': steps(`
        BeforeAll(() => fs.appendFileSync('began', 'x'));
        When('I attach things', async function () {
          this.log('<b>' + this.parameters.shop);
          this.link('https://example.com/ticket');
          this.attach(Buffer.from('key ' + process.env.API_TOKEN), { mediaType: 'text/plain', fileName: 'key.txt' });
          this.attach(await this.page.screenshot(), 'image/png');
        });`),
    },
    {
      config: {
        cucumber: { worldParameters: { shop: '${SHOP}' }, formatOptions: { label: 'passed: ' } },
      },
    },
  );
  const env = { API_TOKEN: 'very-secret-value', SHOP: 'Tea shop' };
  const formats = [
    'json:out/r.json',
    'message:out/r.ndjson',
    'html:out/r.html',
    'junit:out/r.xml',
    './own.mjs',
  ];
  const args = [
    '--workers',
    '2',
    '--retry',
    '1',
    ...formats.flatMap((format) => ['--format', format]),
  ];
  const run = await project.run({
    args,
    env,
    answers: ({ checkId }) => (checkId === '3' ? 'P' : 'I crooked'),
  });
  expect(run, run.output).toMatchObject({ exitCode: 1, stdout: 'passed: false' });
  expect(run.stderr).toContain('cucumber.json is not read');
  // Two workers, and then the serial scenario. Writing a report runs no hook.
  expect(project.read('began')).toBe('xxx');

  const features = project.readJson('out/r.json');
  expect(features.map(({ uri }) => uri).sort()).toEqual(['features/a.feature', 'flows/home.yaml']);
  const stepsOf = (name) =>
    features
      .flatMap(({ elements }) => elements)
      .find((one) => one.name === name)
      .steps.filter((step) => !step.hidden);
  const attached = (step) =>
    step.embeddings.map(({ mime_type, data }) =>
      mime_type === 'image/png' ? 'picture' : atob(data),
    );
  expect(
    ['Attaches', 'Fails', 'Alone', 'home'].map((name) => stepsOf(name)[1].result.status),
  ).toEqual(['passed', 'failed', 'passed', 'failed']);
  expect(attached(stepsOf('home')[1])).toEqual([
    expect.stringMatching(/human:I by .*\ncrooked/),
    'picture',
  ]);
  expect(attached(stepsOf('Attaches')[1])).toEqual([
    '<b>Tea shop',
    'https://example.com/ticket',
    'key [redacted]',
    'picture',
  ]);
  expect(
    project
      .readLines('out/r.ndjson')
      .filter((line) => line.meta ?? line.testRunStarted ?? line.testRunFinished),
  ).toHaveLength(3);
  expect(project.read('out/r.html')).toContain('crooked');
  const written = [...project.list('out').map((file) => `out/${file}`), ...project.ledgers()];
  expect(written.map((file) => project.read(file)).join()).not.toContain('very-secret');
  expect(project.read('out/r.ndjson')).not.toContain('\u2060');

  await project.cli(['report', 'html', '--output', 'ours.html'], { env });
  for (const text of [
    '&#60;b&#62;Tea shop',
    'href="https://example.com/ticket"',
    'key [redacted]',
    'attached by a step',
  ])
    expect(project.read('ours.html')).toContain(text);

  const open = await project.run({
    args: ['--name', 'Alone', '--defer', '--format', 'json'],
    env: { ...env, CABINET_VERIFY_SKIP_FRESH_PASSES: '0' },
  });
  expect(open.exitCode).toBe(3);
  expect(open.json[0].elements[0].steps.map((step) => step.result.status)).toContain('pending');
  const shared = await project.run({
    args: ['--format', 'html:out/r', '--format', 'json:out/r'],
    env,
  });
  expect(shared.stderr).toContain('Another formatter writes to that file');
  const mistyped = await project.run({ args: ['--format', 'htlm:out/r.html'], env });
  expect(mistyped.stderr).toContain('there is no formatter "htlm"');
  expect(project.has('out/r.html')).toBe(false);
});
