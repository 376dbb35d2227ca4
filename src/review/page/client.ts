import type { AnswerReply, AnswerRequest, DraftEdits, Drafts, State } from '../protocol.js';

/** All that the page needs from outside. */
export interface ReviewClient {
  /** `onState` gets each new state, and undefined while there is none to be had. */
  watch(onState: (state: State | undefined) => void): void;
  /** Resolves once `watch` has given a state that has the answer. It never rejects. */
  answer(request: AnswerRequest): Promise<AnswerReply>;
  /** The drafts of the last visit. The page asks once, before it starts. */
  loadDrafts(): Promise<Drafts>;
  /** Called at each keystroke. */
  saveDrafts(edits: DraftEdits): void;
  /** What an `img` can load, for the path of a view or a cut-out, or an attachment's `url`. */
  pictureUrl(path: string): string;
  /** The content of a text or clip attachment. Undefined if it is gone. */
  readText(url: string): Promise<string | undefined>;
}

export function withEdits(drafts: Drafts, edits: DraftEdits): Drafts {
  const all = Object.entries({ ...drafts, ...edits });
  return Object.fromEntries(all.flatMap(([key, draft]) => (draft ? [[key, draft]] : [])));
}
