import { titleWithoutVariant } from '../../core/groups.js';
import type { Item } from '../protocol.js';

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
    .map((part, at) => (at % 2 === 1 ? <code key={`${at} ${part}`}>{part}</code> : part));
}

/** What an answer to these questions is for. */
export function nameOf(items: readonly Item[]): string {
  const [first] = items;
  if (!first || items.length > 1) return `${items.length} screens`;
  return first.scenario?.variant ? `${first.checkId} (${first.scenario.variant})` : first.checkId;
}

/** "looks · Orders · phone": which screen a card is about. */
export function screenName(item: Item): string {
  const { scenario, text } = item;
  return [shownId(item) || text, scenario && titleWithoutVariant(scenario), scenario?.variant]
    .filter(Boolean)
    .join(' · ');
}

export function noteRequestFor({ value, needsNote }: Item['choices'][number]): string {
  if (needsNote) return `${needsNote.replace(/\.?$/, '.')} Then press Enter.`;
  return value === 'N'
    ? 'A note passes the check; for "no", use i. Type your observation, then press Enter.'
    : 'What is wrong? Type it, then press Enter.';
}
