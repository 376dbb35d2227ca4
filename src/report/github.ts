import fs from 'node:fs';
import path from 'node:path';
import { isFailure, type Row } from '../core/entries.js';
import { explain, messageOf } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { portablePath } from '../core/project-paths.js';
import { titleOf } from '../core/scenario.js';
import { escapeMarkdown, oneLine, printable } from '../core/text.js';
import type { Ending } from '../run/execute-run.js';
import type { RunResults } from '../run/summarize.js';
import type { Terminal } from '../system/terminal.js';
import { countsOf, headlineOf } from './banner.js';
import { clipLines, moreWordsOn } from './row-view.js';

/** GitHub drops a step summary of more than 1 MiB. */
const MOST_ANNOTATIONS = 50;
const LONGEST_TEXT = 2000;

/** Something that keeps the run from being green. */
interface Annotation {
  level: 'error' | 'warning';
  title: string;
  text: string;
  /** Relative to the project folder. */
  file?: string;
  line?: number | null;
}

function annotationsOf({ scenarios }: RunResults): Annotation[] {
  const annotations = (
    level: Annotation['level'],
    applies: (row: Row) => boolean,
    textOf: (row: Row) => string,
  ) =>
    scenarios.flatMap((scenario) =>
      scenario.rows.filter(applies).map((row) => ({
        level,
        title: `${titleOf(scenario)}: ${row.checkId} ${row.description}`,
        text: clipLines(textOf(row)),
        file: row.scenarioFile,
        line: row.line ?? scenario.line,
      })),
    );
  return [
    ...annotations('error', isFailure, (row) =>
      [row.notes || 'The verdict was I.', ...moreWordsOn(row)].join('\n'),
    ),
    ...annotations(
      'warning',
      (row) => row.by === 'unanswered',
      (row) => (row.open ? `Open question: ${row.why}` : (row.notes ?? 'Not answered.')),
    ),
  ];
}

/** Our errors start with `file:line` where they have a place, and indent the lines that go on. */
function annotationsIn(message: string): Annotation[] {
  const title = 'cabinet-verify could not run';
  const placed = message
    .split(/\n(?=\S)/)
    .map((part) => /^([^:\n]+\.\w+):(\d+)(?::\d+)? (.*)$/s.exec(part));
  if (placed.includes(null)) return [{ level: 'error', title, text: message }];
  return placed.map((match) => ({
    level: 'error',
    title,
    text: match?.[3] ?? '',
    file: match?.[1],
    line: Number(match?.[2]),
  }));
}

const encode = (text: string, special: RegExp) =>
  text.replace(special, (char) => encodeURIComponent(char));

function workflowCommand(
  { level, title, text, file, line }: Annotation,
  inRepository: (file: string) => string,
): string {
  const properties = Object.entries({ file: file && inRepository(file), line, title })
    .filter(([, value]) => value)
    .map(
      ([name, value]) =>
        `${name}=${encode(oneLine(String(value)).slice(0, LONGEST_TEXT), /[%:,]/g)}`,
    );
  return `::${level} ${properties.join(',')}::${encode(printable(text.slice(0, LONGEST_TEXT)), /[%\n]/g)}\n`;
}

function codeBlock(text: string): string {
  const shown = printable(text.slice(0, LONGEST_TEXT));
  const fence = '`'.repeat(Math.max(2, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}text\n${shown}\n${fence}`;
}

function summary(
  headline: string,
  results: RunResults | undefined,
  annotations: Annotation[],
): string {
  const counts = results && countsOf(results);
  const shard = results?.start.shard;
  const more = annotations.length - MOST_ANNOTATIONS;
  const blocks = [
    `## cabinet-verify${shard ? `, shard ${shard.index} of ${shard.total}` : ''}`,
    `**${escapeMarkdown(headline.slice(0, LONGEST_TEXT).trim())}**`,
    counts && `- Scenarios ${counts.scenarios}\n- Checks ${counts.checks}`,
    ...annotations
      .slice(0, MOST_ANNOTATIONS)
      .flatMap(({ level, title, text, file, line }) => [
        `### ${level === 'error' ? '✗' : '○'} ${escapeMarkdown(title.slice(0, LONGEST_TEXT))}`,
        file && escapeMarkdown(`${file}${line ? `:${line}` : ''}`),
        codeBlock(text),
      ]),
    more > 0 && `And ${more} more, in the ledger.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n\n`;
}

/**
 * What GitHub Actions is told of a run: workflow commands for stdout, and Markdown for the step
 * summary.
 */
export function githubReport(
  { results, stop }: Pick<Ending, 'results' | 'stop'>,
  inRepository: (file: string) => string,
) {
  const annotations = results
    ? annotationsOf(results)
    : annotationsIn(stop?.message ?? 'The run never began.');
  const headline = results ? headlineOf(results) : 'COULD NOT RUN.';
  // GitHub shows only the first ten errors of a step, so the outcome leads where no annotation is
  // one.
  const needsLead =
    results && results.exitCode !== 0 && (results.stop || annotations[0]?.level !== 'error');
  const lead: Annotation[] = needsLead
    ? [{ level: 'error', title: 'cabinet-verify', text: headline }]
    : [];
  return {
    commands: [...lead, ...annotations.slice(0, MOST_ANNOTATIONS)]
      .map((found) => workflowCommand(found, inRepository))
      .join(''),
    summary: summary(headline, results, annotations),
  };
}

interface ActionsJob {
  env: Env;
  projectDir: string;
  stdout: Terminal;
  stderr: Terminal;
}

export function tellGitHub(
  ending: Pick<Ending, 'results' | 'stop'>,
  { env, projectDir, stdout, stderr }: ActionsJob,
): void {
  const workspace =
    env.GITHUB_WORKSPACE && fs.existsSync(env.GITHUB_WORKSPACE) ? env.GITHUB_WORKSPACE : projectDir;
  const root = fs.realpathSync.native(workspace);
  const report = githubReport(ending, (file) => portablePath(root, path.resolve(projectDir, file)));
  // Past `Terminal.line`, which disarms whatever looks like a workflow command.
  stdout.stream.write(report.commands);
  try {
    if (env.GITHUB_STEP_SUMMARY) fs.appendFileSync(env.GITHUB_STEP_SUMMARY, report.summary);
  } catch (error) {
    stderr.warn(`The step summary was not written. ${explain(error) ?? messageOf(error)}`);
  }
}
