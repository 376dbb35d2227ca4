// What the review server and its page say to each other. Types only: the page cannot load any other file of ours.
import type { Question } from '../core/question.js';

/** A file that a question links to. With no `url` it is gone, or lies outside the folders that are served. */
export interface Attachment {
  name: string;
  kind: 'text' | 'picture' | 'file';
  url?: string;
}

/** A question, with addresses in place of its paths. */
export interface Item extends Pick<Question, 'id' | 'kind' | 'checkId' | 'choices' | 'scenario' | 'why' | 'details'> {
  text: string;
  slug?: string;
  earlier: { verdict: string; judge: string; at: string; notes: string | null }[];
  /** A run is waiting for the answer. */
  live: boolean;
  /** The screen, from the top down. */
  pictures: string[];
  change?: { before: string; after: string; diff?: string; text: string[] };
  attachments: Attachment[];
  /** Given through this server. */
  answer?: { choice: string; notes: string };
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
}

export type AnswerReply = { refused: string } | { warning?: string };
