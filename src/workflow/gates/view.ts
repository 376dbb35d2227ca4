import type { Redact } from '../../core/redact.js';
import { duration, oneLine } from '../../core/text.js';
import type { Terminal } from '../../system/terminal.js';
import { type Check, type CheckResult, redactResult, type Stage } from './check.js';
import type { Listener } from './run-checks.js';

const TITLES: Record<Stage | 'questions', string> = {
  criteria: 'Acceptance criteria',
  gates: 'Quality gates',
  regression: 'Regression',
  browser: 'Browser tests',
  security: 'Security',
  questions: 'Questions',
};

export const MARKS = {
  pass: ['✓', 'green'],
  fail: ['✗', 'red'],
  warn: ['!', 'yellow'],
  unanswered: ['?', 'yellow'],
  skipped: ['-', 'dim'],
  'not-asked': ['-', 'dim'],
} as const;

const [HEAD_LINES, TAIL_LINES, LINE_LENGTH] = [100, 300, 2000];

/**
 * Only a flood is cut. Test runners put their summary last, and compilers their first error first.
 */
function excerpt(output: string): string {
  const lines = output
    .replace(/^\n+/, '')
    .split(/\r?\n/)
    .map((line) => line.slice(line.lastIndexOf('\r') + 1))
    .map((line) =>
      line.length > LINE_LENGTH
        ? `${line.slice(0, LINE_LENGTH / 2)} … ${line.slice(-LINE_LENGTH / 2)}`
        : line,
    );
  const leftOut = lines.length - HEAD_LINES - TAIL_LINES;
  if (leftOut > 1) lines.splice(HEAD_LINES, leftOut, `[${leftOut} lines left out]`);
  return lines.join('\n');
}

export function showResult(
  terminal: Terminal,
  result: Pick<CheckResult, 'status' | 'detail'> & Partial<CheckResult>,
): void {
  const { c } = terminal;
  const [mark, colour] = MARKS[result.status];
  const title = result.label ?? result.name;
  const optional = result.required === false && result.stage === 'gates' ? ' (optional)' : '';
  const time =
    result.durationMs && result.durationMs >= 1000 ? ` · ${duration(result.durationMs)}` : '';
  const line = `${title ? `${oneLine(title)}${optional} · ` : ''}${result.detail}${time}`;
  terminal.text(line, { lead: `  ${mark} `, paintLead: c[colour] });
  if (result.output) terminal.text(excerpt(result.output), { lead: '      ' });
  for (const warning of result.warnings ?? [])
    terminal.text(warning, { lead: '    ! ', paint: c.yellow });
}

/** Shows each check as it ends, under its stage. */
export class ChecksView implements Listener {
  private shown: keyof typeof TITLES | undefined;
  private readonly printed: string[] = [];
  private current: keyof typeof TITLES = 'gates';

  constructor(
    private readonly terminal: Terminal,
    private readonly remarks: Partial<Record<keyof typeof TITLES, string>>,
    private readonly redact: Redact,
  ) {}

  begin(check: Check, asks: boolean): void {
    this.current = asks || check.when ? 'questions' : check.stage;
    if (this.current === 'questions') this.heading();
  }

  command(name: string): void {
    this.heading();
    this.terminal.text(oneLine(name), { lead: '  $ ', paint: this.terminal.c.dim });
  }

  result(result: CheckResult): void {
    this.heading();
    const shown = redactResult(result, this.redact);
    // One command can be behind a criterion, a gate and a regression.
    const output = this.printed.reduce(
      (text, earlier) => text?.replace(earlier, '(Its output is above.)'),
      shown.output,
    );
    if (output?.includes('\n')) this.printed.push(output);
    showResult(this.terminal, { ...shown, output });
  }

  restart(check: Check): void {
    const cause =
      check.name === 'lint'
        ? 'Lint auto-fix changed the code'
        : `The code changed during "${oneLine(this.redact(check.label ?? check.name))}"`;
    this.terminal.text(`${cause}, so the checks run again.`, {
      lead: '  ↻ ',
      paint: this.terminal.c.yellow,
    });
    this.shown = undefined;
  }

  private heading(): void {
    if (this.shown === this.current) return;
    const { terminal } = this;
    const remark = this.remarks[this.current];
    terminal.line();
    terminal.line(
      terminal.c.bold(TITLES[this.current]) +
        (remark ? terminal.c.dim(` · ${oneLine(remark)}`) : ''),
    );
    this.shown = this.current;
  }
}
