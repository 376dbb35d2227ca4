// Verbs that set up data, stand in for the server, or carry a value to later steps.
import * as z from 'zod';
import { filled, fitting, flag, namedValues, text, timeout } from '../field-types.js';
import type { Clause } from '../grammar.js';
import type { Tree } from '../tree.js';
import { Mismatch, option, verb } from './define.js';
import { targetKeys, targetOf } from './target.js';

const JSON_LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$/;

const method = fitting(
  /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/i,
  'a method such as GET or POST',
).transform((name) => name.toUpperCase());
const status = fitting(/^([2-5]\d\d|\$\{.+\}|<.+>)$/, 'an HTTP status from 200 to 599');

const contentKeys = {
  headers: namedValues.optional(),
  json: z
    .unknown()
    .optional()
    .describe('A JSON body. Unquoted numbers, true, false and null keep their type.'),
  body: text.optional().describe('A body, as it is.'),
};
const CONTENT_OPTIONS = {
  header: 'with the header {text} set to {text}',
  json: 'with the JSON {json}',
  body: 'with the body {text}',
};

/** The JSON text with its strings left empty. They are added to `strings`. */
function shapeOf(tree: Tree, strings: string[]): string {
  const string = (value: string) => (strings.push(value) ? '""' : '');
  if (tree.kind === 'empty') return 'null';
  if (tree.kind === 'text')
    return tree.isUnquoted && JSON_LITERAL.test(tree.text) ? tree.text : string(tree.text);
  if (tree.kind === 'list')
    return `[${tree.items.map((item) => shapeOf(item, strings)).join(', ')}]`;
  return `{${tree.entries.map(({ key, node }) => `${string(key)}: ${shapeOf(node, strings)}`).join(', ')}}`;
}

function pairs<Form extends string>(
  form: Form,
  given: Record<string, string | null> = {},
): Clause<Form>[] {
  return Object.entries(given).flatMap(([name, value]) => option(form, [name, value ?? '']));
}

function contentOptions({ headers, json, body }: z.output<z.ZodObject<typeof contentKeys>>) {
  if (json !== undefined && body !== undefined) throw new Mismatch('takes json or body, not both');
  const values: string[] = [];
  const ofJson =
    json === undefined
      ? []
      : [{ form: 'json' as const, jsonShape: shapeOf(json as Tree, values), values }];
  return [...pairs('header', headers), ...ofJson, ...option('body', body)];
}

export const request = verb({
  about: "Sends an HTTP request with the browser's cookies, and fails unless it succeeds.",
  short: 'url',
  example:
    'request: { method: POST, url: /api/orders, json: { item: tea }, remember: { order: id } }',
  keys: {
    url: filled.describe('A route, or a full URL.'),
    method: method.optional().describe('Default: GET, or POST with a body.'),
    ...contentKeys,
    form: namedValues.optional().describe('The fields of a form body.'),
    status: status.optional().describe('The status that it must give. Default: any 2xx.'),
    remember: namedValues
      .optional()
      .describe("Names, each with a path into the reply's JSON, such as items.0.id."),
  },
  steps: { request: 'I send a {text} request to {text}' },
  options: {
    ...CONTENT_OPTIONS,
    field: 'with the form field {text} set to {text}',
    status: 'expecting status {number}',
    remember: 'remembering {text} as {text}',
  },
  toStep(fields) {
    const hasContent = fields.json !== undefined || fields.body !== undefined;
    if (fields.form && hasContent) throw new Mismatch('takes only one of json, body and form');
    const remembered = Object.entries(fields.remember ?? {}).flatMap(([name, path]) => {
      if (!path) throw new Mismatch(`needs the path in the reply of what to remember as "${name}"`);
      return option('remember', [path, name]);
    });
    return {
      form: 'request',
      values: [fields.method ?? (hasContent || fields.form ? 'POST' : 'GET'), fields.url.trim()],
      options: [
        ...contentOptions(fields),
        ...pairs('field', fields.form),
        ...option('status', fields.status),
        ...remembered,
      ],
    };
  },
});

export const mock = verb({
  about:
    "Answers the page's requests to a URL in place of the server, for the rest of the scenario.",
  short: 'url',
  example: 'mock: { url: "**/api/stock", status: 500 }',
  keys: {
    url: filled.describe(
      'A route or a full URL, in which * is any text but a slash, and ** any text.',
    ),
    method: method.optional().describe('Default: any.'),
    status: status.optional().describe('Default: 200.'),
    ...contentKeys,
    delay: timeout
      .optional()
      .describe("A wait before the reply. By itself, it delays the server's own."),
    offline: flag.optional().describe('The request fails, as it would with no connection.'),
    times: fitting(/^[1-9]\d{0,8}$/, 'a whole number from 1 up')
      .optional()
      .describe('Ends after this many requests.'),
  },
  steps: { mock: 'I mock {text}' },
  options: {
    method: 'for {text} requests',
    status: 'with status {number}',
    ...CONTENT_OPTIONS,
    offline: 'with no connection',
    delay: 'after {number} ms',
    times: 'for the next {number}',
  },
  toStep: (fields) => ({
    form: 'mock',
    values: [fields.url.trim()],
    options: [
      ...option('method', fields.method),
      ...option('status', fields.status),
      ...contentOptions(fields),
      ...option('offline', fields.offline ? [] : undefined),
      ...option('delay', fields.delay?.toString()),
      ...option('times', fields.times),
    ],
  }),
});

export const remember = verb({
  about: "Keeps an element's text, or a field's value, for later steps to use as ${name}.",
  example: 'remember: { as: total, selector: .total }',
  keys: {
    as: filled.describe('Its name.'),
    ...targetKeys,
    attribute: filled.optional().describe('Keeps this attribute instead.'),
  },
  steps: {
    remember: 'I remember {target} as {text}',
    rememberAttribute: 'I remember the attribute {text} of {target} as {text}',
  },
  toStep({ as, attribute, ...fields }) {
    const target = targetOf(fields);
    return attribute
      ? { form: 'rememberAttribute', values: [attribute, as], target }
      : { form: 'remember', values: [as], target };
  },
});
