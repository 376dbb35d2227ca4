import fs from 'node:fs';
import path from 'node:path';
import { detailsOf, projectWith } from '../support/project.js';

/** Logs what it was given, then does what the test's script says for that task. */
const agent = (script) => `import fs from 'node:fs';
import { execFileSync } from 'node:child_process';
const task = JSON.parse(fs.readFileSync(0, 'utf8'));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('CABINET_VERIFY_TASK')));
fs.appendFileSync('calls.log', JSON.stringify({ ...task, env }) + '\\n');
const write = (file, text = task.id) => fs.writeFileSync(file, text);
const git = (...args) => execFileSync('git', args);
const hang = () => {
  write('hanging.log', String(process.pid));
  setInterval(() => {}, 1000);
};
${script}`;

export const RUN = ['tasks', 'run', '--exec', 'node agent.mjs'];

/** The one gate fails while there is a file called `broken`. */
export function taskProject(
  tasks,
  script = 'write(task.id + ".txt")',
  { files = {}, config = {} } = {},
) {
  return projectWith(
    {
      '.gitignore': 'node_modules\n*.log\n',
      'tasks.md': tasks,
      'agent.mjs': agent(script),
      'notes.txt': 'committed\n',
      ...files,
    },
    {
      app: false,
      git: true,
      config: {
        qualityGates: { feature: { require: ['tests'] } },
        gates: { commands: { tests: `node -e "process.exit(+fs.existsSync('broken'))"` } },
        security: { scanBeforeCommit: false },
        ...config,
      },
    },
  );
}

export const calls = (project) => (project.has('calls.log') ? project.readLines('calls.log') : []);
export const called = (project) => calls(project).map((call) => call.id);
export const shown = (question) => detailsOf(question).join('\n');

export async function statuses(project) {
  const { tasks } = (await project.cli(['tasks', 'status', '--json'])).json;
  return Object.fromEntries(tasks.map((task) => [task.id, task.status]));
}

/** Every path with its mode and bytes, read without git. */
export function treeOf(root, folder = '') {
  const tree = {};
  const at = (file) => Buffer.concat([Buffer.from(root + path.sep), Buffer.from(file, 'latin1')]);
  for (const name of fs.readdirSync(at(folder), 'latin1')) {
    if (
      [
        '.git',
        'node_modules',
        'reports',
        '.verify-state',
        '.verify-progress.jsonl',
        'calls.log',
      ].includes(name)
    )
      continue;
    const file = folder + name;
    const stats = fs.lstatSync(at(file));
    if (stats.isSymbolicLink()) tree[file] = `-> ${fs.readlinkSync(at(file), 'latin1')}`;
    else
      tree[file] =
        `${stats.mode.toString(8)} ${stats.isFile() ? fs.readFileSync(at(file), 'latin1') : ''}`;
    if (stats.isDirectory()) Object.assign(tree, treeOf(root, `${file}/`));
  }
  return tree;
}
