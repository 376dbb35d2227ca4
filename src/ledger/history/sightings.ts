import { isUnjudged, type Row } from '../../core/entries.js';
import { systemOf } from '../../core/evidence.js';
import type { Reason } from '../../core/reason.js';

/**
 * A run saw a check's screen, and got no verdict on it there and then: it reused one, or nobody
 * answered.
 */
export type Sighting = Pick<
  Row,
  | 'id'
  | 'order'
  | 'code'
  | 'sameAs'
  | 'scenarioFile'
  | 'scenario'
  | 'checkId'
  | 'pathHash'
  | 'context'
  | 'exampleKey'
> & {
  system: string;
  /** The screen that nobody judged. Null for a reuse. */
  evidence: Row['evidence'];
};

/** A question that was asked for one of these reasons was about a screen that has a verdict. */
const SAME_SCREEN: ReadonlySet<Reason | undefined> = new Set<Reason>([
  'last-was-skip',
  'damaged-ledger',
  'always-ask',
  'video',
  'reuse-off',
  'agent-only',
]);

/**
 * Undefined for a row that tells nothing about the screen, such as a smoke run's, whose picture is
 * not compared.
 */
export function sightingIn(row: Row): Sighting | undefined {
  const wasCompared = isUnjudged(row) && row.evidence !== null && row.evidence.flaw !== 'quick';
  const isTelling =
    row.by === 'reuse' ||
    (wasCompared && (row.sameAs !== undefined || !SAME_SCREEN.has(row.reason)));
  if (!isTelling || !row.code) return undefined;
  const { id, order, code, scenarioFile, scenario, checkId, pathHash, context, exampleKey } = row;
  return {
    ...{ id, order, code, scenarioFile, scenario, checkId, pathHash, context, exampleKey },
    sameAs: row.reuses ?? row.sameAs,
    system: systemOf(row),
    evidence: row.by === 'reuse' ? null : row.evidence,
  };
}
