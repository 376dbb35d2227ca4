import { verdictOf } from '../core/entries.js';
import { describeVerdict } from '../core/question.js';
import { titleOf } from '../core/scenario.js';
import { oneLine, plural } from '../core/text.js';
import type { Label, ScenarioStatus } from '../verdicts/status.js';
import { describeOutcomes, type ReleaseChange, releaseChanges } from './release-changes.js';
import { countLabels, describeCheck, type ProjectStatus } from './status.js';

const MARKS: Record<Label, string> = {
  'has-issues': '❌',
  unverdicted: '⚪',
  stale: '🟡',
  clean: '✅',
};
const WORST_FIRST = Object.keys(MARKS) as Label[];
const LONGEST_CELL = 300;
/** GitHub refuses a comment of more than 65,536 characters, and there are three tables. */
const LONGEST_TABLE = 25_000;
const LONGEST_CHANGES_TABLE = 8000;

/**
 * Outside text as plain text: no markup, and no link or mention that a code host would make of it.
 */
function markdownText(text: string): string {
  const characters = [...oneLine(text).trim()];
  const clipped =
    characters.length > LONGEST_CELL ? [...characters.slice(0, LONGEST_CELL), '…'] : characters;
  return clipped
    .join('')
    .replace(/[\\`*_[\]<>|~&$]/g, '\\$&')
    .replace(/[@#](?=\w)|:(?=\/\/|\w+:)|www(?=\.)/gi, '$&&#8203;');
}

function table(
  columns: string[],
  rows: string[][],
  { longest = LONGEST_TABLE, command = 'report status' } = {},
): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const lines = [line(columns), line(columns.map(() => '---'))];
  let length = 0;
  for (const [at, row] of rows.entries()) {
    length += line(row).length;
    if (length > longest) {
      lines.push(
        '',
        `And ${plural(rows.length - at, 'more row')}: \`cabinet-verify ${command}\` lists them all.`,
      );
      break;
    }
    lines.push(line(row));
  }
  return lines.join('\n');
}

const labelCell = (label: Label) => `${MARKS[label]} ${label}`;

function scenarioCell({ scenario }: ScenarioStatus): string {
  return `${markdownText(titleOf(scenario))}<br><sub>${markdownText(`${scenario.file}:${scenario.line}`)}</sub>`;
}

/** A scenario that needs attention shows only the checks that do. */
function rowOf(found: ScenarioStatus): string[] {
  const isClean = found.status === 'clean';
  const checks = found.checks.filter((check) => isClean || check.status !== 'clean');
  const lines = checks.map(
    (check) =>
      `**${markdownText(check.checkId)}** ${markdownText(check.description)} · ${markdownText(describeCheck(check))}`,
  );
  return [
    labelCell(found.status),
    scenarioCell(found),
    [markdownText(found.detail ?? ''), ...lines].filter(Boolean).join('<br>'),
  ];
}

function changeRow(change: ReleaseChange): string[] {
  const pins = change.pins.map(({ note, row }) => `📌 ${markdownText(`${row.checkId}: ${note}`)}`);
  const name = markdownText(change.example.summary.replaceAll('`', ''));
  return [
    [name, ...pins].join('<br>'),
    String(change.rows.length),
    markdownText(describeOutcomes(change)),
  ];
}

/**
 * The status for a pull request: the release's changes, what needs attention, and the clean
 * scenarios folded away.
 */
export function statusAsMarkdown(project: ProjectStatus): string {
  const columns = ['Status', 'Scenario', 'Checks'];
  const sorted = WORST_FIRST.flatMap((label) =>
    project.scenarios.filter(({ status }) => status === label),
  );
  const clean = sorted.filter(({ status }) => status === 'clean');
  const amiss = sorted.filter(({ status }) => status !== 'clean');
  const changes = releaseChanges(project.changed).map(changeRow);
  const counts = countLabels(project);
  const summary = WORST_FIRST.filter((label) => counts[label] > 0).map(
    (label) => `${counts[label]} ${label}`,
  );
  const orphans = project.orphanedIssues.map(
    (row) =>
      `- ${MARKS['has-issues']} ${markdownText(`${row.scenarioFile} ${row.checkId} · ${describeVerdict(verdictOf(row))}`)}`,
  );
  const blocks = [
    `### ${MARKS[sorted[0]?.status ?? 'unverdicted']} Walkthroughs: ${summary.join(', ') || 'there are no scenarios'}`,
    changes.length > 0 &&
      table(['What has changed', 'Screens', 'Verdict'], changes, {
        longest: LONGEST_CHANGES_TABLE,
        command: 'report html',
      }),
    amiss.length > 0 && table(columns, amiss.map(rowOf)),
    orphans.length > 0 &&
      `I verdicts on checks that no walkthrough has any more:\n\n${orphans.join('\n')}`,
    ...project.notices.map((notice) => `⚠️ ${markdownText(notice)}`),
    clean.length > 0 &&
      `<details><summary>${plural(clean.length, 'clean scenario')}</summary>\n\n${table(columns, clean.map(rowOf))}\n\n</details>`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
