import { projectWith } from '../support/project.js';

/** Notes its name and arguments in the ignored file ran.log, and fails while a file says so. */
const TOOL = `const fs = require('node:fs');
const [name, ...args] = process.argv.slice(2);
fs.appendFileSync('ran.log', JSON.stringify([name, ...args]) + '\\n');
if (fs.existsSync(name + '.broken')) {
  console.log(fs.readFileSync(name + '.broken', 'utf8'));
  process.exitCode = 1;
}`;

export const tool = (name) => `node tool.cjs ${name}`;

export const taskList = (tasks) =>
  Object.entries(tasks)
    .map(([line, bullets]) => `- ${line}\n${bullets.map((bullet) => `  - ${bullet}\n`).join('')}`)
    .join('');

/**
 * A committed git project whose feature tasks require the given gates. npm audit is off, so no
 * registry is asked.
 */
export async function gateProject(
  require,
  files = {},
  { optional = [], app = false, ...config } = {},
) {
  const project = await projectWith(
    { '.gitignore': 'node_modules\nran.log\n', 'tool.cjs': TOOL, ...files },
    {
      app,
      git: true,
      config: {
        qualityGates: { feature: { require, optional } },
        gates: { commands: { tests: tool('tests') } },
        security: { checkPatterns: { npmAudit: false } },
        ...config,
      },
    },
  );
  return Object.assign(project, {
    /** The tools that have run since the last call. */
    ran() {
      const lines =
        project.has('ran.log') && project.read('ran.log') ? project.readLines('ran.log') : [];
      project.write({ 'ran.log': '' });
      return lines.map((words) => words.join(' '));
    },
    configure: (sections) =>
      project.write({
        'cabinet-verify.config.json': {
          ...project.readJson('cabinet-verify.config.json'),
          ...sections,
        },
      }),
    done: (args = [], options = {}) => project.cli(['done', '--json', ...args], options),
    lastFailure: () => project.readJson('.workflow/state/last-failure.json'),
  });
}

export const statuses = (result) =>
  Object.fromEntries(result.json.checks.map(({ name, status }) => [name, status]));
export const check = (result, name) => result.json.checks.find((check) => check.name === name);
