import fs from 'node:fs';
import path from 'node:path';
import { findProjectDir, hasConfig } from '../../config/project-dir.js';
import { UserError } from '../../core/errors.js';
import { selfAndAncestors } from '../../core/project-paths.js';
import { statIfPresent } from '../../system/files.js';
import { isIgnoredProject } from '../../system/git.js';
import { isWorkTreeRoot, realPath, workTreeOf } from '../../system/work-tree.js';

/** Where `init` puts a project, and where to look when an agent stands at the repository's root. */
const USUAL_FOLDER = 'e2e';

/**
 * Where a project is. Found without starting git, because every tool call of the agent pays for it.
 */
export interface Place {
  projectDir: string;
  /** The root of the git work tree. Outside git, the folder that the project was found from. */
  root: string;
  /** False too where the repository ignores the project folder. For a subfolder, this asks git. */
  readonly inGit: boolean;
  /** In a linked worktree: the repository's main work tree. */
  mainRoot?: string;
}

function mainRootOf(root: string): string | undefined {
  const dotGit = path.join(root, '.git');
  if (!statIfPresent(dotGit)?.isFile()) return undefined;
  const gitDir = /^gitdir: (.+)[\\/]worktrees[\\/][^\\/]+$/.exec(
    fs.readFileSync(dotGit, 'utf8').trim(),
  )?.[1];
  return gitDir && path.dirname(path.resolve(root, gitDir));
}

function place(projectDir: string, root: string | undefined, rootOutsideGit: string): Place {
  let inGit: boolean | undefined;
  return {
    projectDir,
    root: root ?? rootOutsideGit,
    get inGit() {
      inGit ??= root !== undefined && !isIgnoredProject(root, projectDir);
      return inGit;
    },
    mainRoot: root && mainRootOf(root),
  };
}

/**
 * The same project in the work tree that holds `folder`. Undefined in another repository, or where
 * it has no such project.
 */
export function placeInRepository(own: Place, folder: string): Place | undefined {
  const root = workTreeOf(folder);
  if (root === own.root || root === undefined) return root ? own : undefined;
  const other = place(path.join(root, path.relative(own.root, own.projectDir)), root, root);
  const isSameRepository = realPath(other.mainRoot ?? root) === realPath(own.mainRoot ?? own.root);
  return isSameRepository && statIfPresent(other.projectDir) ? other : undefined;
}

function nearestProject(cwd: string): Place {
  const nearest = findProjectDir(cwd);
  const root = workTreeOf(nearest);
  const projectDir = [nearest, path.join(root ?? nearest, USUAL_FOLDER)].find(hasConfig) ?? nearest;
  return place(projectDir, root, nearest);
}

/** `project` is the project folder, relative to the root of whichever work tree holds `cwd`. */
export function locate(cwd: string, project?: string): Place {
  if (project === undefined) return nearestProject(cwd);
  const start = realPath(cwd);
  const folders = selfAndAncestors(start);
  const roots = folders.filter(isWorkTreeRoot);
  const holdsProject = (folder: string) => hasConfig(path.resolve(folder, project));
  // A submodule's root is passed over. A worktree's never is, even where it lies inside the main
  // work tree.
  const root = roots.find((folder) => holdsProject(folder) || mainRootOf(folder)) ?? roots[0];
  const base = root ?? folders.find(holdsProject) ?? start;
  const projectDir = path.resolve(base, project);
  if (!statIfPresent(projectDir)?.isDirectory()) {
    throw new UserError(
      `${base} has no folder "${project}". If the project has moved, run \`cabinet-verify hooks install\` in it.`,
    );
  }
  return place(projectDir, root, base);
}
