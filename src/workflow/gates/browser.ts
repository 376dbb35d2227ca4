import path from 'node:path';
import { viewsOf } from '../../core/evidence.js';
import { plural } from '../../core/text.js';
import type { View } from '../../core/view.js';
import type { FlowSummary } from '../../scenarios/flows/files.js';
import { isSourceFile, isTestFile } from '../scan/file-kinds.js';
import { type Check, type GateResult, skip } from './check.js';
import { readableScenarios } from './failed-walkthroughs.js';
import type { Job } from './job.js';
import { runLine, walkthroughCommand } from './nested.js';

const UI_FILE = /\.([jt]sx|vue|svelte|css|scss|sass|less|styl)$|(^|\/)(components|pages|styles)\//i;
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

/** A flow covers a file when it lists the file or a component in it, or is named after it: login.yaml and LoginForm.tsx. */
export function covers(flow: Pick<FlowSummary, 'file' | 'components'>, file: string, components: string[]): boolean {
  const key = (name: string) => wordsOf(name).join('');
  const names = [nameOf(file), ...components].map(key);
  const isListed = (entry: string) =>
    /[./]/.test(entry) ? `/${file}/`.includes(`/${entry.replace(/^\.?\/|\/$/g, '')}/`) : names.includes(key(entry));
  const flowWords = wordsOf(nameOf(flow.file));
  return (
    flow.components.some(isListed) ||
    (flowWords.length > 0 && flowWords.every((word) => wordsOf(nameOf(file)).includes(word)))
  );
}

async function relatedFlows({ workspace, task }: Job): Promise<FlowSummary[]> {
  const [{ listFlows }, { componentsOf }, { parseSource }] = await Promise.all([
    import('../../scenarios/flows/files.js'),
    import('../scan/components.js'),
    import('../scan/source.js'),
  ]);
  const { changes, config, projectDir } = workspace;
  const files = (config.browserTesting.runForUITasks ? changes.files : [])
    .filter((file) => isUiFile(file.path))
    .map((file) => {
      const text = isSourceFile(file.path) ? (changes.after(file) ?? changes.before(file)) : undefined;
      const components = text === undefined ? [] : componentsOf(parseSource(file.path, text));
      return { file: file.path, components: components.map(({ name }) => name) };
    });
  return listFlows(projectDir).filter(
    (flow) =>
      (task && flow.relatedTasks.includes(task.id)) ||
      files.some(({ file, components }) => covers(flow, file, components)),
  );
}

/** The last picture that each related flow took of this very code. */
export async function picturesFor(job: Job): Promise<View[]> {
  const { run, workspace } = job;
  const files = (await relatedFlows(job)).map(({ file }) => file);
  return (await readableScenarios(workspace.projectDir, files)).flatMap((scenario) => {
    const row = run.history
      .latestAttempt(scenario)
      ?.rows.findLast((row) => row.evidence && row.code === workspace.fingerprint);
    return viewsOf(row?.evidence, (hash) => run.store.pathOf(hash)).map((view) => ({
      ...view,
      label: `${scenario.name}: ${view.label}`,
    }));
  });
}

async function checkInBrowser(job: Job, changed: string): Promise<GateResult> {
  const { workspace } = job;
  const { autoRun, baseUrl, timeout, screenshotOnFailure } = workspace.config.browserTesting;
  const flows = await relatedFlows(job);
  if (flows.length === 0)
    return skip(
      `${changed}, and no flow is related. A flow says what it covers in \`components\` or \`relatedTasks\`.`,
    );
  const files = flows.map(({ file }) => file);
  if (!autoRun) {
    const named = flows.map(({ name, file }) => `${name} (${file})`);
    return {
      ...skip(`${changed}. These related flows were not run:`),
      output: [...named, `To run them: ${runLine(files)}`].join('\n'),
    };
  }
  const { env } = workspace.shell;
  return workspace.run(
    walkthroughCommand(workspace, files, {
      CABINET_VERIFY_DEV_URL: env.CABINET_VERIFY_DEV_URL || baseUrl,
      CABINET_VERIFY_STEP_TIMEOUT_MS: env.CABINET_VERIFY_STEP_TIMEOUT_MS || timeout?.toString(),
      CABINET_VERIFY_SCREENSHOT_ON_FAILURE: env.CABINET_VERIFY_SCREENSHOT_ON_FAILURE || String(screenshotOnFailure),
    }),
  );
}

/** Stage 4, when UI files have changed. */
export function browserChecks(job: Job): Check[] {
  const { enabled, runOnTaskComplete } = job.workspace.config.browserTesting;
  const count =
    enabled && runOnTaskComplete ? job.workspace.changes.files.filter((file) => isUiFile(file.path)).length : 0;
  if (count === 0) return [];
  const run = () => checkInBrowser(job, `${plural(count, 'UI file')} changed`);
  return [{ stage: 'browser', name: 'browser', required: true, run }];
}
