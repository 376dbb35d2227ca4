// Each journey is recorded on a fresh start of a real app, and replayed on another.
// `npm run test:journeys` takes all twenty.
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { freePort } from '../../scripts/trial.js';
import { REGISTRY_ENV, REPO } from '../support/command.js';
import { projectWith } from '../support/project.js';
import { JOURNEYS } from './journeys.js';
import { personWho, stepsOf } from './support.js';

const APPS = {
  demo: { script: 'demo/server.ts', route: '/login', ready: '/login' },
  jupyterlab: { script: 'examples/jupyterlab/app/start.ts', route: '/lab', ready: '/api/status' },
};
const all = Object.entries(JOURNEYS).flatMap(([app, journeys]) =>
  Object.keys(journeys).map((name) => ({ app, name })),
);
const isWhole = import.meta.env.MODE === 'journeys';
const targets = [];
let endedAlike = 0;

/** Each target of a step line, as whether any CSS is in it. */
function cssInTargets(line) {
  const [, verb, value] = /^(\w+): (.*)$/.exec(line) ?? [];
  if (
    !verb ||
    /^(navigate|dialog|tab|ask)$/.test(verb) ||
    (verb === 'press' && !value.startsWith('{'))
  )
    return [];
  const parts = verb === 'drag' ? value.replace('{ from: ', '').split(', to: ') : [value];
  return parts.flatMap((part) =>
    part.startsWith('{ value:') ? [] : !part.startsWith('{') || /selector:|within: [^{]/.test(part),
  );
}

test.each(isWhole ? all : all.filter(({ name }) => /^(add an item|type an address)/.test(name)))(
  '$app: $name',
  async ({ app, name }) => {
    const { script, route, ready } = APPS[app];
    const port = await freePort();
    const baseUrl = `http://127.0.0.1:${port}`;
    const command = `node --no-warnings --import tsx "${path.join(REPO, script)}"`;
    const project = await projectWith(
      {
        ...personWho(`JOURNEYS.${app}[${JSON.stringify(name)}]`),
        'about.txt': 'Tea, by the box.\n',
      },
      {
        app: false,
        config: {
          baseUrl,
          webServer: {
            command: `cd "${REPO}" && ${command}`,
            url: baseUrl + ready,
            timeoutMs: 300_000,
          },
        },
      },
    );
    const { exitCode, output } = await project.cli(['record', 'journey', route], {
      env: { ...REGISTRY_ENV, PORT: String(port) },
    });
    const flow = project.has('flows/journey.yaml') ? project.read('flows/journey.yaml') : '';
    if (isWhole) console.log(flow);
    targets.push(...stepsOf(flow).flatMap(cssInTargets));
    // A replay that is quicker than JupyterLab's own start can end on another screen, and says so.
    expect(app === 'demo' ? [0] : [0, 3], `${flow}\n${output}`).toContain(exitCode);
    expect(output).toContain('PASSED.');
    if (exitCode === 0) endedAlike++;
    expect(output.match(/Starting the app/g)).toHaveLength(2);
    expect(flow).toContain('- assert');
    expect(flow.match(/- hover/g)?.length ?? 0, flow).toBe(Number(name.includes('submenu')));
    expect(flow).not.toMatch(/open-sesame|not-this-one/);
  },
);

afterAll(() => {
  const plain = targets.filter((isCss) => !isCss).length;
  if (isWhole) console.log(`${endedAlike} of ${all.length} replays ended on the recorded screen.`);
  if (isWhole) console.log(`${plain} of ${targets.length} targets have no CSS.`);
  expect(plain / targets.length).toBeGreaterThanOrEqual(0.8);
});
