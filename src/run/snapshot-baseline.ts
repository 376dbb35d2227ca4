// A screenshot that a suite has committed stands in for the first verdict on its screen, as far as
// it shows that screen.
import type { Snapshot } from '../browser/protocol.js';
import { releasesFirstHand } from '../config/workflow.js';
import { sizeOfPng } from '../core/bitmap.js';
import type { Row } from '../core/entries.js';
import type { Evidence, StoredView } from '../core/evidence.js';
import { textFacts } from '../core/fact.js';
import { describeEvent } from '../core/page-event.js';
import { askedBecause } from '../core/reason.js';
import { listSome } from '../core/text.js';
import type { Assessment } from '../verdicts/assess.js';
import { orElse } from '../verdicts/comparer.js';
import { recordAnswer } from '../verdicts/judge.js';
import type { VerdictRequest } from '../verdicts/request.js';
import type { Run } from './run.js';

/** Playwright rounds an element's box outwards. */
const ROUNDING = 2;

interface Asked {
  request: VerdictRequest;
  assessment: Assessment;
}

/** The view that the snapshot is a picture of. A page that fits its window has only its screen. */
function counterpart({ views }: Evidence, { shows }: Snapshot): StoredView | undefined {
  return views.find(({ kind }) => kind === shows) ?? views[0];
}

function isSameSize({ store }: Run, pictures: string[]): boolean {
  const [a, b] = pictures
    .map((hash) => store.read(hash, 'png'))
    .map((png) => png && sizeOfPng(png));
  return Boolean(
    a && b && Math.abs(a.width - b.width) <= ROUNDING && Math.abs(a.height - b.height) <= ROUNDING,
  );
}

function withFact({ request, assessment }: Asked, ...texts: (string | undefined)[]): Asked {
  const facts = [...(request.question.facts ?? []), ...textFacts(...texts)];
  return { request: { ...request, question: { ...request.question, facts } }, assessment };
}

/**
 * For a screen that has never been judged: a pass, if it matches its snapshot and has nothing that
 * the snapshot leaves out. Otherwise the question, with the snapshot as the earlier picture.
 */
export async function startFromSnapshot(
  run: Run,
  asked: Asked,
  snapshot: Snapshot | undefined,
): Promise<Asked | { adopted: Row }> {
  // A commit is no verdict given first hand.
  if (!snapshot || releasesFirstHand(run.settings.config)) return asked;
  if (asked.assessment.asks?.reason !== 'never-judged') return asked;
  const { row } = asked.request;
  const { evidence } = row;
  const { file, picture, matches } = snapshot;
  const view = evidence && counterpart(evidence, snapshot);
  if (!picture || !view) return withFact(asked, `${file} ${snapshot.problem}.`);

  const isShown = ({ kind }: StoredView) =>
    kind === view.kind || (kind === 'screen' && view.kind === 'page');
  const shown =
    !matches || isSameSize(run, [picture, view.picture]) ? evidence.views.filter(isShown) : [];
  const unseen = [
    ...evidence.views.filter((one) => !shown.includes(one)).map(({ label }) => label),
    ...(evidence.events ?? []).map(describeEvent),
    ...(evidence.flaw ? ['what could not be captured or compared'] : []),
  ];
  if (matches && unseen.length === 0) {
    const pass = { choice: 'P', by: 'person', reviewer: 'a committed snapshot' } as const;
    const answer = { ...pass, route: 'snapshot', notes: `It matches ${file}.` } as const;
    const stepText = `human-verdict: ${row.description}`;
    return { adopted: recordAnswer(run.ledger, { ...row, stepText }, answer, []) };
  }

  const views = shown.map((one) =>
    one === view && !matches ? { ...one, picture, plain: undefined } : one,
  );
  const difference = await run
    .comparer('describeChange', { ...evidence, views, events: undefined }, evidence)
    .catch(orElse(undefined));
  const neverShown =
    unseen.length > 0 ? `The snapshot never showed: ${listSome(unseen)}.` : undefined;
  const { request, assessment } = withFact(
    asked,
    `The screen ${matches ? 'matches' : 'differs from'} ${file}.`,
    neverShown,
  );
  return {
    request: { ...request, question: { ...request.question, views: difference?.views } },
    assessment: {
      ...assessment,
      asks: askedBecause(matches ? 'snapshot-shows-less' : 'snapshot-changed'),
    },
  };
}
