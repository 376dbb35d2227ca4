import { describeVerdict, type Question } from '../core/question.js';
import { oneLine } from '../core/text.js';
import type { Terminal } from '../system/terminal.js';

const MOST_CHANGED_LINES = 8;

/** Writes all that a judge needs to know about a question. */
export function showQuestion(terminal: Terminal, question: Omit<Question, 'choices'>): void {
  const { c } = terminal;
  const label = (name: string) => `    ${name.padEnd(9)}`;
  const fact = (name: string, text: string) => terminal.text(text, { lead: label(name), paintLead: c.dim });
  // The path is always spelt out, because many terminals cannot follow a link.
  const link = (name: string, file: string, title = '') =>
    terminal.line(c.dim(label(name)) + (file.endsWith(title) ? '' : `${oneLine(title)}: `) + terminal.link(file));
  const { scenario, change } = question;

  terminal.text(`${question.checkId} ${question.description}`, { lead: '  ? ', paint: c.bold, paintLead: c.cyan });
  if (scenario) fact('In', `${scenario.name} · ${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`);
  if (question.why) fact('Why', question.why);
  for (const earlier of question.earlier) {
    terminal.text(describeVerdict(earlier), {
      lead: label('Last'),
      paint: earlier.verdict === 'I' ? c.red : String,
      paintLead: c.dim,
    });
  }
  if (question.screenshotPath) link('Picture', question.screenshotPath);
  if (change) {
    link('Before', change.earlierScreenshotPath);
    if (change.diffPath) link('Diff', change.diffPath);
    const more = change.changedText.length - MOST_CHANGED_LINES;
    const lines = [...change.changedText.slice(0, MOST_CHANGED_LINES), ...(more > 0 ? [`and ${more} more lines`] : [])];
    if (lines.length > 0) fact('Text', lines.map(oneLine).join('\n'));
  }
  for (const { name, path } of question.links) link('Open', path, name);
  for (const detail of question.details) {
    const indent = /^ *(?=.*$)/.exec(detail)?.[0] ?? '';
    terminal.text(detail.slice(indent.length), { lead: `    ${indent}` });
  }
}

export function showChoices(terminal: Terminal, question: Question): void {
  const width = Math.max(...question.choices.map((choice) => choice.label.length));
  terminal.line();
  for (const { key, label, meaning } of question.choices) {
    terminal.text(meaning, {
      lead: `    ${key}  ${label.padEnd(width)}  `,
      paint: terminal.c.dim,
      paintLead: terminal.c.bold,
    });
  }
}
