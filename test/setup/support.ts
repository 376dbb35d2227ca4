import fs from 'node:fs';
import path from 'node:path';
import { cleanEnv, REPO, start } from '../support/command.js';
import { Project, scratchDir } from '../support/project.js';

export const DEPENDS = { devDependencies: { 'cabinet-verify': '^0.3.0' } };

/** A folder with no config file and no packages, whose user has a home folder of their own. */
export function folderWith(files = {}, { git = false } = {}) {
  const project = new Project(scratchDir('folder'));
  const home = new Project(scratchDir('home'));
  project.env = { HOME: home.dir, USERPROFILE: home.dir };
  project.write(files);
  if (git) {
    project.git('init', '-q', '-b', 'main');
    project.git('add', '-A');
  }
  return Object.assign(project, { home });
}

/** Every file outside .git and node_modules, with its bytes. */
export function snapshot(project) {
  const files = fs
    .readdirSync(project.dir, { recursive: true, encoding: 'utf8' })
    .filter(
      (file) =>
        !/^(\.git|node_modules)[\\/]/.test(file) && fs.statSync(project.path(file)).isFile(),
    );
  return Object.fromEntries(
    files.map((file) => [file.replaceAll('\\', '/'), fs.readFileSync(project.path(file), 'hex')]),
  );
}

/**
 * Lets `npx --no-install cabinet-verify` find this checkout, in a project whose packages are
 * linked.
 */
export function linkCommand(project) {
  fs.mkdirSync(project.path('node_modules/.bin'));
  fs.symlinkSync(
    path.join(REPO, 'bin/cabinet-verify.js'),
    project.path('node_modules/.bin/cabinet-verify'),
  );
}

export function startShell(project, line, { env = {}, cwd = '.' } = {}) {
  return start('sh', ['-c', line], {
    cwd: project.path(cwd),
    env: cleanEnv({ ...project.env, ...env }),
  });
}

export function shell(project, line, options = {}) {
  return startShell(project, line, options).done;
}

/**
 * Passes each question of a running command, and promises its result with the check ids that it
 * asked.
 */
export async function answering(project, running, verdictFor = (_checkId) => 'P') {
  const asked = new Map();
  while (!running.hasEnded()) {
    const question = project.pending();
    if (question && !asked.has(question.id)) {
      asked.set(question.id, question.checkId);
      project.respond({ id: question.id, verdict: verdictFor(question.checkId) });
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return Object.assign(await running.done, { asked: [...asked.values()].sort() });
}
