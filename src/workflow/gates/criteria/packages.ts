import path from 'node:path';
import { parse } from 'jsonc-parser';
import { tryGit } from '../../../system/git.js';
import { readUserText } from '../../../system/user-text.js';
import { fail, type GateResult, pass } from '../check.js';
import type { Workspace } from '../workspace.js';
import type { Claim, Doubt } from './claims.js';
import { filesNamed, findFile } from './files.js';

const SECTIONS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const OTHER_MANIFESTS = [
  'requirements.txt',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'Gemfile',
  'composer.json',
];

/**
 * Those of workspace members too. Test data has manifests of its own, which say nothing about the
 * project.
 */
function manifestsOf(workspace: Workspace) {
  return filesNamed(workspace, 'package.json')
    .filter((file) => !/(^|\/)(fixtures?|__fixtures__|examples?|templates?)\//.test(file))
    .map((file) => ({
      file,
      content: parse(readUserText(path.join(workspace.root, file), file)) ?? {},
    }));
}

export function checkDependency(
  workspace: Workspace,
  { name, section, isAbsent }: Claim & { kind: 'dependency' },
): GateResult | Doubt {
  const manifests = manifestsOf(workspace);
  const places = manifests.flatMap(({ file, content }) =>
    SECTIONS.flatMap((key) => (Object.hasOwn(content[key] ?? {}, name) ? { file, key } : [])),
  );
  const [place] = places.filter(({ key }) => isAbsent || !section || key === section);
  if (place) return (isAbsent ? fail : pass)(`${place.file} has ${name} in ${place.key}`);
  if (places[0])
    return fail(`${places[0].file} has ${name} in ${places[0].key}, not in ${section}`);
  if (manifests.length === 0 || OTHER_MANIFESTS.some((file) => findFile(workspace, file)))
    return {
      status: 'ask',
      detail: `No package.json has ${name}, and other kinds of package are not read`,
    };
  if (!isAbsent) return fail(`No package.json has ${name} as a dependency`);
  // A misspelt name is absent too.
  const wasThere = tryGit(workspace.root, [
    'log',
    '-1',
    '--format=%h',
    `-S"${name}"`,
    '--',
    '*package.json',
  ]);
  return wasThere
    ? pass(`No package.json has ${name} any more`)
    : { status: 'ask', detail: `No package.json has ever had "${name}". Check the name` };
}

export function checkScript(workspace: Workspace, name: string): GateResult {
  const found = manifestsOf(workspace).find(
    ({ file, content }) =>
      workspace.homes.includes(path.join(workspace.root, file, '..')) &&
      Object.hasOwn(content.scripts ?? {}, name),
  );
  return found
    ? pass(`${found.file} has the script ${name}`)
    : fail(`package.json has no "${name}" script`);
}
