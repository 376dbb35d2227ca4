// What the review server and its page say to each other.
import type { Pin } from '../core/change.js';
import type { Fact } from '../core/fact.js';
import type { Finding } from '../core/finding.js';
import type { Question } from '../core/question.js';
import type { View } from '../core/view.js';

/**
 * A file that a question links to. With no `url` it is gone, or lies outside the folders that are
 * served.
 */
export interface Attachment {
  name: string;
  kind: 'text' | 'picture' | 'clip' | 'file';
  url?: string;
}

/** A judge's verdict, in the form that the page shows. */
export interface ShownVerdict {
  /** The `value` of one of the question's choices. */
  choice: string;
  judge: string;
  notes: string;
  pins: Pin[];
}

/** A verdict that came after its question was put, and still stands. */
export interface GivenVerdict extends ShownVerdict {
  /** The reviewer at this page gave it. */
  isOwn: boolean;
  /** Later verdicts have higher ones. */
  order: number;
  /** The id of the group that it was given for. */
  group?: string;
}

/** A question, with addresses in place of its paths. */
export interface Item
  extends Pick<
    Question,
    | 'id'
    | 'kind'
    | 'checkId'
    | 'choices'
    | 'scenario'
    | 'reason'
    | 'why'
    | 'changes'
    | 'mayJoinGroup'
  > {
  /** What drafts know it by. No other item has it, and it stays when a later run asks again. */
  place: string;
  text: string;
  slug?: string;
  /** The verdicts that stood when it was put. */
  earlier: (ShownVerdict & { at: string })[];
  /** A run is waiting for the answer. */
  live: boolean;
  views: View[];
  findings: Finding[];
  facts: Fact[];
  attachments: Attachment[];
  /** Nobody has answered it. */
  isOpen: boolean;
  /** Each judge's answer, and the issues on its check that it does not show. Oldest first. */
  verdicts: GivenVerdict[];
  /** It was answered before the latest run began. */
  isEarlier?: boolean;
  /** The id of the newest of `verdicts`; empty for none. An answer sends it back as `seen`. */
  latest: string;
}

export interface State {
  /** Changes whenever anything below does. */
  version: string;
  project: string;
  reviewer: string | null;
  running: boolean;
  items: Item[];
}

/** One question's share of an answer. */
export interface AnswerPart {
  id: string;
  notes: string;
  /** Notes, by the id of the change that each is pinned to. */
  pins: Record<string, string>;
  /** The item's `latest`, as its judge saw it. Nothing but an issue overrules a later verdict. */
  seen: string;
}

/** One verdict on one or more questions. It replaces this reviewer's earlier answer to each. */
export interface AnswerRequest {
  verdict: string;
  /** The id of the group that they were shown in. */
  group?: string;
  questions: AnswerPart[];
}

export interface AnswerReply {
  /** Why, by the id of each question whose answer was not recorded. */
  refused: Record<string, string>;
  /** What the judge might not expect of those that were. */
  warning?: string;
}

/** What a reviewer has entered and not yet saved, with the `place` of each question that it is on. */
export type Draft = { places: string[] } & (
  | { kind: 'line'; text: string }
  | { kind: 'pin'; changeId: string; text: string }
  | { kind: 'untick' }
);

/** By a key of the page's choosing. */
export type Drafts = Record<string, Draft>;

/** Null removes a draft. */
export type DraftEdits = Record<string, Draft | null>;
