// From a checked step to the library step that does it. Values are still as the user wrote them.
import type { Claim, Phrase, Target } from './grammar.js';
import type { FlowStep } from './read-flow.js';
import { type Comparison, type FieldsOf, type TargetFields, VERBS } from './schema.js';

/** Keys that are each valid, but do not go together. */
export class Mismatch extends Error {}

const WAYS = ['selector', 'role', 'label', 'text', 'placeholder', 'testId'] as const;
const STATES = [
  ['exists', 'exists', 'absent'],
  ['visible', 'visible', 'hidden'],
  ['enabled', 'enabled', 'disabled'],
  ['checked', 'checked', 'unchecked'],
] as const;

function optionalTarget(fields: TargetFields): Target | undefined {
  const { name, exact } = fields;
  const [way, other] = WAYS.filter((key) => fields[key] !== undefined);
  if (other) {
    const hint = [way, other].includes('text') ? ' (text finds an element; to check its text, use contains)' : '';
    throw new Mismatch(`has two targets, ${way} and ${other}${hint}`);
  }
  if (name !== undefined && way !== 'role') throw new Mismatch('has a name, which needs a role beside it');
  if (!way) return undefined;
  const value = String(fields[way]);
  const target: Target =
    name === undefined ? { form: way, values: [value] } : { form: 'namedRole', values: [name, value] };
  if (!exact) return target;
  if (['selector', 'role', 'testId'].includes(target.form))
    throw new Mismatch('has exact, which goes with name, label, text or placeholder');
  return { ...target, exact };
}

function targetOf(fields: TargetFields): Target {
  const target = optionalTarget(fields);
  if (target) return target;
  throw new Mismatch('needs a target: a selector (in quotes), or role with name, label, text, placeholder or testId');
}

function comparisons(
  subject: 'text' | 'attribute' | 'url' | 'title',
  { equals, contains, matches }: Comparison,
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

function attributeClaims({ attribute, ...fields }: FieldsOf<'assert'>): Claim[] {
  if (!attribute) return [];
  const [equals, other] = [attribute.value, fields.value, fields.equals].filter((value) => value !== undefined);
  if (other !== undefined) throw new Mismatch('gives the attribute two values');
  const claims = comparisons('attribute', { ...fields, equals }, attribute.name);
  return claims.length > 0 ? claims : [{ form: 'attribute', values: [attribute.name] }];
}

/** In a fixed order, whatever the order of the keys. */
function claimsOf(fields: FieldsOf<'assert'>): Claim[] {
  const { count, value, attribute, url, title } = fields;
  const target = optionalTarget(fields);
  const ofText = attribute ? [] : comparisons('text', fields);
  const ofElement: Claim[] = [
    ...STATES.flatMap(([key, yes, no]) =>
      fields[key] === undefined ? [] : { form: fields[key] ? yes : no, values: [] },
    ),
    ...(count === undefined ? [] : [{ form: 'count' as const, values: [count] }]),
    ...(value === undefined || attribute ? [] : [{ form: 'value' as const, values: [value] }]),
    ...attributeClaims(fields),
  ];
  if (target && ofElement.length + ofText.length === 0) ofElement.push({ form: 'visible', values: [] });
  const ofPage = [...comparisons('url', url ?? {}), ...comparisons('title', title ?? {})];
  if ([url, title].some((given) => given && Object.keys(given).length === 0))
    throw new Mismatch('has a url or title with nothing to compare');
  const subject = target ?? (ofElement.length > 0 ? targetOf(fields) : { form: 'page' as const, values: [] });
  const claims = [...[...ofElement, ...ofText].map((claim) => ({ ...claim, target: subject })), ...ofPage];
  if (claims.length === 0) throw new Mismatch('has nothing to check');
  return claims;
}

function waitPhrase(fields: FieldsOf<'waitFor'>): Phrase {
  const { url, state, selector = '' } = fields;
  if (/^[\d.]+ ?m?s?$/.test(selector)) throw new Mismatch('waits for something to appear, not for a time');
  if (url === undefined)
    return { form: state === 'hidden' ? 'waitForHidden' : 'waitFor', values: [], target: targetOf(fields) };
  if (state || optionalTarget(fields)) throw new Mismatch('takes a url or a target, not both');
  return { form: 'waitForUrl', values: [url] };
}

function viewportPhrase({ size, width, height }: FieldsOf<'viewport'>): Phrase {
  if (size && !width && !height) return { form: 'viewport', values: size.split(/\D+/) };
  if (!size && width && height) return { form: 'viewport', values: [width, height] };
  throw new Mismatch('needs a width and a height');
}

/** An `ask` or `verify` still lacks its id. */
export function toPhrase(
  { verb, fields }: Exclude<FlowStep, { verb: 'include' }>,
  flowRole: string | undefined,
): Phrase {
  switch (verb) {
    case 'navigate':
      return { form: 'navigate', values: [fields.url.trim()] };
    case 'back':
    case 'reload':
      return { form: verb, values: [] };
    case 'signIn': {
      const role = fields.role ?? flowRole;
      if (role === undefined) throw new Mismatch('needs a role, here or at the top of the flow');
      return { form: verb, values: [role] };
    }
    case 'viewport':
      return viewportPhrase(fields);
    case 'scroll': {
      const target = targetOf(fields);
      const edge = fields.selector?.toLowerCase();
      if (edge !== 'top' && edge !== 'bottom') return { form: verb, values: [], target };
      return { form: edge === 'top' ? 'scrollToTop' : 'scrollToBottom', values: [] };
    }
    case 'fill':
      return { form: verb, values: [fields.value], target: targetOf(fields) };
    case 'select':
      return { form: verb, values: fields.value, target: targetOf(fields) };
    case 'upload':
      return { form: verb, values: fields.file, target: targetOf(fields) };
    case 'press': {
      const target = optionalTarget(fields);
      return target ? { form: 'pressIn', values: [fields.key], target } : { form: verb, values: [fields.key] };
    }
    case 'waitFor':
      return waitPhrase(fields);
    case 'screenshot':
      return { form: verb, values: [fields.name ?? 'screenshot'] };
    case 'assert':
      return { form: 'verify', values: [], claims: claimsOf(fields) };
    case 'ask': {
      // However YAML wraps a long question, it is the same question.
      const question = fields.question.trim().replace(/\s+/g, ' ');
      return fields.selector
        ? { form: 'askAbout', values: [question, fields.selector] }
        : { form: verb, values: [question] };
    }
    default:
      return { form: verb, values: [], target: targetOf(fields) };
  }
}

export function describeMismatch({ verb }: FlowStep, { message }: Mismatch): string {
  return `${verb} ${message}. For example: ${VERBS[verb].example}`;
}
