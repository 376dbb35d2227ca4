import { expect, test } from 'vitest';
import { feature, projectWith } from '../support/project.js';

const SITE = {
  'site/index.html': `<h1>Orders</h1><label>Email address <input></label><button>Save changes</button><a href="/">Help</a>
    <ul><li>Tea <button>Remove</button><li>Rice <button>Remove</button></ul><iframe id="pay" src="/pay"></iframe>
    <script>fetch('/api/stock?token=hush'); setTimeout(() => { throw new Error('no stock') })</script>`,
  'site/pay.html': '<button>Pay now</button>',
};
const ALLOWED = { uncaughtErrors: { allow: ['no stock'] } };
const flowWith = (step) =>
  `steps:\n  - navigate: /\n  - waitFor: { text: Pay now, frame: "#pay" }\n  - ${step}\n`;

test('a step that finds no target, or several, lists candidates that work when pasted', async () => {
  const wrong = {
    typo: 'click: { role: button, name: Safe changes, timeout: 2s }',
    field: 'fill: { selector: "#email", value: a, timeout: 2s }',
    framed: 'assert: { text: Pay now, timeout: 2s }',
    several: 'click: { role: button, name: Remove }',
  };
  const project = await projectWith(
    {
      ...SITE,
      ...Object.fromEntries(
        Object.entries(wrong).map(([name, step]) => [`flows/${name}.yaml`, flowWith(step)]),
      ),
      'features/words.feature': feature({
        Words: ['When I navigate to "/"', 'And I click the "Remove" button'],
      }),
    },
    { config: ALLOWED },
  );
  const { rows, output } = await project.run({ args: ['--workers', '3'] });
  const listed = (file) =>
    rows
      .find((row) => row.scenarioFile.includes(file))
      .notes.split('\n')
      .slice(1, 3)
      .map((line) => line.trim());
  const candidates = [
    listed('typo')[0],
    listed('field')[0],
    listed('framed')[0],
    ...listed('several'),
  ];
  expect(candidates, output).toEqual([
    '{ role: button, name: Save changes }',
    '{ label: Email address }',
    '{ role: button, name: Pay now, frame: "#pay" }',
    String.raw`{ role: button, name: Remove, within: "li:has-text(\"Tea\")" }`,
    String.raw`{ role: button, name: Remove, within: "li:has-text(\"Rice\")" }`,
  ]);
  project.write({
    'flows/pasted.yaml': flowWith(candidates.map((target) => `click: ${target}`).join('\n  - ')),
    'features/words.feature': feature({
      Words: ['When I navigate to "/"', `And I click ${listed('words')[1]}`],
    }),
  });
  const pasted = await project.run({ args: ['flows/pasted.yaml', 'features'] });
  expect(pasted.exitCode, pasted.output).toBe(0);
});

test("a failure gives its picture, the page's errors and failed requests, and a command that reruns it with a trace", async () => {
  const project = await projectWith(
    {
      ...SITE,
      'flows/a.yaml': `examples:\n  - { title: Orders }\n  - { title: Sales }\n${flowWith('assert: { selector: h1, equals: <title>, timeout: 2s }')}`,
    },
    { config: { ...ALLOWED, variants: { wide: {} } } },
  );
  const { output, rows } = await project.run();
  const failed = rows.find(({ verdict }) => verdict === 'auto:fail');
  expect(failed.pageProblems).toEqual([
    'page error: no stock',
    `request failed: GET ${project.url}/api/stock (HTTP 404)`,
  ]);
  for (const text of [...failed.pageProblems, failed.screenshotPath])
    expect(output).toContain(text);

  const [, command] = /Rerun with a trace: npx --no-install cabinet-verify (.*)/.exec(output);
  expect(command).toContain('--variant wide');
  const again = await project.cli(command.split(' '));
  expect([again.rows.map(({ example }) => example.title), project.list('traces').length]).toEqual([
    ['Sales'],
    1,
  ]);
});
