import type { Settings } from '../config/settings.js';
import { groupBy } from '../core/collections.js';
import { isHumanPass, isRealVerdict, type Row } from '../core/entries.js';
import { OUTPUTS } from '../core/project-paths.js';
import { REASONS } from '../core/reason.js';
import { plural } from '../core/text.js';
import { describeDamage } from '../ledger/reader.js';
import { tryGit } from '../system/git.js';
import { holdsOnlyResults } from '../verdicts/merged-runs.js';
import type { Signoff } from '../verdicts/signoff.js';
import type { CheckStatus } from '../verdicts/status.js';
import { projectStatus } from './status.js';

/** The rule, as `file:line:pattern`, that keeps sign-offs out of git. */
function ignoreRule(projectDir: string): string | undefined {
  const samples = [
    'verdicts/a.jsonl',
    ...['png', 'webp', 'gzip', 'aria.txt'].map((ending) => `evidence/a.${ending}`),
  ].map((file) => `${OUTPUTS.signoffs}/${file}`);
  const matches = tryGit(projectDir, ['check-ignore', '--verbose', '--', ...samples])?.split('\n');
  return matches?.find((line) => !/^.*?:\d+:!/.test(line))?.split('\t')[0];
}

/** The questions that were judged, but only under other steps. */
function editedChecks({ history, catalog }: Signoff, settings: Settings): CheckStatus[] {
  if (holdsOnlyResults(settings.paths.root)) return [];
  return projectStatus(settings, history, [], catalog)
    .scenarios.flatMap(({ checks }) => checks)
    .filter(({ detail, rows }) => detail === REASONS['steps-changed'] && rows.some(isRealVerdict));
}

/** Whatever will keep these sign-offs from making CI green. */
export function signoffWarnings(signoff: Signoff, settings: Settings): string[] {
  const { history, standing, added, doubted, withoutPicture, refusals } = signoff;
  const nameOf = (row: Row) => `${row.checkId} in ${row.scenarioFile}`;
  const issues = standing.filter((row) => history.verdicts.isStandingIssue(row)).length;
  const open = history.openQuestions().filter((row) => row.topic === 'walkthrough').length;
  const rule = ignoreRule(settings.paths.root);
  const reasons = [
    ...refusals.map((reason) => REASONS[reason]),
    ...editedChecks(signoff, settings).map(({ detail }) => detail),
  ];
  return [
    ...history.damage.map(describeDamage),
    ...doubted.map(
      (row) =>
        `${nameOf(row)} was left out: an unreadable ledger line may have overturned its verdict.`,
    ),
    ...withoutPicture.map(
      (row) => `The picture of ${nameOf(row)} is missing or damaged, so runs will ask again.`,
    ),
    ...added.flatMap((row) =>
      isHumanPass(row) && row.evidence?.noCopy
        ? `The pass of ${nameOf(row)} holds only on machines that draw as this one does: ${row.evidence.noCopy}.`
        : [],
    ),
    issues > 0 &&
      `${plural(issues, 'I verdict stands', 'I verdicts stand')}. Only a pass clears one.`,
    ...[...groupBy(reasons, (why) => why)].map(
      ([why, { length }]) => `Runs will ask again about ${plural(length, 'check')}: ${why}.`,
    ),
    open > 0 &&
      `${plural(open, 'question is', 'questions are')} still open: \`cabinet-verify review\` shows them.`,
    rule &&
      `git ignores files in ${OUTPUTS.signoffs}/ (${rule}). Change that rule, or CI will not see them.`,
  ].filter((warning) => typeof warning === 'string');
}
