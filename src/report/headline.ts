import type { Outcome } from '../run/outcome.js';
import type { Terminal } from '../system/terminal.js';

const COLOURS = {
  passed: 'green',
  failed: 'red',
  'could-not-run': 'red',
  incomplete: 'yellow',
  interrupted: 'yellow',
} as const;

/** The outcome in a word, and the remarks that apply. */
export function headline(
  outcome: Outcome['outcome'],
  remarks: readonly (string | false | undefined)[],
): string {
  return [`${outcome.replaceAll('-', ' ').toUpperCase()}.`, ...remarks].filter(Boolean).join(' ');
}

export function showHeadline(terminal: Terminal, outcome: Outcome['outcome'], text: string): void {
  const { c } = terminal;
  terminal.text(text, { paint: (line) => c.bold(c[COLOURS[outcome]](line)) });
}
