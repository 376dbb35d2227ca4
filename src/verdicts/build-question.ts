import { verdictOf } from '../core/entries.js';
import type { Evidence } from '../core/evidence.js';
import { findingsOf, viewsOf } from '../core/evidence.js';
import type { Fact } from '../core/fact.js';
import { textFacts } from '../core/fact.js';
import type { Question } from '../core/question.js';
import { VERDICT_CHOICES } from '../core/question.js';
import { askedBecause } from '../core/reason.js';
import type { EvidenceStore } from '../ledger/evidence-store.js';
import { type Comparer, orElse } from './comparer.js';
import { newQuestion } from './questions/port.js';
import type { Assessment, VerdictRequest } from './request.js';

function factsOnEvidence(evidence: Evidence | null | undefined): Fact[] {
  return textFacts(
    evidence?.selector && `The picture shows only ${evidence.selector}.`,
    evidence?.masked && `Pink boxes hide what is masked: ${evidence.masked.join(', ')}.`,
    evidence?.flaw === 'never-still' && 'The screen never stopped changing. The picture shows one moment of it.',
    evidence?.flaw === 'too-tall' && 'The page is too large to show whole. Ask about one element of it instead.',
  );
}

/** The same page can differ by a few pixels from one system or browser build to the next. */
function factsOnRenderer(judged: Evidence, current: Evidence): Fact[] {
  const [before, now] = [judged, current].map(({ renderer }) => renderer && `${renderer.browser} on ${renderer.os}`);
  if (!before || !now || before === now) return [];
  return textFacts(
    `Another operating system or browser build may draw the same page differently. The judged picture came from ${before}; this one from ${now}.`,
  );
}

/** For a change that could not be explained: each view whole, beside the one that was judged. */
function unexplained<Shown extends Pick<Question, 'views' | 'findings'>>(
  store: EvidenceStore,
  judged: Evidence,
  shown: Shown,
): Shown {
  const earlier = viewsOf(judged, (hash) => store.pathOf(hash));
  const text = 'What has changed could not be worked out. Compare each whole picture with the earlier one.';
  return {
    ...shown,
    views: shown.views?.map((view) => ({
      ...view,
      earlierPath: earlier.find(({ label }) => label === view.label)?.path,
    })),
    findings: [...(shown.findings ?? []), { kind: 'omission', text }],
  };
}

/** The question for a request that cannot reuse a pass: its pictures, what has changed, and the earlier verdicts. */
export async function buildQuestion(
  { store, comparer }: { store: EvidenceStore; comparer: Comparer },
  { row, question }: VerdictRequest,
  { verdicts, screen, wouldBeFresh }: Assessment,
  { reason, why }: Pick<Question, 'reason' | 'why'>,
): Promise<Question> {
  const { evidence } = row;
  const { issues } = verdicts;
  const last = verdicts.last ?? verdicts.outdated;
  const judged = screen === 'changed' ? verdicts.last?.evidence : undefined;
  const whole = {
    views: question.views ?? viewsOf(evidence, (hash) => store.pathOf(hash)),
    findings: findingsOf(evidence),
    seesMore: false,
    isComplete: false,
  };
  const { seesMore, isComplete, ...shown } =
    judged && evidence
      ? await comparer('describeChange', judged, evidence).catch(orElse(unexplained(store, judged, whole)))
      : whole;
  return newQuestion({
    choices: VERDICT_CHOICES,
    ...question,
    ...shown,
    mayJoinGroup: (isComplete && wouldBeFresh && !seesMore) || undefined,
    files: [
      ...(evidence?.clip ? [{ name: 'Clip of the steps', path: store.pathOf(evidence.clip, 'clip.svg') }] : []),
      ...(question.files ?? []),
    ],
    checkId: row.checkId,
    description: row.description,
    pathHash: row.pathHash,
    acItemId: row.acItemId ?? null,
    ...(seesMore && reason === 'screen-changed' ? askedBecause('sees-more') : { reason, why }),
    ...(evidence?.clip && reason === 'always-ask' && askedBecause('video')),
    facts: [
      ...(question.facts ?? []),
      ...factsOnEvidence(evidence),
      ...(judged && evidence ? factsOnRenderer(judged, evidence) : []),
    ],
    earlier: [...issues, ...(last && !issues.some(({ id }) => id === last.id) ? [last] : [])].map(verdictOf),
  });
}
