// Responders and older ledgers know a question by flat fields. They are derived here, and nothing of ours reads them.
import { z } from 'zod';
import { factLines } from './fact.js';
import type { Question } from './question.js';
import { questionKinds } from './question.js';
import type { View } from './view.js';

/** How the screen differs from the one that was judged. */
export const changeSchema = z.object({
  earlierScreenshotPath: z.string(),
  diffPath: z.string().nullable(),
  changedText: z.array(z.string()),
  /** On a very tall page, the part that the two pictures show, when it is not the first (0). */
  part: z.number().optional(),
});

export const publishedQuestionSchema = questionKinds({
  screenshotPath: z.string().nullable(),
  details: z.array(z.string()),
  links: z.array(z.object({ name: z.string(), path: z.string() })),
  change: changeSchema.optional(),
});

/** A question as the pending file and the ledger hold it. */
export type PublishedQuestion = z.infer<typeof publishedQuestionSchema>;

/** The one picture for a reader that takes only one. */
export function mainView(views: readonly View[]): View | undefined {
  return views.find((view) => view.kind === 'page') ?? views[0];
}

export function changeOf({ views, findings }: Pick<Question, 'views' | 'findings'>): PublishedQuestion['change'] {
  const pages = views.filter((view) => view.kind === 'page');
  const changed = pages.find((view) => view.diffPath) ?? pages.find((view) => view.earlierPath);
  if (!changed?.earlierPath) return undefined;
  return {
    earlierScreenshotPath: changed.earlierPath,
    diffPath: changed.diffPath ?? null,
    changedText: findings.flatMap((finding) => (finding.kind === 'text-change' ? finding.lines : [])),
    part: pages.indexOf(changed) || undefined,
  };
}

export function publish(question: Question): PublishedQuestion {
  const { views, facts, files } = question;
  const main = mainView(views);
  return {
    ...question,
    screenshotPath: main?.path ?? null,
    details: facts.flatMap(factLines),
    links: [...views.filter((view) => view !== main).map(({ label, path }) => ({ name: label, path })), ...files],
    change: changeOf(question),
  };
}
