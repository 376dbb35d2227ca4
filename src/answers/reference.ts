// A written answer names what its judge saw, and not a question's id. So it counts in any run that
// shows the very same evidence, and in no other.
import type { Row } from '../core/entries.js';
import { shortHash } from '../core/hash.js';
import { describeEvent } from '../core/page-event.js';
import { titleOf } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import { issuesNotHere } from '../verdicts/deferred-answer.js';
import { unseenVerdicts } from '../verdicts/unseen-verdicts.js';

/** The same for a deferred question, for its answers, and for their copies in signoffs/. */
export function evidenceKey(row: Row): string {
  const { topic, scenarioFile, scenario, checkId, pathHash, context, description, evidence } = row;
  const screen = evidence && [
    evidence.views.map(({ picture }) => picture),
    evidence.aria,
    evidence.title,
    evidence.clip,
    evidence.renderer?.os,
    evidence.events?.map((event) => [
      describeEvent(event),
      event.kind === 'message' && event.picture,
      event.kind === 'download' && event.content,
    ]),
  ];
  // With no picture, a verdict is about the code.
  const subject = topic === 'walkthrough' ? (screen ?? row.code) : (row.open?.id ?? row.questionId);
  const check = [scenarioFile, scenario, checkId, pathHash, context, row.exampleKey, description];
  return shortHash(JSON.stringify([check, subject]));
}

export function tagOf(issue: Row): string {
  return shortHash(issue.id, 8);
}

/** The issues that a pass on this question would replace. */
export function issuesAtStake(history: History, asked: Row): Row[] {
  const late = unseenVerdicts(history, asked);
  return [...late.shown, ...issuesNotHere(asked, late), ...late.issues].filter(
    (issue) => !history.verdicts.isReplaced(issue.id),
  );
}

/** The evidence's key, then `+` and a tag for each issue that the question shows. */
export function referenceTo(history: History, asked: Row): string {
  return [evidenceKey(asked), ...issuesAtStake(history, asked).map(tagOf)].join('+');
}

export function readReference(reference: string): { key: string; issueTags: string[] } {
  const [key = '', ...issueTags] = reference.split('+');
  return { key, issueTags };
}

/** How answers and their receipts name a check. */
export function labelOf(row: Row): string {
  const scenario = row.scenarioTitle && titleOf({ name: row.scenarioTitle, example: row.example });
  return [row.checkId, scenario].filter(Boolean).join(' in ');
}
