import { type Step, splitCheckId } from '../core/scenario.js';
import { isCheck } from './flows/check-ids.js';
import { readPhrase } from './flows/phrases.js';
import { decode } from './flows/quoting.js';

const QUOTED = String.raw`"((?:[^"\\]|\\.)*)"|(?<!\w)'((?:[^'\\]|\\.)*)'(?!\w)`;
const FIRST_QUOTED = new RegExp(QUOTED);

/** The built-in steps that are checks. */
const CHECK_STEPS = [
  ['auto', new RegExp(`^check (?:${QUOTED})(?: |$)`)],
  ['human', new RegExp(`^ask the human (?:${QUOTED})(?: about (?:${QUOTED}))?$`)],
  ['checklist', new RegExp(`^the human walks through the checklist (?:${QUOTED})$`)],
] as const;

/** Reads a quoted argument as Cucumber's `{string}` does. */
function unquote(match: RegExpExecArray): string {
  return (match[1] ?? match[2] ?? '').replace(/\\(["'])/g, '$1');
}

/** The first word of the step's first quoted argument, else its own first word. */
export function checkIdOf(stepText: string): string {
  const quoted = FIRST_QUOTED.exec(stepText);
  return (quoted && splitCheckId(unquote(quoted)).checkId) || splitCheckId(stepText).checkId;
}

export function checkIn(stepText: string): Step['check'] {
  for (const [kind, pattern] of CHECK_STEPS) {
    const match = pattern.exec(stepText);
    if (match) return { kind, argument: unquote(match) };
  }
  const phrase = /^(verify|ask) /.test(stepText) ? readPhrase(stepText) : undefined;
  if (!phrase || !isCheck(phrase)) return undefined;
  return {
    kind: phrase.form === 'verify' ? 'auto' : 'human',
    argument: decode(phrase.values[0] ?? ''),
  };
}
