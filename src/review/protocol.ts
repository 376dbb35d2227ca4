// What the review server and its page say to each other.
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

/** A judge's notes, by the id of the change that each is pinned to. */
export type PinnedNotes = Record<string, string>;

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
  text: string;
  slug?: string;
  earlier: { verdict: string; judge: string; at: string; notes: string | null }[];
  /** A run is waiting for the answer. */
  live: boolean;
  views: View[];
  findings: Finding[];
  facts: Fact[];
  attachments: Attachment[];
  /** Its latest answer, wherever that was given. */
  answer?: { choice: string; notes: string; group?: string; pins?: PinnedNotes };
  /** It was answered before the latest run began. */
  isEarlier?: boolean;
  /** The I verdicts that came after the question was put, and that a pass would replace. */
  lateIssues: { id: string; judge: string; notes: string | null }[];
  /**
   * The id of the newest of those and of the answer; empty when there is none. An answer sends it
   * back as `seen`.
   */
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

export interface AnswerRequest {
  id: string;
  verdict: string;
  notes: string;
  /** The page knows of an earlier answer, and means to replace it. */
  correct: boolean;
  /**
   * The item's `latest`, as its judge saw it. Anything but an I is refused if that is out of date.
   */
  seen?: string;
  pins?: PinnedNotes;
  /** The same answer goes to the other members, once this question has taken it. */
  group?: { id: string; others: { id: string; seen: string }[] };
}

type AnswerResult = { refused: string } | { warning?: string; latest?: string };

/** `others` has the reply for each other member of a group, by its id. */
export type AnswerReply = AnswerResult & { others?: Record<string, AnswerResult> };
