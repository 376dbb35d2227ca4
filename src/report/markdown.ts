import { verdictOf } from '../core/entries.js';
import { describeVerdict, judgeOf } from '../core/question.js';
import { titleOf } from '../core/scenario.js';
import { listSome, oneLine, plural } from '../core/text.js';
import type { Label, ScenarioStatus } from '../verdicts/status.js';
import { describeOutcomes, type ReleaseChange, screenName } from './release-changes.js';
import { countLabels, describeCheck, type ProjectStatus } from './status.js';

const MARKS: Record<Label, string> = {
  'has-issues': '❌',
  unverdicted: '⚪',
  stale: '🟡',
  clean: '✅',
};
const WORST_FIRST = Object.keys(MARKS) as Label[];
const LONGEST_CELL = 300;
/** GitHub refuses a comment of more than 65,536 characters, and there are four tables. */
const LONGEST_TABLE = 18_000;
const LONGEST_CHANGES_TABLE = 4500;
const MOST_CHANGES_UNFOLDED = 12;
const MOST_SCREENS_NAMED = 3;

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
  const pins = change.pins.map(
    ({ note, row }) => `📌 ${markdownText(`${screenName(row)}: ${note} (${judgeOf(row)})`)}`,
  );
  const names = change.screens.map(({ row }) => screenName(row));
  return [
    [markdownText(change.words.replaceAll('`', '')), ...pins].join('<br>'),
    `${names.length}<br><sub>${markdownText(listSome(names, MOST_SCREENS_NAMED))}</sub>`,
    markdownText(describeOutcomes(change)),
  ];
}

function changesTables(changes: readonly ReleaseChange[]): string | false {
  const tableOf = (some: readonly ReleaseChange[], longest: number) =>
    table(['What has changed', 'Screens', 'Verdict'], some.map(changeRow), {
      longest,
      command: 'report html',
    });
  const folded = changes.slice(MOST_CHANGES_UNFOLDED);
  const more = `<details><summary>${plural(folded.length, 'more change')}</summary>\n\n${tableOf(folded, LONGEST_CHANGES_TABLE * 4)}\n\n</details>`;
  return (
    changes.length > 0 &&
    tableOf(changes.slice(0, MOST_CHANGES_UNFOLDED), LONGEST_CHANGES_TABLE) +
      (folded.length > 0 ? `\n\n${more}` : '')
  );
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
    changesTables(project.changes()),
    amiss.length > 0 && table(columns, amiss.map(rowOf)),
    orphans.length > 0 &&
      `I verdicts on checks that no walkthrough has any more:\n\n${orphans.join('\n')}`,
    ...project.notices.map((notice) => `⚠️ ${markdownText(notice)}`),
    clean.length > 0 &&
      `<details><summary>${plural(clean.length, 'clean scenario')}</summary>\n\n${table(columns, clean.map(rowOf))}\n\n</details>`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
