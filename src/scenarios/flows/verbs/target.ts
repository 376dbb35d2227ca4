// The keys by which a step names an element.
import * as z from 'zod';
import { ariaRole, filled, fitting, flag, lowerCase, oneOrMore, selector } from '../field-types.js';
import type { Target } from '../grammar.js';
import { Mismatch, option } from './define.js';

const WAYS = ['selector', 'role', 'label', 'text', 'placeholder', 'testId'] as const;

const findingKeys = {
  selector: selector.optional().describe('CSS, or any other Playwright selector.'),
  role: lowerCase(ariaRole).optional().describe('An ARIA role. Narrow it with name.'),
  name: filled.optional().describe('The accessible name, with role.'),
  label: filled.optional().describe("The text of a field's label."),
  text: filled.optional().describe('Text that the element shows.'),
  placeholder: filled.optional().describe("A field's placeholder."),
  testId: filled.optional().describe('The value of data-testid.'),
  exact: flag
    .optional()
    .describe('Match the whole name, label, text or placeholder, in its own letter case.'),
  nth: fitting(
    /^(-1|\d{1,9}|\$\{.+\}|<.+>)$/,
    'a position: 0 for the first match, or -1 for the last',
  )
    .optional()
    .describe('Which of several matches: 0 is the first, and -1 the last.'),
};

/** A selector, or the keys of a target. */
function nested<Keys extends typeof findingKeys>(keys: Keys) {
  const error = 'expected a selector, or a target such as { role: dialog, name: Settings }';
  const short = selector.transform((found) => ({ selector: found }));
  return z.union([short, z.strictObject(keys, { error })], { error });
}

export const targetKeys = {
  ...findingKeys,
  within: nested(findingKeys).optional().describe('Looks only inside this element.'),
  frame: oneOrMore(selector, 'the selector of an iframe, or a list from the outermost in')
    .optional()
    .describe('Looks in this iframe.'),
};

/** A whole target under one key, for a verb that has two. */
export const nestedTarget = nested(targetKeys);

type TargetFields = z.output<z.ZodObject<typeof targetKeys>>;

function narrowings({ nth, within, frame = [] }: TargetFields): NonNullable<Target['options']> {
  return [
    ...option('nth', nth),
    ...(within ? [{ form: 'within' as const, values: [], target: targetOf(within) }] : []),
    ...frame.flatMap((iframe) => option('frame', iframe)),
  ];
}

export function optionalTarget(fields: TargetFields): Target | undefined {
  const { name, exact } = fields;
  const [way, other] = WAYS.filter((key) => fields[key] !== undefined);
  if (other) {
    const hint = [way, other].includes('text')
      ? ' (text finds an element; to check its text, use contains)'
      : '';
    throw new Mismatch(`has two targets, ${way} and ${other}${hint}`);
  }
  if (name !== undefined && way !== 'role')
    throw new Mismatch('has a name, which needs a role beside it');
  const options = narrowings(fields);
  if (!way) {
    const stray = options.find(({ form }) => form !== 'frame');
    if (stray) throw new Mismatch(`has ${stray.form}, which needs a target beside it`);
    return options.length > 0 ? { form: 'page', values: [], options } : undefined;
  }
  const value = String(fields[way]);
  const target: Target =
    name === undefined
      ? { form: way, values: [value], options }
      : { form: 'namedRole', values: [name, value], options };
  if (!exact) return target;
  if (['selector', 'role', 'testId'].includes(target.form))
    throw new Mismatch('has exact, which goes with name, label, text or placeholder');
  return { ...target, exact };
}

export function targetOf(fields: TargetFields): Target {
  const target = optionalTarget(fields);
  if (target && target.form !== 'page') return target;
  throw new Mismatch(
    'needs a target: a selector (in quotes), or role with name, label, text, placeholder or testId',
  );
}
