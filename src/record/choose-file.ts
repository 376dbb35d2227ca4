// Which file a recording goes into, and what it starts with.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import { portablePath } from '../core/project-paths.js';
import { slug } from '../scenarios/flows/check-ids.js';
import { flowNamed, isFlowFile } from '../scenarios/flows/files.js';
import { FlowFile } from './flow-file.js';
import { newFlowText } from './flow-text.js';

export interface RecordRequest {
  name?: string;
  route?: string;
  role?: string;
  append?: boolean;
}

interface Where {
  root: string;
  cwd: string;
  /** Asks the person whether to replace this file. */
  mayReplace(file: string): Promise<boolean>;
}

function fileFor(name: string, { root, cwd }: Where): string {
  if (isFlowFile(name))
    return /[\\/]/.test(name) ? portablePath(root, path.resolve(cwd, name)) : `flows/${name}`;
  // A leading underscore marks a flow that is there to be included.
  const parts = name.split(/[\\/]/).map((part) => (part.startsWith('_') ? '_' : '') + slug(part));
  if (parts.every(Boolean)) return `flows/${parts.join('/').replace(/^flows\//, '')}.yaml`;
  throw new UserError(
    `"${name}" cannot be a flow's name. Give the name first, as in: record checkout /cart`,
  );
}

function freeName(root: string): string {
  let name = 'recording';
  for (let count = 2; fs.existsSync(path.join(root, `flows/${name}.yaml`)); count++)
    name = `recording-${count}`;
  return name;
}

export async function chooseFile(request: RecordRequest, where: Where): Promise<FlowFile> {
  const { root } = where;
  const exists = (file: string) => fs.existsSync(path.join(root, file));
  const isRoute =
    request.name !== undefined &&
    !request.route &&
    /^(\/|https?:)/.test(request.name) &&
    !isFlowFile(request.name);
  const {
    name: given,
    route,
    role,
    append,
  } = isRoute ? { ...request, name: undefined, route: request.name } : request;
  if (append) {
    if (!given || route || role)
      throw new UserError(
        '--append takes the name of a flow, and no route or role: it goes on from where that flow ends.',
      );
    const file = [fileFor(given, where)].find(exists) ?? flowNamed(root, given);
    if (file) return new FlowFile(root, file);
    throw new UserError(
      `There is no flow "${given}" to go on from. \`cabinet-verify list\` shows what there is.`,
    );
  }
  const name = given ?? freeName(root);
  const file = fileFor(name, where);
  if (/\.json$/i.test(file))
    throw new UserError(
      `A new flow is written in YAML. Give it a name that ends in .yaml, in place of ${file}.`,
    );
  if (exists(file) && !(await where.mayReplace(file)))
    throw new UserError(
      `${file} exists, and stays as it is. Add --append to go on from its end, or give another name.`,
    );
  const words = path.posix
    .basename(name.replaceAll('\\', '/'))
    .replace(/\.ya?ml$/i, '')
    .replace(/[-_]+/g, ' ')
    .trim();
  const first = [
    ...(role ? [{ signIn: role }] : []),
    ...(route || !role ? [{ navigate: route ?? '/' }] : []),
  ];
  return new FlowFile(
    root,
    file,
    newFlowText(
      words.replace(/^./, (letter) => letter.toUpperCase()),
      first,
    ),
  );
}
