import path from 'node:path';
import { type FlowSummary, listFlows } from '../../../scenarios/flows/files.js';
import { isSourceFile, isTestFile } from '../../scan/file-kinds.js';
import type { GateContext } from '../context.js';

const UI_FILE =
  /\.([jt]sx|vue|svelte|astro|html|css|scss|sass|less|styl)$|(^|\/)(components|pages|styles)\//i;
/** These take their name from their folder. */
const NAMELESS = /^(index|\+?page|\+?layout|styles?)$/i;

export function isUiFile(file: string): boolean {
  return UI_FILE.test(file) && !isTestFile(file);
}

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([\p{Ll}\d])(\p{Lu})/gu, '$1 $2').toLowerCase();
  return spaced.match(/\p{L}[\p{L}\d]*/gu) ?? [];
}

function nameOf(file: string): string {
  const [stem = ''] = path.posix.basename(file).split('.');
  return NAMELESS.test(stem) ? path.posix.basename(path.posix.dirname(file)) : stem;
}

/**
 * A flow covers a file when it lists the file or a component in it, or is named after it:
 * login.yaml and LoginForm.tsx.
 */
export function covers(
  flow: Pick<FlowSummary, 'file' | 'components'>,
  file: string,
  components: string[],
): boolean {
  const key = (name: string) => wordsOf(name).join('');
  const names = [nameOf(file), ...components].map(key);
  const isListed = (entry: string) =>
    /[./]/.test(entry)
      ? `/${file}/`.includes(`/${entry.replace(/^\.?\/|\/$/g, '')}/`)
      : names.includes(key(entry));
  const flowWords = wordsOf(nameOf(flow.file));
  return (
    flow.components.some(isListed) ||
    (flowWords.length > 0 && flowWords.every((word) => wordsOf(nameOf(file)).includes(word)))
  );
}

/**
 * The files of the flows that look related to the change. It is a guess, so it may order things but
 * never leave one out.
 */
export async function relatedFlows({ workspace, task }: GateContext): Promise<string[]> {
  const [{ componentsOf }, { parseSource }] = await Promise.all([
    import('../../scan/components.js'),
    import('../../scan/source.js'),
  ]);
  const { changes, config, projectDir } = workspace;
  const files = (config.browserTesting.runForUITasks ? changes.files : [])
    .filter((file) => isUiFile(file.path))
    .map((file) => {
      const text = isSourceFile(file.path)
        ? (changes.after(file) ?? changes.before(file))
        : undefined;
      const components = text === undefined ? [] : componentsOf(parseSource(file.path, text));
      return { file: file.path, components: components.map(({ name }) => name) };
    });
  const isEdited = ({ file }: FlowSummary) =>
    changes.files.some(
      (changed) => path.join(changes.root, changed.path) === path.resolve(projectDir, file),
    );
  return listFlows(projectDir)
    .filter(
      (flow) =>
        isEdited(flow) ||
        (task && flow.relatedTasks.includes(task.id)) ||
        files.some(({ file, components }) => covers(flow, file, components)),
    )
    .map(({ file }) => file);
}
