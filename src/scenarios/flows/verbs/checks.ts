// The verbs that make a check. Their steps still lack the check id, which the compiler adds.
import * as z from 'zod';
import { filled, flag, oneOrMore, pattern, selector, text, wholeNumber } from '../field-types.js';
import type { Claim } from '../grammar.js';
import { Mismatch, option, verb } from './define.js';
import { optionalTarget, targetKeys, targetOf } from './target.js';

const comparison = {
  equals: text.optional().describe('All of it is this text.'),
  contains: filled.optional().describe('It holds this text, taken literally.'),
  matches: pattern.optional().describe('It matches this regular expression.'),
};

const COMPARISON = { error: 'expected text, or one of equals, contains and matches' };
const textOrComparison = z.union(
  [text.transform((equals) => ({ equals })), z.strictObject(comparison, COMPARISON)],
  COMPARISON,
);

const ATTRIBUTE = { error: 'expected a name such as href, or { name, value }' };
const attribute = z.union(
  [
    filled.transform((name) => ({ name, value: undefined })),
    z.strictObject({ name: filled, value: text.optional() }, ATTRIBUTE),
  ],
  ATTRIBUTE,
);

const assertKeys = {
  ...targetKeys,
  ...comparison,
  visible: flag.optional(),
  exists: flag.optional().describe('It is in the page, visible or not.'),
  count: wholeNumber.optional().describe('How many elements match.'),
  atLeast: wholeNumber.optional().describe('The fewest elements that may match.'),
  atMost: wholeNumber.optional().describe('The most elements that may match.'),
  checked: flag.optional(),
  enabled: flag.optional(),
  focused: flag.optional(),
  value: text.optional().describe("A field's value."),
  attribute: attribute
    .optional()
    .describe('With this, equals, contains and matches speak of the attribute.'),
  url: textOrComparison.optional().describe("The page's URL: a route, or a full URL."),
  title: textOrComparison.optional().describe("The page's title."),
  accessible: flag
    .optional()
    .describe('axe-core finds no violation of WCAG 2.2 A or AA in the target, or the page.'),
  layout: flag
    .optional()
    .describe('Nothing in the target, or the page, is cut off, overlapping, covered or missing.'),
  ignoreRules: oneOrMore(filled, 'a rule such as color-contrast, or a list of rules')
    .optional()
    .describe('The axe-core rules that accessible leaves out.'),
};

type AssertFields = z.output<z.ZodObject<typeof assertKeys>>;

const STATES = [
  ['exists', 'exists', 'absent'],
  ['visible', 'visible', 'hidden'],
  ['enabled', 'enabled', 'disabled'],
  ['checked', 'checked', 'unchecked'],
  ['focused', 'focused', 'unfocused'],
] as const;

function comparisons(
  subject: 'text' | 'attribute' | 'url' | 'title',
  { equals, contains, matches }: z.output<z.ZodObject<typeof comparison>>,
  ...first: string[]
): Claim[] {
  const given = [
    ['Equals', equals],
    ['Contains', contains],
    ['Matches', matches],
  ] as const;
  return given.flatMap(([how, value]) =>
    value === undefined ? [] : { form: `${subject}${how}` as const, values: [...first, value] },
  );
}

function attributeClaims({ attribute, ...fields }: AssertFields): Claim[] {
  if (!attribute) return [];
  const [equals, other] = [attribute.value, fields.value, fields.equals].filter(
    (value) => value !== undefined,
  );
  if (other !== undefined) throw new Mismatch('gives the attribute two values');
  const claims = comparisons('attribute', { ...fields, equals }, attribute.name);
  return claims.length > 0 ? claims : [{ form: 'attribute', values: [attribute.name] }];
}

function countClaims({ count, atLeast, atMost }: AssertFields): Claim[] {
  if (Number(atLeast) > Number(atMost))
    throw new Mismatch('has an atLeast that is above its atMost');
  return [...option('count', count), ...option('atLeast', atLeast), ...option('atMost', atMost)];
}

function accessibilityClaims({ accessible, ignoreRules }: AssertFields): Claim[] {
  if (accessible === false)
    throw new Mismatch('has accessible: false, which checks nothing. Remove it');
  if (ignoreRules && !accessible)
    throw new Mismatch('has ignoreRules, which needs accessible: true beside it');
  return ignoreRules
    ? option('accessibleApartFrom', ignoreRules.join(', '))
    : option('accessible', accessible && []);
}

/** In a fixed order, whatever the order of the keys. */
function claimsOf(fields: AssertFields): Claim[] {
  const { value, attribute, url, title } = fields;
  const target = optionalTarget(fields);
  if (fields.layout === false)
    throw new Mismatch('has layout: false, which checks nothing. Remove it');
  const ofElementOrPage = [
    ...(attribute ? [] : comparisons('text', fields)),
    ...accessibilityClaims(fields),
    ...option('layout', fields.layout ? [] : undefined),
  ];
  const ofElement: Claim[] = [
    ...STATES.flatMap(([key, yes, no]) =>
      fields[key] === undefined ? [] : { form: fields[key] ? yes : no, values: [] },
    ),
    ...countClaims(fields),
    ...option('value', attribute ? undefined : value),
    ...attributeClaims(fields),
  ];
  if (target && ofElement.length + ofElementOrPage.length === 0)
    ofElement.push({ form: 'visible', values: [] });
  const ofPage = [...comparisons('url', url ?? {}), ...comparisons('title', title ?? {})];
  if ([url, title].some((given) => given && Object.keys(given).length === 0))
    throw new Mismatch('has a url or title with nothing to compare');
  const subject =
    ofElement.length > 0 ? targetOf(fields) : (target ?? { form: 'page' as const, values: [] });
  const claims = [
    ...[...ofElement, ...ofElementOrPage].map((claim) => ({ ...claim, target: subject })),
    ...ofPage,
  ];
  if (claims.length === 0) throw new Mismatch('has nothing to check');
  return claims;
}

export const assert = verb({
  about: 'An automatic check. It waits until it holds.',
  short: 'selector',
  example: 'assert: { selector: ".greeting", contains: Hello }',
  keys: assertKeys,
  steps: { verify: 'verify {text} that {claims}' },
  toStep: (fields) => ({ form: 'verify', values: [], claims: claimsOf(fields) }),
});

const FILE_NAMES = 'true, a file name such as "*.pdf", or a list of them';

export const ask = verb({
  about: 'Takes a picture and asks a person for a verdict.',
  short: 'question',
  example: 'ask: Is the page tidy?',
  keys: {
    question: filled,
    selector: selector.optional().describe('Asks about this one element.'),
    mask: oneOrMore(selector, 'a selector, or a list of selectors')
      .optional()
      .describe('Parts that change by themselves, hidden for this question.'),
    print: flag.optional().describe('Asks about the page as it is printed.'),
    ignoreDownloads: z
      .union([flag, oneOrMore(filled, FILE_NAMES)], { error: `expected ${FILE_NAMES}` })
      .optional()
      .describe('Downloads whose content may change without the question being asked again.'),
  },
  steps: { ask: 'ask the human {text}', askAbout: 'ask the human {text} about {text}' },
  options: {
    print: 'as printed',
    mask: 'masking {texts}',
    ignoreAllDownloads: 'ignoring downloads',
    ignoreDownloads: 'ignoring downloads named {texts}',
  },
  toStep({ question, selector, print, mask, ignoreDownloads }) {
    // However YAML wraps a long question, it is the same question.
    const words = question.trim().replace(/\s+/g, ' ');
    const options = [
      ...option('print', print ? [] : undefined),
      ...option('mask', mask),
      ...(ignoreDownloads === true
        ? option('ignoreAllDownloads', [])
        : option('ignoreDownloads', ignoreDownloads || undefined)),
    ];
    return selector
      ? { form: 'askAbout', values: [words, selector], options }
      : { form: 'ask', values: [words], options };
  },
});
