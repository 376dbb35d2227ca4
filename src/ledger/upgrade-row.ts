import type { Row, RowOf } from '../core/entries.js';
import { viewsOf } from '../core/evidence.js';
import { textFacts } from '../core/fact.js';
import { OUTPUTS } from '../core/project-paths.js';
import type { PublishedQuestion } from '../core/published-question.js';
import type { Reason } from '../core/reason.js';
import { REASONS } from '../core/reason.js';

// Format 1 has gained typed fields. A row from before them gets them here, as it is read, so that no other code needs
// to know its age. The file itself is never changed.

const REASON_BY_WORDING = new Map(Object.entries(REASONS).map(([reason, why]) => [why as string, reason as Reason]));

function reasonIn(why: string | undefined): Reason | undefined {
  return why?.endsWith(REASONS['damaged-ledger']) ? 'damaged-ledger' : REASON_BY_WORDING.get(why ?? '');
}

function comparisonFrom({ change, evidence }: Row): NonNullable<Row['comparison']> {
  const views = viewsOf(evidence, (hash) => `${OUTPUTS.screenshots}/${hash}.png`);
  const changed = views[change?.part ?? 0];
  if (!change || !changed) return { views, findings: [] };
  changed.earlierPath = change.earlierScreenshotPath;
  changed.diffPath = change.diffPath ?? undefined;
  return { views, findings: change.changedText.length > 0 ? [{ kind: 'text-change', lines: change.changedText }] : [] };
}

function upgradeQuestion(open: PublishedQuestion, row: Row): void {
  if (open.views.length + open.facts.length + open.files.length > 0) return;
  Object.assign(open, comparisonFrom({ ...row, change: open.change }));
  open.reason = row.reason;
  open.facts = textFacts(...open.details);
  // The first links were the further parts of a tall page.
  open.files = open.links.slice(Math.max(0, open.views.length - 1));
}

/** What these rows meant when their topic alone decided it. */
function upgradeCritique(row: RowOf<'critique'>): void {
  row.data.phase = row.context;
  row.policy = {
    agentMayClear: true,
    issueIsFinal: 'An issue found in a critique stands until the code changes. Fix it, then run the critique again.',
    withdraws: row.data.kind === 'skip' ? 'A self-critique was skipped.' : undefined,
  };
}

export function upgradeRow(row: Row): Row {
  if (row.why && !row.reason) row.reason = reasonIn(row.why);
  if (row.change && !row.comparison) row.comparison = comparisonFrom(row);
  if (row.by === 'reuse' && !row.reusedVerdict && row.notes?.includes('prior human:S')) row.reusedVerdict = 'human:S';
  if (row.open) upgradeQuestion(row.open, row);
  if (row.topic === 'critique' && !row.data.phase) upgradeCritique(row);
  return row;
}
