import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addNote } from '../../src/workflow/task-list/edit.js';
import { changesOf } from '../../src/workflow/tasks/changes.js';
import { redoWork, undoWork } from '../../src/workflow/tasks/rollback.js';
import { Scanner } from '../../src/workflow/tasks/snapshot/scanner.js';
import { WorkTracker } from '../../src/workflow/tasks/work-tracker.js';
import { Project, projectWith, scratchDir } from '../support/project.js';
import { treeOf } from './support.js';

const repository = (files = {}) => projectWith(files, { app: false, git: true });
const remove = (project, file) => fs.rmSync(project.path(file), { recursive: true, force: true });

function track(project, task, projectDir = project.dir) {
  const tracker = WorkTracker.begin(new Scanner(project.dir, projectDir), 'T-1');
  task();
  tracker.pause();
  return tracker;
}

const paths = fc
  .array(fc.constantFrom('a', 'b', 'c d', 'é"\n', '-x.txt'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const edits = fc.array(
  fc.record({
    act: fc.constantFrom(
      'write',
      'write',
      'write',
      'remove',
      'chmod',
      'link',
      'folder',
      'move',
      'stage',
    ),
    file: paths,
    other: paths,
    bytes: fc.oneof(
      fc.uint8Array({ maxLength: 20 }),
      fc.constantFrom('', 'x\r\ny\n', '$Id$\n').map((text) => Buffer.from(text)),
    ),
    mode: fc.constantFrom(0o700, 0o755, 0o775),
  }),
  { minLength: 2, maxLength: 8 },
);

/**
 * Whatever is in an edit's way is removed, so files become folders and links, and the other way
 * round.
 */
function apply(project, { act, file, other, bytes, mode }) {
  const names = file.split('/');
  for (let depth = 1; depth < names.length; depth++) {
    const folder = project.path(names.slice(0, depth).join('/'));
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      fs.unlinkSync(folder);
    fs.mkdirSync(folder, { recursive: true });
  }
  const place = project.path(file);
  const found = fs.lstatSync(place, { throwIfNoEntry: false });
  if (act === 'stage')
    project.git('add', '-A', '--', names[0].startsWith('-') || !found ? '.' : file);
  else if (act === 'chmod') found && !found.isSymbolicLink() && fs.chmodSync(place, mode);
  else if (act === 'move')
    found &&
      !fs.existsSync(project.path('moved')) &&
      !found.isSymbolicLink() &&
      fs.renameSync(place, project.path('moved'));
  else {
    if (found?.isDirectory()) remove(project, file);
    else if (found && !(act === 'write' && found.isFile())) fs.unlinkSync(place);
    if (act === 'write') fs.writeFileSync(place, bytes);
    if (act === 'link') fs.symlinkSync(other, place);
    if (act === 'folder') fs.mkdirSync(place);
  }
}

describe.skipIf(process.platform === 'win32')('rollback', () => {
  test('any changes to a dirty repository are undone to the byte, index included, and can be brought back', async () => {
    const property = fc.asyncProperty(edits, edits, edits, async (committed, dirty, task) => {
      const project = await repository({ '.gitattributes': '* text=auto ident\n*.txt eol=crlf\n' });
      for (const edit of committed) apply(project, edit);
      project.commit();
      for (const edit of dirty) apply(project, edit);
      const state = () => ({
        tree: treeOf(project.dir),
        index: project.git('ls-files', '--stage'),
      });
      const [before, indexFile] = [state(), fs.readFileSync(project.path('.git/index'))];

      const tracker = track(project, () => task.map((edit) => apply(project, edit)));
      const after = treeOf(project.dir);
      expect(undoWork(tracker).refusals).toEqual([]);
      expect(state()).toEqual(before);
      if (!task.some(({ act }) => act === 'stage'))
        expect(fs.readFileSync(project.path('.git/index'))).toEqual(indexFile);
      expect(redoWork(project.dir, 'T-1').refusals).toEqual([]);
      expect(treeOf(project.dir)).toEqual(after);
    });
    await fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 25) });
  });

  test('whatever a person writes after the task, or between its attempts, is still there after a rollback', async () => {
    const property = fc.asyncProperty(
      edits,
      edits,
      edits,
      fc.boolean(),
      async (dirty, task, later, revised) => {
        const project = await repository();
        for (const edit of dirty) apply(project, edit);
        const tracker = track(project, () => task.map((edit) => apply(project, edit)));
        const left = treeOf(project.dir);
        for (const edit of later) apply(project, edit);
        const isFolder = (item) => item.startsWith('4');
        const theirs = Object.entries(treeOf(project.dir)).filter(
          ([file, item]) => item !== left[file] && !isFolder(item),
        );
        if (revised) {
          tracker.resume();
          tracker.pause();
        }
        undoWork(tracker);
        expect(treeOf(project.dir)).toMatchObject(Object.fromEntries(theirs));
      },
    );
    await fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 20) });
  });

  test('filters and line-end settings change nothing, and staged-only content survives git gc', async () => {
    const project = await repository({ '.gitattributes': '*.txt filter=upper\n' });
    project.git('config', 'filter.upper.clean', 'tr a-z A-Z');
    project.git('config', 'core.autocrlf', 'true');
    project.write({ 'a.txt': 'staged\n' });
    project.git('add', 'a.txt');
    project.write({ 'a.txt': 'mixed\r\nends\n', 'big.bin': Buffer.alloc(33 * 1024 * 1024, 1) });
    fs.chmodSync(project.path('a.txt'), 0o600);
    const tracker = track(project, () => {
      project.write({ 'a.txt': 'task', 'big.bin': '' });
      project.git('add', '-A');
      project.git('gc', '-q', '--prune=now');
    });
    undoWork(tracker);
    expect([project.read('a.txt'), fs.statSync(project.path('a.txt')).mode & 0o777]).toEqual([
      'mixed\r\nends\n',
      0o600,
    ]);
    expect(fs.readFileSync(project.path('big.bin')).equals(Buffer.alloc(33 * 1024 * 1024, 1))).toBe(
      true,
    );
    expect([project.git('show', ':a.txt'), project.git('diff', '--cached', '--name-only')]).toEqual(
      ['STAGED', 'a.txt'],
    );
  });

  test('a task that rewrites .gitignore costs no ignored file, and hides none of its edits', async () => {
    const project = await repository({ '.gitignore': 'node_modules\n.env\ncache/\n*.log\n' });
    project.write({ '.env': 'secret', 'cache/a': 'a', 'draft/plan.txt': 'mine', 'gone.log': '' });
    const tracker = track(project, () => {
      project.write({
        '.gitignore': 'node_modules\ndraft\nout\n',
        'draft/plan.txt': 'wrecked',
        'out/built': '',
      });
      remove(project, 'gone.log');
    });
    expect(changesOf(tracker.work).map((change) => change.path)).toEqual([
      '.gitignore',
      'draft/plan.txt',
    ]);
    expect(undoWork(tracker).warnings).toEqual([
      expect.stringMatching(/Ignored files have gone.*gone.log/),
      expect.stringMatching(/hid them: out\./),
    ]);
    expect(['.env', 'cache/a', 'draft/plan.txt'].map((file) => project.read(file))).toEqual([
      'secret',
      'a',
      'mine',
    ]);
    expect(project.git('ls-tree', '-r', '--name-only', 'refs/cabinet-verify/T-1')).not.toContain(
      '.env',
    );
  });

  test('an ignored file or a link that is in the way is not removed or written through', async () => {
    const project = await repository({
      '.gitignore': 'node_modules\n*.log\n',
      data: 'a file',
      'src/a.txt': 'a',
    });
    const outside = scratchDir('outside');
    const tracker = track(project, () => {
      for (const file of ['data', 'src/a.txt']) remove(project, file);
      project.write({ 'data/new.txt': '', 'data/keep.log': 'ignored' });
    });
    remove(project, 'src');
    fs.symlinkSync(outside, project.path('src'));
    expect(undoWork(tracker).refusals[0]).toMatch(/Could not put back: data \(.*src\/a.txt \(/);
    expect([project.list('data'), fs.readdirSync(outside)]).toEqual([['keep.log'], []]);
  });

  test('files in nested repositories are undone, and no history is touched', async () => {
    const project = await repository();
    const init = (folder) => execFileSync('git', ['init', '-q', project.path(folder)]);
    init('vendor');
    project.write({ 'vendor/lib.js': 'mine', 'vendor/.gitignore': 'dist\n' });
    const tracker = track(project, () => {
      init('clone');
      project.write({
        'vendor/lib.js': 'task',
        'vendor/dist/x': '',
        'clone/a': '',
        'made.txt': '',
      });
      project.git('add', 'made.txt');
      project.git('commit', '-qm', 'by the task');
    });
    const { warnings } = undoWork(tracker);
    expect(warnings).toEqual([
      expect.stringContaining('The task made commits'),
      expect.stringMatching(/added a repository.*clone/),
    ]);
    expect([
      project.read('vendor/lib.js'),
      project.list('vendor/dist'),
      project.list('clone'),
    ]).toEqual(['mine', ['x'], ['.git']]);
    expect([project.has('made.txt'), project.git('log', '-1', '--format=%s')]).toEqual([
      false,
      'by the task',
    ]);
  });

  test("with no commit yet and the project in a subfolder, the product's own files and notes are left alone", () => {
    const project = new Project(scratchDir());
    project.git('init', '-q');
    project.write({ 'e2e/story.md': '# Story', 'app.js': 'old' });
    const oddName = Buffer.concat([
      Buffer.from(project.dir + path.sep),
      Buffer.from(process.platform === 'linux' ? [0xe9] : [0x65]),
    ]);
    fs.writeFileSync(oddName, 'not UTF-8');
    const own = [
      'e2e/reports/run-2026-05-04T14-38-56-475Z.jsonl',
      'e2e/signoffs/a',
      '.workflow/state/last-failure.json',
    ];
    const task = () => {
      project.write({ 'app.js': 'new', ...Object.fromEntries(own.map((file) => [file, ''])) });
      addNote(project.path('e2e/story.md'), 'Critique skipped');
      fs.rmSync(oddName);
    };
    expect(undoWork(track(project, task, project.path('e2e'))).refusals).toEqual([]);
    expect([
      project.read('app.js'),
      fs.readFileSync(oddName, 'utf8'),
      own.every((file) => project.has(file)),
    ]).toEqual(['old', 'not UTF-8', true]);
    expect(project.read('e2e/story.md')).toContain('Critique skipped');
  });
});
