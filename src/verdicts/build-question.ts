import { verdictOf } from '../core/entries.js';
import {
  describeRenderer,
  type Evidence,
  findingsOf,
  isSameRenderer,
  viewsOf,
} from '../core/evidence.js';
import { type Fact, textFacts } from '../core/fact.js';
import { type Question, VERDICT_CHOICES } from '../core/question.js';
import { askedBecause } from '../core/reason.js';
import { mainView } from '../core/view.js';
import type { EvidenceStore } from '../ledger/evidence-store.js';
import type { Assessment } from './assess.js';
import { type Comparer, orElse } from './comparer.js';
import { newQuestion } from './questions/port.js';
import type { VerdictRequest } from './request.js';

function factsOnEvidence(evidence: Evidence | null | undefined): Fact[] {
  return textFacts(
    evidence?.selector && `The picture shows only ${evidence.selector}.`,
    evidence?.masked && `Pink boxes hide what is masked: ${evidence.masked.join(', ')}.`,
    evidence?.flaw === 'never-still' &&
      'The screen never stopped changing. The picture shows one moment of it.',
    evidence?.flaw === 'too-tall' &&
      'The page is too large to show whole. Ask about one element of it instead.',
  );
}

/** Says what differs about the machine, and what became of the baseline's copy. */
function factsOnRenderer(
  { judged, isRedrawn, redrawFailure }: Assessment,
  current: Evidence,
): Fact[] {
  if (!judged?.renderer || !current.renderer) return [];
  if (isSameRenderer(judged, current, { exactly: true })) return [];
  const [before, now] = [judged.renderer, current.renderer].map(describeRenderer);
  const machines = `The baseline came from ${before}; this screen from ${now}.`;
  if (isRedrawn) {
    return textFacts(
      `${machines} The earlier pictures were redrawn here from a copy of the page, so both have the same fonts.`,
      judged.copy?.shape === current.copy?.shape &&
        'The two pages differ only in measures and pictures. A script that measures text gives other ones with other fonts.',
    );
  }
  const why = judged.noCopy ?? redrawFailure;
  return textFacts(
    `${machines} Fonts and browser builds draw one page differently, and the baseline could not be redrawn here${why ? `: ${why}` : ''}.`,
  );
}

type Shown = Pick<Question, 'views' | 'findings' | 'changes'> & { isComplete?: boolean };

/** For two captures that cannot be compared: each view whole, beside the earlier one. */
function sideBySide(store: EvidenceStore, baseline: Evidence, { views, findings }: Shown): Shown {
  const earlier = viewsOf(baseline, (hash) => store.pathOf(hash));
  const text =
    'What has changed could not be worked out. Compare each whole picture with the earlier one.';
  const counterpart = (view: Shown['views'][number]) =>
    earlier.find(({ label }) => label === view.label) ??
    (view === mainView(views) ? mainView(earlier) : undefined);
  return {
    views: views.map((view) => ({ ...view, earlierPath: counterpart(view)?.path })),
    findings: [...findings, { kind: 'omission', text }],
  };
}

/**
 * The question for a request that cannot reuse a pass: its pictures, what has changed, and the
 * earlier verdicts.
 */
export async function buildQuestion(
  { store, comparer }: { store: EvidenceStore; comparer: Comparer },
  { row, question }: VerdictRequest,
  assessment: Assessment,
): Promise<Question> {
  const { held, verdict, screen, asks, wouldBeFresh } = assessment;
  const { evidence } = row;
  const { issues } = held;
  const last = verdict ?? held.outdated;
  const baseline =
    screen === 'changed' || screen === 'older-capture' ? assessment.baseline : undefined;
  let shown: Shown = {
    views: question.views ?? viewsOf(evidence, (hash) => store.pathOf(hash)),
    findings: findingsOf(evidence),
  };
  if (baseline) shown = sideBySide(store, baseline, shown);
  if (baseline && evidence && screen === 'changed')
    shown = await comparer('describeChange', baseline, evidence).catch(orElse(shown));
  const { isComplete, ...pictures } = shown;
  return newQuestion({
    choices: VERDICT_CHOICES,
    ...question,
    ...pictures,
    mayJoinGroup: (isComplete && wouldBeFresh) || undefined,
    files: [
      ...(evidence?.clip
        ? [{ name: 'Clip of the steps', path: store.pathOf(evidence.clip, 'clip.svg') }]
        : []),
      ...(question.files ?? []),
    ],
    checkId: row.checkId,
    description: row.description,
    pathHash: row.pathHash,
    acItemId: row.acItemId ?? null,
    ...(evidence?.clip && asks?.reason === 'always-ask' ? askedBecause('video') : asks),
    facts: [
      ...(question.facts ?? []),
      ...factsOnEvidence(evidence),
      ...(baseline && evidence ? factsOnRenderer(assessment, evidence) : []),
    ],
    earlier: [...issues, ...(last && !issues.some(({ id }) => id === last.id) ? [last] : [])].map(
      verdictOf,
    ),
  });
}
