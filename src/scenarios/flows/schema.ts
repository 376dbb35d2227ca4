// What a flow may say.
import { z } from 'zod';
import { httpUrl } from '../../config/values.js';
import {
  ariaRole,
  filled,
  fitting,
  flag,
  lowerCase,
  names,
  oneOrMore,
  pattern,
  pixels,
  prose,
  scalar,
  selector,
  text,
  timeout,
} from './field-types.js';

const target = {
  selector: selector.optional().describe('CSS, or any other Playwright selector.'),
  role: lowerCase(ariaRole).optional().describe('An ARIA role. Narrow it with name.'),
  name: filled.optional().describe('The accessible name, with role.'),
  label: filled.optional().describe("The text of a field's label."),
  text: filled.optional().describe('Text that the element shows.'),
  placeholder: filled.optional().describe("A field's placeholder."),
  testId: filled.optional().describe('The value of data-testid.'),
  exact: flag.optional().describe('Match the whole name, label, text or placeholder, in its own letter case.'),
};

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

const assertion = {
  ...target,
  ...comparison,
  visible: flag.optional(),
  exists: flag.optional().describe('It is in the page, visible or not.'),
  count: fitting(/^(\d+|\$\{.+\}|<.+>)$/, 'a whole number')
    .optional()
    .describe('How many elements match.'),
  checked: flag.optional(),
  enabled: flag.optional(),
  value: text.optional().describe("A field's value."),
  attribute: attribute.optional().describe('With this, equals, contains and matches speak of the attribute.'),
  url: textOrComparison.optional().describe("The page's URL: a route, or a full URL."),
  title: textOrComparison.optional().describe("The page's title."),
};

/** Carried into the description. */
export const NOTE_KEYS = {
  note: 'Note',
  expectedResult: 'Expected result',
  relatedStory: 'Related story',
  created: 'Created',
};
const notes = {
  description: prose.describe('For readers. It is in no pathHash.'),
  note: prose,
  expectedResult: prose,
  relatedStory: prose,
  created: prose,
};

/** The keys that any step may have. */
export const stepKeys = {
  id: fitting(/^[^\s"'\\<>$\p{C}]*[^\s"'\\<>$:\p{C}]$/u, 'one word with no quotes, such as 1.04 or cart-total')
    .optional()
    .describe('The check id in the ledger.'),
  timeout: timeout.optional().describe('How long to wait: milliseconds, or a time such as 10s.'),
  ...notes,
};

interface Usage {
  about: string;
  /** The key that `verb: value` is short for. */
  short?: string;
  example: string;
}

const verb = <Shape extends z.ZodRawShape>(usage: Usage, shape: Shape) => ({
  ...usage,
  schema: z.strictObject({ ...shape, ...stepKeys }),
});
const onTarget = (name: string, about: string) =>
  verb({ about, short: 'selector', example: `${name}: "#save", or ${name}: { role: button, name: Save }` }, target);
const role = fitting(/^[^\s@\p{C}]+$/u, 'one word, such as admin');
const values = z.record(z.string(), z.union([z.null(), text], { error: 'expected text' }), {
  error: 'expected names with their values, such as { email: ana@example.com }',
});

export const VERBS = {
  navigate: verb({ about: 'Opens a route or a full URL.', short: 'url', example: 'navigate: /login' }, { url: filled }),
  back: verb({ about: 'Goes back one page.', example: '- back' }, {}),
  reload: verb({ about: 'Reloads the page.', example: '- reload' }, {}),
  signIn: verb(
    { about: "Signs in through the project's sign-in handler.", short: 'role', example: 'signIn: admin' },
    { role: role.optional().describe("Default: the flow's role.") },
  ),
  viewport: verb(
    {
      about: 'Sets the size of the page.',
      short: 'size',
      example: 'viewport: 390x844, or viewport: { width: 390, height: 844 }',
    },
    {
      size: fitting(/^[1-9]\d{0,3} ?[x×] ?[1-9]\d{0,3}$/i, 'a size such as 390x844').optional(),
      width: pixels.optional(),
      height: pixels.optional(),
    },
  ),
  click: onTarget('click', 'Clicks an element.'),
  doubleClick: onTarget('doubleClick', 'Double-clicks an element.'),
  hover: onTarget('hover', 'Moves the pointer over an element.'),
  check: onTarget('check', 'Ticks a checkbox or a radio button. To verify something, use assert.'),
  uncheck: onTarget('uncheck', 'Clears a checkbox.'),
  download: onTarget('download', 'Clicks an element, and waits for the file that this downloads.'),
  scroll: verb(
    {
      about: 'Scrolls to an element, or to top or bottom.',
      short: 'selector',
      example: 'scroll: "#footer", or scroll: bottom',
    },
    target,
  ),
  fill: verb(
    {
      about: "Replaces a field's content.",
      short: 'selector',
      example: 'fill: { selector: "#email", value: ana@example.com }',
    },
    { ...target, value: scalar('text ("" clears the field)') },
  ),
  press: verb(
    {
      about: 'Presses a key, in a target or wherever the focus is.',
      short: 'key',
      example: 'press: Enter, or press: { label: Search, key: Enter }',
    },
    { ...target, key: fitting(/./, 'a key, such as Enter or Control+A') },
  ),
  select: verb(
    {
      about: 'Chooses options of a <select>, by value or label.',
      short: 'selector',
      example: 'select: { label: Shelf, value: Baking }',
    },
    { ...target, value: oneOrMore(text, 'an option, or a list of options') },
  ),
  upload: verb(
    {
      about: 'Gives files to a file input, or to the button that opens one.',
      short: 'selector',
      example: 'upload: { label: Photo, file: fixtures/photo.png }',
    },
    { ...target, file: oneOrMore(filled, 'a path, or a list of paths') },
  ),
  waitFor: verb(
    {
      about: 'Waits for an element or a URL.',
      short: 'selector',
      example: 'waitFor: ".dashboard", or waitFor: { url: /home }',
    },
    {
      ...target,
      state: lowerCase(z.enum(['visible', 'hidden'], { error: 'expected visible or hidden' })).optional(),
      url: filled.optional(),
    },
  ),
  screenshot: verb(
    { about: 'Saves a picture. It checks nothing.', short: 'name', example: 'screenshot: cart' },
    { name: filled.optional() },
  ),
  assert: verb(
    {
      about: 'An automatic check. It waits until it holds.',
      short: 'selector',
      example: 'assert: { selector: ".greeting", contains: Hello }',
    },
    assertion,
  ),
  ask: verb(
    { about: 'Takes a picture and asks a person for a verdict.', short: 'question', example: 'ask: Is the page tidy?' },
    { question: filled, selector: selector.optional().describe('Asks about this one element.') },
  ),
  include: verb(
    {
      about: 'Runs the steps of another flow.',
      short: 'flow',
      example: 'include: { flow: _sign-in.yaml, with: { email: ana@example.com } }',
    },
    {
      flow: filled.describe('A path from this file.'),
      with: values.optional().describe('Values for its ${name} references.'),
    },
  ),
};

export type Verb = keyof typeof VERBS;
export type FieldsOf<V extends Verb> = z.output<(typeof VERBS)[V]['schema']>;
export type TargetFields = z.output<z.ZodObject<typeof target>>;
export type Comparison = z.output<z.ZodObject<typeof comparison>>;
export type Notes = z.output<z.ZodObject<typeof notes>>;

/** The names that JSON flows use. */
export const VERB_ALIASES: Record<string, Verb> = { type: 'fill', wait: 'waitFor', verify: 'assert' };

/** A flow's keys, less `steps`. */
export const headerSchema = z.strictObject({
  $schema: z.string().optional(),
  name: filled.optional().describe("Default: the file's name."),
  tags: names
    .transform((tags) => tags.flatMap((tag) => tag.trim().split(/\s+(?=[#@])/)))
    .refine(
      (tags) => tags.every((tag) => /^[#@]?[^\s@#\p{C}][^\s@\p{C}]*$/u.test(tag)),
      'expected each tag to be one word',
    )
    .describe('With or without @ or #. A flow with no cost tag is @free.'),
  role: role.optional().describe('Gives the tag @as-<role>, and the role of a bare signIn.'),
  baseUrl: text
    .refine(
      (url) => url.includes('${') || httpUrl.safeParse(url).success,
      'expected a URL such as http://localhost:3000',
    )
    .optional()
    .describe('Used only when no base URL is configured.'),
  examples: z
    .array(values, { error: 'expected a list of rows, such as [{ email: ana@example.com }]' })
    .min(1, 'expected at least one row')
    .optional()
    .describe('Runs the flow once for each row. Refer to a column as ${name} or <name>.'),
  components: names.describe('The components that it covers, for the gates to suggest it.'),
  relatedTasks: names.describe('The ids of the tasks that it covers.'),
  ...notes,
});

export type Header = z.output<typeof headerSchema>;
