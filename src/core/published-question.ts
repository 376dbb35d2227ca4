// Responders and older ledgers know a question by flat fields. They are derived here, and nothing of ours reads them.
import * as z from 'zod';
import { factLines } from './fact.js';
import { findingLines } from './finding.js';
import type { Question } from './question.js';
import { questionKinds } from './question.js';
import type { View } from './view.js';

/** How the screen differs from the one that was judged. */
export const flatChangeSchema = z.object({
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
  change: flatChangeSchema.optional(),
});

/** A question as the pending file and the ledger hold it. */
export type PublishedQuestion = z.infer<typeof publishedQuestionSchema>;

/** The one picture for a reader that takes only one. */
export function mainView(views: readonly View[]): View | undefined {
  return views.find((view) => view.kind === 'page') ?? views[0];
}

/** The one change for a reader that takes only one. */
export function changedView(views: readonly View[]): View | undefined {
  const changed = views.filter((view) => view.diffPath);
  return mainView(changed) ?? mainView(views.filter((view) => view.earlierPath));
}

export function changeOf({ views, findings }: Pick<Question, 'views' | 'findings'>): PublishedQuestion['change'] {
  const changed = changedView(views);
  if (!changed?.earlierPath) return undefined;
  const part = views.filter((view) => view.kind === 'page').indexOf(changed);
  return {
    earlierScreenshotPath: changed.earlierPath,
    diffPath: changed.diffPath ?? null,
    changedText: findings.flatMap((finding) => (finding.kind === 'text-change' ? findingLines(finding) : [])),
    part: part > 0 ? part : undefined,
  };
}

export function publish(question: Question): PublishedQuestion {
  const { views, findings, facts, files } = question;
  const main = mainView(views);
  const parts = views.filter((view) => view !== main && view.kind === 'page');
  const others = views.filter((view) => view !== main && view.kind !== 'page');
  const asLinks = (list: View[]) => list.map(({ label, path }) => ({ name: label, path }));
  return {
    ...question,
    screenshotPath: main?.path ?? null,
    details: [
      ...facts.flatMap(factLines),
      ...findings.flatMap((found) => (found.kind === 'text-change' ? [] : findingLines(found))),
    ],
    links: [...asLinks(parts), ...files, ...asLinks(others)],
    change: changeOf(question),
  };
}
