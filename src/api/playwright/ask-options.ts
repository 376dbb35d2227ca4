import type { Locator, Page } from '@playwright/test';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { oneLine } from '../../core/text.js';
import { questionId } from '../../scenarios/flows/check-ids.js';
import type { Asked } from './test-attempt.js';

const hasMethod = (value: unknown, name: string) =>
  typeof (value as Record<string, unknown> | null | undefined)?.[name] === 'function';

// By their methods, because Playwright exports no classes.
export const isPage = (value: unknown): value is Page => hasMethod(value, 'mainFrame');
export const isLocator = (value: unknown): value is Locator => hasMethod(value, 'evaluateAll');

const filled = z.string().trim().min(1);
const target = z.union([filled, z.custom<Locator>(isLocator)]);

const askSchema = z.object({
  id: z.string().regex(/^\S+$/).optional().describe('one word'),
  selector: target.optional().describe('a selector or a locator'),
  mask: z
    .union([target, z.array(target)])
    .optional()
    .describe('a selector, a locator, or a list of them'),
  ignoreDownloads: z
    .union([z.boolean(), filled, z.array(filled)])
    .optional()
    .describe('true, a file name, or a list of file names'),
  timeout: z.number().min(0).optional().describe('a number of milliseconds'),
  page: z.custom<Page>(isPage).optional().describe('a page'),
  acItemId: z.string().optional().describe('text'),
});

/** Refuses an option that is unknown or unfit, by its name. Each is described by what it must be. */
export function readOptions<S extends z.ZodObject>(
  what: string,
  schema: S,
  given: unknown = {},
): z.infer<S> {
  if (typeof given !== 'object' || given === null || isLocator(given) || isPage(given))
    throw new UserError(`${what} takes its options as an object, such as { mask: [locator] }.`);
  const known = Object.keys(schema.shape);
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(
      `${what} has no option "${unknown}".${didYouMean(unknown, known) || ` It takes: ${known.join(', ')}.`}`,
    );
  const read = schema.safeParse(given);
  if (read.success) return read.data;
  const name = String(read.error.issues[0]?.path[0]);
  throw new UserError(`${what}: "${name}" must be ${schema.shape[name].description}.`);
}

export function readAsk(page: Page, question: unknown, given: unknown): Omit<Asked, 'caller'> {
  if (typeof question !== 'string' || question.trim() === '')
    throw new UserError(
      "ask takes the question first, as in ask('Is the total clear?', { selector: locator }).",
    );
  if (isLocator(given)) return readAsk(page, question, { selector: given });
  const { id, mask = [], ...options } = readOptions('ask', askSchema, given);
  const description = oneLine(question);
  return {
    ...options,
    page: isLocator(options.selector) ? options.selector.page() : (options.page ?? page),
    id: id ?? questionId(description),
    description,
    mask: [mask].flat(),
  };
}
