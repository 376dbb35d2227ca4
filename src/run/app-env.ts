// Vite, Next.js and dotenv all let a real variable outrank their own files. So a variable that we
// took from `.env.local` would silently point the app at another database than the one that it uses
// when started by hand.
import path from 'node:path';
import { namesFromEnvFile, readEnvFile } from '../config/variables.js';
import type { Env } from '../core/host.js';
import { portablePath } from '../core/project-paths.js';
import { listIfPresent, readJsonIfValid, statIfPresent } from '../system/files.js';
import { repositoryRoot } from '../system/git.js';

const ENV_FILE = /^\.env(?:\.(?!local$)([\w-]+))?(?:\.local)?$/;
const LONGEST_PATH = 200;
const SERVES_A_BUILD = ['build', 'preview', 'start'];

const wordsOf = (command: string) =>
  command.split(/[\s"'=;&|()]+/).filter((word) => word && word.length < LONGEST_PATH);

/**
 * The project folder and those above it in the repository, where the app of an `e2e/` folder lives.
 */
export function foldersUpFrom(projectDir: string): string[] {
  const top = repositoryRoot(projectDir) ?? projectDir;
  const folders = [projectDir];
  for (let at = projectDir; path.relative(top, at) && path.dirname(at) !== at; ) {
    at = path.dirname(at);
    folders.push(at);
  }
  return folders;
}

/** The words of a command, and of the npm scripts that it names. */
export function wordsBehind(above: string[], command: string): string[] {
  const scriptsIn = (folder: string) =>
    (
      readJsonIfValid(path.join(folder, 'package.json')) as
        | { scripts?: Record<string, unknown> }
        | undefined
    )?.scripts;
  return wordsOf(command).flatMap((word) => [
    word,
    ...above.flatMap((folder) => wordsOf(String(scriptsIn(folder)?.[word] ?? ''))),
  ]);
}

/** As in `cd ../web`, `npm -w apps/web` or `node app/server.js`. */
export function foldersNamedBy(projectDir: string, command: string): string[] {
  const above = foldersUpFrom(projectDir);
  const words = wordsBehind(above, command);
  return above.flatMap((folder) =>
    words
      .map((word) => path.resolve(folder, word))
      .flatMap((place) => {
        const stats = statIfPresent(place);
        return stats ? [stats.isDirectory() ? place : path.dirname(place)] : [];
      }),
  );
}

/** The env files that the command's app may read, other than our own `.env.local`. */
function appEnvFiles(projectDir: string, command: string, env: Env): string[] {
  const above = foldersUpFrom(projectDir);
  const words = wordsBehind(above, command);
  const named = foldersNamedBy(projectDir, command);
  const modes = [
    'development',
    env.NODE_ENV,
    ...words,
    words.some((word) => SERVES_A_BUILD.includes(word)) && 'production',
  ];
  const isRead = (name: string) => {
    const match = ENV_FILE.exec(name);
    return (
      match !== null && (match[1] === undefined || modes.includes(match[1]) || words.includes(name))
    );
  };
  return [...new Set([...above, ...named])]
    .flatMap((folder) =>
      listIfPresent(folder)
        .filter(isRead)
        .map((name) => path.join(folder, name)),
    )
    .filter(
      (file) => file !== path.join(projectDir, '.env.local') && statIfPresent(file)?.isFile(),
    );
}

/**
 * The environment for the `webServer` command. It has what `.env.local` sets, less what the app's
 * own files decide. `leftToApp` gives each such variable's file.
 */
export function appEnv(
  projectDir: string,
  command: string,
  env: Env,
): { env: Env; leftToApp: Map<string, string> } {
  const ours = namesFromEnvFile(env).filter((name) => !name.startsWith('CABINET_VERIFY_'));
  const leftToApp = new Map<string, string>();
  if (ours.length === 0) return { env, leftToApp };
  const defined = new Map<string, string>();
  for (const file of appEnvFiles(projectDir, command, env))
    for (const name of Object.keys(readEnvFile(file)))
      defined.set(name, portablePath(projectDir, file));
  for (const name of ours) {
    // Only the app's own reader fills in `${OTHER}`.
    const references = [...(env[name] ?? '').matchAll(/\$\{?(\w+)/g)].map(
      ([, other = '']) => other,
    );
    const isTemplate = references.some((other) => defined.has(other) || ours.includes(other));
    const file = defined.get(name) ?? (isTemplate ? '.env.local' : undefined);
    if (file) leftToApp.set(name, file);
  }
  return {
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !leftToApp.has(name))),
    leftToApp,
  };
}
