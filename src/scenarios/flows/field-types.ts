// The kinds of value in a flow. The reader hands over every scalar as text; numbers and booleans
// are for editors' sake.
import * as z from 'zod';
import { messageOf } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { ROLES } from './grammar.js';

export const scalar = (expected: string) =>
  z
    .union([z.string(), z.number(), z.boolean()], { error: `expected ${expected}` })
    .transform(String);
export const fitting = (pattern: RegExp, expected: string) =>
  scalar(expected).refine((value) => pattern.test(value), `expected ${expected}`);

export const text = scalar('text');
export const filled = fitting(/\S/, 'text that is not empty');
export const oneOrMore = (item: typeof text, expected: string) =>
  z.union([item.transform((value) => [value]), z.array(item).min(1)], {
    error: `expected ${expected}`,
  });
export const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });
export const pixels = fitting(
  /^([1-9]\d{0,3}|10000|\$\{.+\}|<.+>)$/,
  'a number of pixels from 1 to 10000',
);
export const prose = z
  .union([z.null(), text, z.array(text)], { error: 'expected text' })
  .optional();
export const names = z
  .union([z.null(), text, z.array(filled)], { error: 'expected a list, such as [one, two]' })
  .transform((value) =>
    Array.isArray(value) ? value : (value?.split(/\s*,\s*/).filter(Boolean) ?? []),
  )
  .default([]);

export const selector = fitting(/\S/, 'a selector, such as "#submit"');

export const pattern = filled.superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue({
      code: 'custom',
      message: `${messageOf(error)}. For plain text, use contains`,
    });
  }
});

export const timeout = fitting(/^\d+(\.\d+)? ?(ms|s)?$/i, 'milliseconds, or a time such as 10s')
  .transform((value) => Math.round(Number.parseFloat(value) * (/\d ?s$/i.test(value) ? 1000 : 1)))
  .refine((ms) => ms >= 1 && ms <= 86_400_000, 'expected a time from 1 ms to a day');

export const lowerCase = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), schema);

export const ariaRole = z.enum(ROLES, {
  error: ({ input }) =>
    `expected an ARIA role, such as button or link.${didYouMean(String(input), ROLES)}`,
});

export const role = fitting(/^[^\s@\p{C}]+$/u, 'one word, such as admin');
export const wholeNumber = fitting(/^(\d+|\$\{.+\}|<.+>)$/, 'a whole number');
export const namedValues = z.record(
  z.string(),
  z.union([z.null(), text], { error: 'expected text' }),
  {
    error: 'expected names with their values, such as { email: ana@example.com }',
  },
);
export const oneOf = <const Word extends string>(...words: [Word, ...Word[]]) =>
  lowerCase(
    z.enum(words, {
      error: () => `expected ${new Intl.ListFormat('en', { type: 'disjunction' }).format(words)}`,
    }),
  );
