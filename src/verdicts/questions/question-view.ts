import { type Cause, causesIn, findingsBeyond, textChangesIn } from '../../core/causes.js';
import { type Fact, LABEL_WIDTH } from '../../core/fact.js';
import { type Finding, findingLines } from '../../core/finding.js';
import { describeVerdict, type Question } from '../../core/question.js';
import { oneLine } from '../../core/text.js';
import type { Terminal } from '../../system/terminal.js';

const MOST_CHANGED_LINES = 8;
const LONGEST_LINE = 1000;
export const FINDING_LABELS: Record<Finding['kind'], string> = {
  'text-change': 'Text',
  event: 'Happened',
  layout: 'Layout',
  omission: 'Left out',
};

const label = (name: string) => `    ${name.padEnd(LABEL_WIDTH)}`;

export function labelledLines(terminal: Terminal) {
  const { c } = terminal;
  return {
    fact: (name: string, text: string) =>
      terminal.text(text, { lead: label(name), paintLead: c.dim }),
    // The path is always spelt out, because many terminals cannot follow a link.
    link: (name: string, file: string, title = '') =>
      terminal.line(
        c.dim(label(name)) +
          (file.endsWith(title) ? '' : `${oneLine(title)}: `) +
          terminal.link(file),
      ),
  };
}

function causeLines(causes: readonly Cause[]): string {
  const names = causes.map(({ words, seen }) => oneLine(words) + (seen ? ' (passed already)' : ''));
  const more = names.length - MOST_CHANGED_LINES;
  return [...names.slice(0, MOST_CHANGED_LINES), ...(more > 0 ? [`and ${more} more`] : [])].join(
    '\n',
  );
}

/** Writes all that a judge needs to know about a question. */
export function showQuestion(terminal: Terminal, question: Omit<Question, 'choices'>): void {
  const { c } = terminal;
  const { fact, link } = labelledLines(terminal);
  const { scenario } = question;

  terminal.text(`${question.checkId} ${question.description}`, {
    lead: '  ? ',
    paint: c.bold,
    paintLead: c.cyan,
  });
  if (scenario)
    fact('In', `${scenario.name} · ${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`);
  if (question.why) fact('Why', question.why);
  for (const earlier of question.earlier) {
    terminal.text(describeVerdict(earlier), {
      lead: label('Last'),
      paint: earlier.verdict === 'I' ? c.red : String,
      paintLead: c.dim,
    });
  }
  const { changes = [] } = question;
  const drawn = causesIn(changes.filter(({ lines }) => !lines));
  const written = causesIn(textChangesIn(changes)).filter(
    ({ words }) => !drawn.slice(0, MOST_CHANGED_LINES).some((cause) => cause.words === words),
  );
  if (drawn.length > 0) fact('Changed', causeLines(drawn));
  if (written.length > 0) fact('Text', causeLines(written));
  for (const view of question.views) {
    link(view.isNew ? 'New' : 'Picture', view.path, question.views.length > 1 ? view.label : '');
    if (view.earlierPath) link('Before', view.earlierPath);
    if (view.diffPath) link('Diff', view.diffPath);
  }
  for (const finding of findingsBeyond(question.findings, changes)) {
    const lines = findingLines(finding, MOST_CHANGED_LINES).map((line) =>
      oneLine(line).slice(0, LONGEST_LINE),
    );
    fact(FINDING_LABELS[finding.kind], lines.join('\n'));
  }
  for (const { name, path } of question.files) link('Open', path, name);
  showFacts(terminal, question.facts);
}

export function showFacts(terminal: Terminal, facts: readonly Fact[]): void {
  for (const fact of facts) {
    if (fact.kind === 'labelled')
      terminal.text(fact.lines.join('\n'), { lead: `    ${fact.label.padEnd(LABEL_WIDTH)}` });
    else terminal.text(fact.text, { lead: '    ' });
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
