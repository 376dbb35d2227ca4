// The rules for an answer that comes after the run asked: to a deferred question, or as a
// correction.

import path from 'node:path';
import { isHumanPass, type Row, type Verdict, verdictOf } from '../core/entries.js';
import { filesShownIn, mainPictureOf, type StoredFile, storedFileNamed } from '../core/evidence.js';
import { type Answer, describeVerdict, VERDICT_CHOICES } from '../core/question.js';
import type { EvidenceStore } from '../ledger/evidence-store.js';
import type { History } from '../ledger/history/history.js';
import type { LedgerWriter, RowBase } from '../ledger/writer.js';
import { recordAnswer } from './judge.js';
import { rowToCorrect } from './other-judges.js';
import type { Refusal } from './questions/answer.js';
import {
  askingRowId,
  issuesKnownTo,
  type UnseenVerdicts,
  unseenVerdicts,
} from './unseen-verdicts.js';

interface LedgerAccess {
  history: History;
  store: EvidenceStore;
  /** Called only once the answer is sure to be recorded. */
  writer(): LedgerWriter;
}

/** What its judge was shown. In a group, that is the cut-outs of its changes. */
function filesShown(asked: Row, isInGroup: boolean): StoredFile[] {
  const cutOuts = isInGroup
    ? (asked.changes ?? []).flatMap(({ before, after }) => [before, after])
    : [];
  const named = cutOuts.flatMap(
    (cutOut) => (cutOut && storedFileNamed(path.basename(cutOut.path))) ?? [],
  );
  return [...filesShownIn(asked.evidence), ...named];
}

function objectionTo(
  asked: Row,
  given: Pick<Row, 'verdict' | 'by' | 'group'>,
  store: EvidenceStore,
): string | undefined {
  if (asked.by === 'person' && given.by === 'agent')
    return "An agent cannot correct a person's verdict.";
  if (asked.verdict === 'human:I' && asked.policy?.issueIsFinal) return asked.policy.issueIsFinal;
  if (asked.verdict === 'human:I' && given.verdict === 'human:S')
    return 'Only a pass takes back an I. Answer P or N, or leave the I as it is.';
  if (
    isHumanPass(given) &&
    filesShown(asked, given.group !== undefined).some(({ hash, kind }) => !store.read(hash, kind))
  )
    return 'Its picture is missing or damaged, so nobody can pass it. Run it again with `cabinet-verify run --defer`.';
  return undefined;
}

/**
 * Stand-ins for the issues that the question showed and this ledger lacks. CI reads the sign-offs
 * of the base branch too, and a pass must replace an issue among those.
 */
export function issuesNotHere(asked: Row, { shown }: UnseenVerdicts): Row[] {
  return [...(asked.leavesOpen ?? []), ...(asked.replaces ?? [])]
    .filter((id) => id !== asked.corrects && !shown.some((issue) => issue.id === id))
    .map((id) => ({ ...asked, id, answers: undefined, by: 'person', verdict: 'human:I' }));
}

/** Shows a judge what they had not seen, and how to answer again in the knowledge of it. */
export function refuseAsStale(
  unseen: readonly Row[],
  latest: Row,
  { route }: Pick<Answer, 'route'>,
): Refusal {
  const verdicts = unseen.map((row) => describeVerdict(verdictOf(row))).join('; ');
  const remedy = route === 'page' ? '' : ` To replace it, answer again with --seen "${latest.id}".`;
  return {
    refused: `A verdict that you have not seen came first. ${verdicts.replace(/\.?$/, '.')}${remedy}`,
  };
}

/**
 * Records a verdict in place of a deferred row or an earlier answer: on its picture and code,
 * whatever changed since. `seen` is the id of the latest verdict that its judge was shown, and
 * empty for none. An I is never too late.
 */
export function recordDeferredAnswer(
  { history, store, writer }: LedgerAccess,
  asked: Row,
  answer: Answer,
  seen: string | undefined,
): Row | Refusal {
  const isVerdict = VERDICT_CHOICES.some(({ value }) => value === answer.choice);
  // A choice of the question's own neither passes nor fails by itself: its asker reads it from
  // `data`.
  const given = isVerdict ? answer : { ...answer, choice: 'S' };
  const late = unseenVerdicts(history, asked);
  const known = issuesKnownTo(given, asked, late, seen);
  const unseen = late.issues.filter(
    (issue) => !known.includes(issue) && !history.verdicts.isReplaced(issue.id),
  );
  const verdict = `human:${given.choice}` as Verdict;
  const isUpToDate = seen === undefined || seen === (late.latest?.id ?? '');
  // A pass overrules no other pass, so its judge need not have seen that one.
  const isSecondPass = isHumanPass({ verdict }) && late.latest && isHumanPass(late.latest);
  const isBehind = unseen.length > 0 || (!isUpToDate && !isSecondPass);
  const isBarred = asked.by === 'person' && given.by === 'agent';
  if (late.latest && isBehind && given.choice !== 'I' && !isBarred)
    return refuseAsStale(unseen.length > 0 ? unseen : [late.latest], late.latest, given);
  const refused = objectionTo(asked, { verdict, by: given.by, group: given.group }, store);
  if (refused) return { refused };

  const { v, runId, ts, order, id, runStartedAt, source, kind, open, ...same } = asked;
  const picture = mainPictureOf(asked.evidence);
  const ledger = writer();
  ledger.catchUp(history.latestOrder);
  const draft = {
    ...same,
    questionId: open?.id ?? asked.questionId,
    screenshotPath: picture ? store.pathOf(picture) : asked.screenshotPath,
    durationMs: 0,
    answers: askingRowId(asked),
    corrects: rowToCorrect(history, asked, { ...given, verdict }, isUpToDate)?.id,
    data: isVerdict ? asked.data : { ...asked.data, choice: answer.choice },
  } as RowBase;
  return recordAnswer(ledger, draft, given, [
    ...late.shown,
    ...issuesNotHere(asked, late),
    ...known,
  ]);
}
