// Reads a row of format 1 into today's shape, so that no other code needs to know its age. The file
// is never changed.
import * as z from 'zod';
import { LEDGER_VERSION, type Row, type RowOf, rowSchema } from '../core/entries.js';
import { pageLabel, viewsOf } from '../core/evidence.js';
import { textFacts } from '../core/fact.js';
import { OUTPUTS } from '../core/project-paths.js';
import { REASONS, type Reason } from '../core/reason.js';

/** The fields that format 2 no longer has. The first rows of format 1 had these alone. */
const flatFieldsSchema = z.object({
  evidence: z.looseObject({ pictures: z.array(z.string()) }).nullable(),
  change: z
    .object({
      earlierScreenshotPath: z.string(),
      diffPath: z.string().nullable(),
      changedText: z.array(z.string()),
      /** On a very tall page, the part that the two pictures show. */
      part: z.number().default(0),
    })
    .optional(),
  open: z
    .object({
      details: z.array(z.string()),
      links: z.array(z.object({ name: z.string(), path: z.string() })),
    })
    .optional(),
});

type FlatFields = z.infer<typeof flatFieldsSchema>;

const REASON_BY_WORDING = new Map(
  Object.entries(REASONS).map(([reason, why]) => [why as string, reason as Reason]),
);

function reasonIn(why: string | undefined): Reason | undefined {
  return why?.endsWith(REASONS['damaged-ledger'])
    ? 'damaged-ledger'
    : REASON_BY_WORDING.get(why ?? '');
}

/**
 * The first capture took only the document, and noted no events, so its pictures cannot stand for a
 * screen.
 */
function withViews(evidence: FlatFields['evidence']): object | null {
  if (!evidence || evidence.views) return evidence;
  const views = evidence.pictures.map((picture, part) => ({
    kind: 'page',
    label: pageLabel(part),
    picture,
  }));
  return { flaw: 'older-capture', ...evidence, views };
}

function comparisonFrom(
  { evidence }: Row,
  change: FlatFields['change'],
): NonNullable<Row['comparison']> {
  const views = viewsOf(evidence, (hash) => `${OUTPUTS.screenshots}/${hash}.png`);
  const changed = change && views[change.part];
  if (!changed) return { views, findings: [] };
  changed.earlierPath = change.earlierScreenshotPath;
  changed.diffPath = change.diffPath ?? undefined;
  return {
    views,
    findings:
      change.changedText.length > 0 ? [{ kind: 'text-change', lines: change.changedText }] : [],
  };
}

function upgradeQuestion(row: Row, flat: FlatFields): void {
  const { open } = row;
  if (!open || !flat.open || open.views.length + open.facts.length + open.files.length > 0) return;
  Object.assign(open, comparisonFrom(row, flat.change));
  open.reason = row.reason;
  open.facts = textFacts(...flat.open.details);
  // The first links were the further parts of a tall page.
  open.files = flat.open.links.slice(Math.max(0, open.views.length - 1));
}

/** What these rows meant when their topic alone decided it. */
function upgradeCritique(row: RowOf<'critique'>): void {
  row.data.phase = row.context;
  row.policy = {
    agentMayClear: true,
    issueIsFinal:
      'An issue found in a critique stands until the code changes. Fix it, then run the critique again.',
    withdraws: row.data.kind === 'skip' ? 'A self-critique was skipped.' : undefined,
  };
}

/** Undefined if it is no such row. */
export function readFormat1Row(value: object, options: { jitless: boolean }): Row | undefined {
  const flat = flatFieldsSchema.safeParse(value, options).data;
  const row =
    flat &&
    rowSchema.safeParse(
      { ...value, v: LEDGER_VERSION, evidence: withViews(flat.evidence) },
      options,
    ).data;
  if (!row) return undefined;
  if (row.why && !row.reason) row.reason = reasonIn(row.why);
  if (flat.change && !row.comparison) row.comparison = comparisonFrom(row, flat.change);
  if (row.by === 'reuse' && !row.reusedVerdict && row.notes?.includes('prior human:S'))
    row.reusedVerdict = 'human:S';
  upgradeQuestion(row, flat);
  if (row.topic === 'critique' && !row.data.phase) upgradeCritique(row);
  return row;
}
