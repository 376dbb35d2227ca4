import { surplus } from '../../../core/collections.js';
import type { Claim } from '../../../scenarios/flows/grammar.js';
import { readPhrase, writeTarget } from '../../../scenarios/flows/phrases.js';
import type { Expectation } from '../../scan/expectation.js';
import { loosened, type Rewording } from './expectations.js';

const WHOLE_PAGE = /^(?:the page|"(?:html|body|:root|\*)")$/;

function strengthOf(form: Claim['form']): Expectation['strength'] {
  if (/Equals$|^(?:value|count|accessible)$/.test(form)) return 'exact';
  if (/(?:Contains|Matches|ApartFrom)$|^at(?:Least|Most)$/.test(form)) return 'partial';
  return form === 'exists' ? 'vague' : 'state';
}

function expectationsOf({ form, values, target }: Claim): Expectation[] {
  const subject = target ? writeTarget(target) : (/^[a-z]+/.exec(form)?.[0] ?? '');
  const own = {
    subject,
    matcher: form,
    expected: values.join(' '),
    isNegated: form === 'accessibleApartFrom',
  };
  // To find an element by its words is to expect those words.
  const isByWords = target?.form === 'text' || target?.form === 'namedRole';
  const words = isByWords && {
    matcher: 'named',
    expected: target.values.join(' '),
    isNegated: /^(?:hidden|absent)$/.test(form),
  };
  return [
    { ...own, strength: strengthOf(form) },
    ...(words ? [{ ...words, subject: 'its words', strength: 'partial' as const }] : []),
  ];
}

/** Whether a `verify` step has lost a claim, or has one that more pages would satisfy. */
export function claimsLess(oldStep: string, step: string, rewording: Rewording): boolean {
  const [before = [], after = []] = [oldStep, step].map((text) =>
    readPhrase(text)?.claims?.flatMap(expectationsOf),
  );
  const [lost, gained] = [
    surplus(before, after, JSON.stringify),
    surplus(after, before, JSON.stringify),
  ];
  const onWholePage = (all: Expectation[]) =>
    all.filter(({ subject }) => WHOLE_PAGE.test(subject)).length;
  const telling = (all: Expectation[]) => all.filter(({ matcher }) => matcher !== 'named').length;
  if (
    telling(lost) > telling(gained) ||
    (lost.length > 0 && onWholePage(gained) > onWholePage(lost))
  )
    return true;
  return loosened(lost, gained, rewording).length > 0;
}

/**
 * Whether a question now shows one element in place of the page, or leaves downloads out of its
 * comparison.
 */
export function showsLess(oldStep: string, step: string): boolean {
  const [old, now] = [oldStep, step].map(readPhrase);
  const ignoring = (phrase: typeof old) =>
    phrase?.options?.filter(({ form }) => form.startsWith('ignore')) ?? [];
  return (
    (now?.form === 'askAbout' && old?.form !== 'askAbout') ||
    surplus(ignoring(now), ignoring(old), JSON.stringify).length > 0
  );
}
