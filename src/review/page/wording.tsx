export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const TONES: Record<string, string> = { P: 'good', N: 'good', I: 'bad' };

/** The CSS class that colours a choice. */
export function toneOf(choice: string): string {
  return TONES[choice] ?? 'quiet';
}

const lettersOf = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');

/**
 * A question with no id of its own gets one made of its words. Beside them it would say nothing.
 */
export function shownId({ checkId, text }: { checkId: string; text: string }): string {
  // A long one is cut short, and ends in a hash.
  const words = lettersOf(checkId.replace(/-[\da-f]{4}$/, ''));
  return checkId.includes('-') && lettersOf(text).startsWith(words) ? '' : checkId;
}

/** A change's summary has its selectors between backticks. */
export function withCode(summary: string) {
  return summary
    .split('`')
    .map((part, at) => (at % 2 === 1 ? <code key={part}>{part}</code> : part));
}
