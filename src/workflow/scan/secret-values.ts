import { countEach } from '../../core/collections.js';

const PLACEHOLDER =
  /example|sample|dummy|fake|mock|placeholder|change[-_ ]?(me|it|this)|your[-_ ]?[a-z]|redacted|not[-_]?a?[-_]?real|todo|(^|[-_])(test|demo)([-_]|$)|x{4}|\*{3}|\.{3}|…/i;
const REFERENCE =
  /\$\{|\{\{|^\$[A-Za-z_(]\w*\)?$|^%\w+%$|^<.*>$|^\[.*\]$|^\{.*\}$|^(\.{0,2}|~)\/[\w.-]+\/|^[a-z][\w+]*:\/\//;

/** A value that stands for a secret without being one. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || REFERENCE.test(value);
}

function bitsPerCharacter(value: string): number {
  const counts = countEach(value);
  return [...counts.values()].reduce(
    (sum, count) => sum - (count / value.length) * Math.log2(count / value.length),
    0,
  );
}

/**
 * Names such as `oauth2_access_token` and `X-Amz-Security-Token` are made of words; generated keys
 * are not.
 */
function isMadeOfWords(value: string): boolean {
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const inWords = parts
    .filter((part) => /^\D{3,14}$/.test(part) && /[aeiouy]/i.test(part))
    .join('');
  return inWords.length >= parts.join('').length * 0.7;
}

export function looksGenerated(value: string): boolean {
  return (
    /^[\w+/=.~:-]{16,}$/.test(value) &&
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    bitsPerCharacter(value) >= 3 &&
    !isMadeOfWords(value)
  );
}

/** Letters with digits, unlike a label, a selector or a regular expression. */
export function looksLikePassword(value: string): boolean {
  return (
    /^[^\s\\()[\]{}<>]{7,}$/.test(value) &&
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    !/^[#.]|^\$2[aby]\$|^\$argon/.test(value)
  );
}
