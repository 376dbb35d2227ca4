import fs from 'node:fs';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { feature, NO_COPIES, projectWith, steps } from '../support/project.js';

export const [RED, GREEN, BLUE, BLACK, PINK] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [0, 0, 0],
  [0xf0, 0x4f, 0xd7],
];

/** How many pixels of a picture have exactly this colour. */
export function countOf(file, [red, green, blue]) {
  const { data } = PNG.sync.read(fs.readFileSync(file));
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) count++;
  return count;
}

/** The most pixels of this colour that any one view of a question has. */
export const mostOf = (question, colour) =>
  Math.max(...question.views.map((view) => countOf(view.path, colour)));

export const textsOf = (question) =>
  question.findings.flatMap(
    (finding) => finding.lines ?? `${finding.change ?? ''} ${finding.text}`.trim(),
  );

/** So that an error or an error page gets as far as its question. */
const BROKEN_PAGES_PASS = { uncaughtErrors: { fail: false }, failedLoads: { fail: false } };

/**
 * Has each page passed, makes its change, and runs again with --defer. A case is
 * `{ page, before, after, steps, ask }`: `page` is a function of `before` or `after`. Gives the
 * first questions, the open ones and the second run, by case.
 */
export async function afterChange(
  cases,
  { config = {}, files = {}, code = '', routes = () => ({}) } = {},
) {
  const entries = Object.entries(cases);
  const site = (side) =>
    Object.fromEntries(
      entries.map(([name, one]) => [`site/${name}.html`, `<!doctype html>${one.page(one[side])}`]),
    );
  const scenarios = entries.map(
    ([name, { steps: more = [], ask = `ask the human "${name} right?"`, about }]) => [
      name,
      [
        `When I navigate to "/${name}"`,
        ...more.map((step) => `And ${step}`),
        `Then ${ask}${about ? ` about "${about}"` : ''}`,
      ],
    ],
  );
  const project = await projectWith(
    {
      ...site('before'),
      ...files,
      'features/a.feature': feature(Object.fromEntries(scenarios)),
      ...(code && { 'steps/a.mjs': steps(code) }),
    },
    {
      config: {
        viewport: { width: 640, height: 400 },
        ...BROKEN_PAGES_PASS,
        ...NO_COPIES,
        ...config,
        evidence: { quietMs: 100, ...config.evidence },
      },
    },
  );
  Object.assign(project.routes, routes(project));
  const first = await project.run({ answers: () => 'P' });
  expect(first.exitCode, first.output).toBe(0);
  project.write(site('after'));
  const second = await project.run({ args: ['--defer'] });
  expect([0, 3], second.output).toContain(second.exitCode);
  const { questions } = (await project.cli(['pending', '--json'])).json;
  const byId = (list) => Object.fromEntries(list.map((question) => [question.checkId, question]));
  return { project, first: byId(first.questions), asked: byId(questions), second };
}
