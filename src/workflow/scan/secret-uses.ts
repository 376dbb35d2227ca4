// Literals that are secrets because of where they stand, whatever they look like.
import { isPlaceholder } from './secret-values.js';

export interface SecretUse {
  start: number;
  end: number;
  what: string;
}

const LITERAL = String.raw`(?<quote>["'\x60])(?<value>(?:(?!\k<quote>|\$\{)[^\n\\]){1,500})\k<quote>`;
const JWT_CALL = /\b(?:jwt|jsonwebtoken|JWT)\.(?:sign|verify|encode)\(/g;
const NEXT_ARGUMENT = new RegExp(String.raw`\s*${LITERAL}\s*[,)]`, 'yd');
const FALLBACK = new RegExp(
  String.raw`\benv(?:\.|\[["'])(?<name>\w+)(?:["']\])?\s*(?:\|\||\?\?)\s*${LITERAL}`,
  'gd',
);
const SECRET_VARIABLE = /(?:^|_)(?:KEY|SECRET|TOKEN|PASS(?:WORD|WD|PHRASE)?)$/i;
const NO_SECRET_VARIABLE =
  /PUBLI|(?:CACHE|SORT|STORAGE|PRIMARY|PARTITION|HOT|ROUTING|PROJECT|SITE|QUEUE)_KEY$/i;
const BEARER = /(?<=["'`]|[Aa]uthorization: )Bearer (?<value>[\w.~+/=-]{6,2000})(?=["'`]|$)/dgm;
const MOST_ARGUMENT_CHARS = 2000;

/** Where the second argument of a call starts, given where its first does. */
function secondArgumentAt(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text
    .slice(start, start + MOST_ARGUMENT_CHARS)
    .matchAll(/"[^"\n]*"|'[^'\n]*'|[()[\]{},]/g)) {
    if (token === ',' && depth === 0) return start + index + 1;
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    if (depth < 0) break;
  }
  return undefined;
}

function useOf(match: RegExpExecArray, what: string): SecretUse {
  const [start = 0, end = 0] = match.indices?.groups?.value ?? [];
  return { start, end, what };
}

/** A placeholder counts in the first two: a server that signs with "changeme" is open to all. */
export function findSecretUses(text: string): SecretUse[] {
  const signing = [...text.matchAll(JWT_CALL)].flatMap(({ 0: call, index }) => {
    const at = secondArgumentAt(text, index + call.length);
    NEXT_ARGUMENT.lastIndex = at ?? text.length;
    const match = NEXT_ARGUMENT.exec(text);
    return match ? useOf(match, 'The key that signs tokens') : [];
  });
  const fallbacks = [...text.matchAll(FALLBACK)]
    .filter(
      ({ groups }) =>
        SECRET_VARIABLE.test(groups?.name ?? '') && !NO_SECRET_VARIABLE.test(groups?.name ?? ''),
    )
    .map((match) => useOf(match, 'A fallback for a secret variable'));
  const bearers = [...text.matchAll(BEARER)]
    .filter(
      ({ groups: { value = '' } = {} }) =>
        !isPlaceholder(value) && !/^(?:tokens?|scheme|auth\w*|[A-Z_]+)$/.test(value),
    )
    .map((match) => useOf(match, 'A Bearer token'));
  return [...signing, ...fallbacks, ...bearers];
}
