export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface ScanFinding {
  file: string;
  line: number;
  severity: Severity;
  /**
   * `secret`, `hard-coded-secret`, `sql-injection`, `shell-injection`, `html-injection`,
   * `code-injection` or `dependency`.
   */
  rule: string;
  /** Never quotes the file, so it cannot hold a secret. */
  message: string;
}

export function isHigh({ severity }: Pick<ScanFinding, 'severity'>): boolean {
  return severity === 'critical' || severity === 'high';
}

export function describeFinding({ file, line, severity, rule, message }: ScanFinding): string {
  return `${file}:${line} ${severity} ${rule}: ${message}`;
}

export function worstFirst(a: ScanFinding, b: ScanFinding): number {
  const bySeverity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  return bySeverity || a.file.localeCompare(b.file, 'en') || a.line - b.line;
}

/** The line, from 1, of a position in a text. */
export function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** In a comment, it keeps the finding of its line or the next out of the scan. */
export const WAIVER = 'cabinet-verify-ignore';
