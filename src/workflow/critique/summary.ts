import { escapeMarkdown, shellWord } from '../../core/text.js';
import { PHASES, type Subject, titleOf } from './phases.js';
import { countIssues, recordOf } from './records.js';
import { type CritiqueStatus, hasPassed, type PhaseStatus } from './status.js';

/** Where `done` stands on this code. */
interface DoneStatus {
  state: string;
  unmet: { name: string }[];
}

function totalsOf(standing: CritiqueStatus) {
  return countIssues({ issues: PHASES.flatMap((phase) => standing[phase].issues) });
}

/** Ids and paths as they are, so that they can be searched for and copied. */
function name(text: string): string {
  return /^[\p{L}\p{N} ./-]+$/u.test(text) ? text : escapeMarkdown(text);
}

function phaseSection(standing: PhaseStatus, more: string[]): string[] {
  const { phase, status, detail, answers, issues, skips } = standing;
  const { issuesFound, issuesFixed } = countIssues(standing);
  const byAgent = [...answers.values()].filter((row) => row.by === 'agent').length;
  const relayed = [...answers.values()].filter((row) => row.relayed).length;
  const observations = [...answers.values()].filter((row) => row.verdict === 'human:N');
  const note = (text: string | null) => escapeMarkdown(text ?? '');
  return [
    `## ${titleOf(phase).replace('p', 'P')}`,
    '',
    `- Status: ${status.replace('-', ' ').toUpperCase()}. ${detail}`,
    `- Issues found: ${issuesFound}`,
    ...issues.map(
      ({ row, fixed }) =>
        `  - ${name(row.checkId)} (${fixed ? 'fixed' : 'open'}): ${note(row.notes)}`,
    ),
    `- Issues fixed: ${issuesFixed}`,
    ...observations.map((row) => `- Observation on ${name(row.checkId)}: ${note(row.notes)}`),
    ...(byAgent > 0 ? [`- An agent gave ${byAgent} of the ${answers.size} answers.`] : []),
    ...(relayed > 0 ? [`- An agent relayed ${relayed} of the ${answers.size} answers.`] : []),
    ...(status === 'skipped' ? [] : skips.slice(-1)).map(
      ({ ts }) => `- It was skipped with --skip-critique on ${ts.slice(0, 10)}.`,
    ),
    ...more,
    '',
  ];
}

/** Only `done` can say that work is ready: the critique is one of its gates. */
export function whyNotReady(taskId: string, { state, unmet }: DoneStatus): string {
  const command = `\`cabinet-verify done ${shellWord(taskId)}\``;
  const names = [...new Set(unmet.map(({ name }) => name))].join(', ');
  return state === 'failed'
    ? `${command} failed on this code: ${names}.`
    : `${command} has yet to pass on this code.`;
}

export function summaryAsMarkdown(
  { taskId, checklist }: Subject,
  standing: CritiqueStatus,
  done: DoneStatus,
): string {
  const { tests, testsRanAgain } = standing;
  const { issuesFound, issuesFixed } = totalsOf(standing);
  return [
    `# Self-critique of ${name(taskId)}`,
    '',
    ...(checklist.file ? [`Checklist: ${name(checklist.file)}`, ''] : []),
    ...phaseSection(standing['post-code'], []),
    ...phaseSection(standing['post-test'], [
      `- Tests on this code: ${tests ? (tests.verdict === 'auto:pass' ? 'pass' : 'fail') : 'not run'}`,
      `- Tests ran again after a fix: ${testsRanAgain ? 'yes' : 'no'}`,
    ]),
    '## Totals',
    '',
    `- Issues found: ${issuesFound}`,
    `- Issues fixed: ${issuesFixed}`,
    '',
    ...(done.state === 'passed' ? [] : [whyNotReady(taskId, done), '']),
    `**Ready to Commit: ${done.state === 'passed' ? 'YES' : 'NO'}**`,
  ].join('\n');
}

export function summaryAsJson(
  subject: Subject,
  standing: CritiqueStatus,
  code: string,
  done: DoneStatus,
) {
  return {
    taskId: subject.taskId,
    readyToCommit: done.state === 'passed',
    critiquePassed: hasPassed(standing),
    ...totalsOf(standing),
    testsRanAgain: standing.testsRanAgain,
    phases: PHASES.map((phase) => recordOf(subject, standing[phase], code)),
  };
}
