// What an assertion demands, in terms that are the same for every test framework.
import type { Node } from '@babel/types';
import { type Call, isCall, keyName, unwrap } from './syntax.js';

export interface Expectation {
  subject: string;
  matcher: string;
  expected: string;
  isNegated: boolean;
  /**
   * `exact`: one value passes. `partial`: a range, a part or a pattern. `state`: such as visible.
   * `vague`: nearly anything.
   */
  strength: 'exact' | 'partial' | 'state' | 'vague';
}

const EXACT =
  /^(?:toBe(?:Null|Undefined|NaN|Empty)?|to(?:Strict)?Equal|toHave(?:Length|Count|Text|Values?|URL|Title)|toHave\w*(?:Times|With|Once)|to\w*Snapshot|toHaveScreenshot|(?:assert)?(?:deep|strict|deepStrict|List|Dict)?Equal(?:s|Values)?|eql?|is|lengthOf|===?)$/i;
const STATE = /^toBe(?:Visible|Hidden|Checked|Enabled|Disabled|Focused)$|^toHaveBeenCalled$/;
const VAGUE =
  /^(?:toBe(?:Defined|Truthy|Attached|InTheDocument|InstanceOf|TypeOf)|typeof|isArray|ok|assert(?:True|IsNotNone|IsInstance)?|True|NotNil|NotEmpty)$/;
const WILDCARD = /\bexpect\.\w+\(|^\/.*\/[a-z]*$/s;
const COMPARISON = /^(?:[!=]==?|[<>]=?|in|instanceof)$/;

function expectation(
  subject: string,
  matcher: string,
  expected: string,
  isNegated = false,
): Expectation {
  const negates = isNegated || /^(?:!=|(?:assert)?not|doesNot)/i.test(matcher);
  let strength: Expectation['strength'] = 'partial';
  if (STATE.test(matcher)) strength = 'state';
  else if (VAGUE.test(matcher) || (negates && /Null|Undefined|None/i.test(matcher + expected)))
    strength = 'vague';
  else if (EXACT.test(matcher) && !negates && !WILDCARD.test(expected)) strength = 'exact';
  return { subject: subject.replace(/\s+/g, ''), matcher, expected, isNegated: negates, strength };
}

/** `assert(total > 0)` and `expect(total > 0).toBe(true)` say what their condition says. */
function ofCondition(condition: Node, textOf: (node: Node) => string): Expectation | undefined {
  const node = unwrap(condition);
  if (node.type === 'BinaryExpression' && COMPARISON.test(node.operator)) {
    const matcher =
      /^typeof\b/.test(textOf(node.left)) || node.operator === 'instanceof'
        ? 'typeof'
        : node.operator;
    return expectation(textOf(node.left), matcher, textOf(node.right));
  }
  if (isCall(node) && node.callee.type === 'MemberExpression') {
    const method = keyName(node.callee.property) ?? '';
    if (/^(?:includes|startsWith|endsWith|isArray)$/.test(method))
      return expectation(textOf(node.callee.object), method, node.arguments.map(textOf).join(', '));
  }
  return /^(?:!!|Boolean\()/.test(textOf(node)) ? expectation(textOf(node), 'ok', '') : undefined;
}

/** `name` is the whole chain, such as `expect.not.toBe`, and `calls` are the calls on the way. */
export function expectationOf(
  name: string,
  calls: Call[],
  textOf: (node: Node) => string,
): Expectation {
  const matcher = name.split('.').at(-1) ?? '';
  const [subject, ...rest] = calls[0]?.arguments ?? [];
  const values = calls.length > 1 ? (calls.at(-1)?.arguments ?? []) : rest.slice(0, 1);
  // Playwright's matchers take their options last.
  const expected = values
    .map(textOf)
    .filter((text) => !/^\{\s*timeout\b/.test(text))
    .join(', ');
  const isNegated = /\.not\./.test(name);
  if (!subject) return expectation('', matcher, expected, isNegated);
  const wantsTrue =
    /^(?:assert|ok|true|toBeTruthy)$/.test(matcher) || (EXACT.test(matcher) && expected === 'true');
  const condition = wantsTrue && !isNegated && ofCondition(subject, textOf);
  if (condition) return condition;
  if (wantsTrue) return expectation(textOf(subject), 'ok', '', isNegated);
  return expectation(
    textOf(subject),
    /^typeof\b/.test(textOf(subject)) ? 'typeof' : matcher,
    expected,
    isNegated,
  );
}

/**
 * For Python and Go: `assert total == 9`, `self.assertEqual(total, 9)` or
 * `assert.Equal(t, 9, total)`.
 */
export function expectationInLine(line: string): Expectation {
  const [, left, operator, right = ''] =
    /^\s*assert (.+?) ([!=<>]=|[<>]|(?:not )?in|is(?: not)?) (.+)/.exec(line) ?? [];
  if (left && operator?.endsWith('in')) return expectation(right, operator, left);
  if (left && operator) return expectation(left, operator, right, operator === 'is not');
  const [, matcher, values = ''] =
    /^\s*(?:self|assert|require)\.(\w+)\((?:t, )?(.*)\)/.exec(line) ?? [];
  return matcher ? expectation('', matcher, values) : expectation(line, 'assert', '');
}
