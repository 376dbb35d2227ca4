// Lists the reductions that `done` would show for each of this repository's commits, to count its
// false alarms. Usage: npx tsx bench/reductions.ts [last commit] [how many]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { loadSettings } from '../src/config/settings.js';
import { git } from '../src/system/git.js';
import { reductionsIn } from '../src/workflow/gates/reductions/find.js';
import { Workspace } from '../src/workflow/gates/workspace.js';

const [last = 'HEAD', count = '50'] = process.argv.slice(2);
const commits = git('.', ['log', `-${count}`, '--format=%h %s', last])
  .trim()
  .split('\n');
const clone = fs.mkdtempSync(path.join(os.tmpdir(), 'reductions-'));
let flagged = 0;
try {
  git('.', ['clone', '--quiet', '--shared', '.', clone]);
  for (const commit of commits) {
    const [id = ''] = commit.split(' ');
    git(clone, ['checkout', '--quiet', '--detach', id]);
    const options = { env: {}, signal: new AbortController().signal, base: `${id}~1` };
    const workspace = new Workspace(loadSettings({ cwd: clone, env: {} }), options);
    const found = await reductionsIn({ workspace }, workspace.changes);
    if (found.length === 0) continue;
    flagged++;
    console.log(commit);
    for (const { file, summary, diff } of found)
      console.log([`  ${file} ${summary}`, ...diff].join('\n      '));
  }
} finally {
  fs.rmSync(clone, { recursive: true, force: true });
}
console.log(`${flagged} of ${commits.length} commits have a reduction.`);
