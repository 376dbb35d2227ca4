import { diffLines } from 'diff';
import { decodeText } from '../core/encoding.js';
import { portablePath } from '../core/project-paths.js';
import type { Redact } from '../core/redact.js';
import { printable } from '../core/text.js';
import type { Terminal } from '../system/terminal.js';
import type { Change } from './changes.js';

function showDifference(terminal: Terminal, before: string, after: string, redact: Redact): void {
  // A line that only gains a comma has not changed.
  const plain = (text: string) => `${text.replace(/,$/gm, '').trimEnd()}\n`;
  for (const { added, removed, value } of diffLines(plain(before), plain(after))) {
    if (!added && !removed) continue;
    const paint = added ? terminal.c.green : terminal.c.red;
    for (const line of value.split('\n').filter((text) => text.trim()))
      terminal.line(paint(`          ${added ? '+' : '-'} ${printable(redact(line.trim()))}`));
  }
}

/** A line for each file, and what changes in those that exist. */
export function showChanges(
  terminal: Terminal,
  changes: readonly Change[],
  cwd: string,
  redact: Redact,
): void {
  const { c } = terminal;
  const colors = { create: c.green, update: c.cyan, keep: c.dim };
  for (const change of changes) {
    const remark =
      change.action === 'keep'
        ? 'yours differs; delete it to get a new one'
        : change.action === 'create' && change.remark;
    terminal.text(portablePath(cwd, change.file) + (remark ? ` (${remark})` : ''), {
      lead: `  ${change.action.padEnd(8)}`,
      paintLead: colors[change.action],
    });
    if (change.action === 'update')
      showDifference(terminal, change.before, decodeText(change.content), redact);
  }
}
