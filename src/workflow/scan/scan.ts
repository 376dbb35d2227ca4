import path from 'node:path';
import picomatch from 'picomatch';
import { LIMITS } from '../../core/limits.js';
import { isInside, portablePath, selfAndAncestors } from '../../core/project-paths.js';
import { plural } from '../../core/text.js';
import type { Changes } from '../../system/changes.js';
import { statIfPresent } from '../../system/files.js';
import { type AuditOptions, audit, lockFileIn } from './audit.js';
import { isSourceFile } from './file-kinds.js';
import { isHigh, type ScanFinding, SEVERITIES, WAIVER, worstFirst } from './finding.js';
import { findInjections } from './injection.js';
import { findSecrets } from './secrets.js';
import { parseSource } from './source.js';

export interface ScanFile {
  /** Relative to the root, with `/`. */
  path: string;
  /** Undefined for what is not a plain file. */
  read(): string | undefined;
}

interface ScanOptions extends AuditOptions {
  root: string;
  files: readonly ScanFile[];
  /** The folders whose packages are audited, if they have a package.json. */
  packages: readonly string[];
  /**
   * A change is scanned, and it alters no dependency. An audit that cannot run has then missed
   * nothing of it.
   */
  sameDependencies?: boolean;
  checkPatterns: { secrets: boolean; injection: boolean; npmAudit: boolean };
  ignoreFiles: readonly string[];
}

interface ScanReport {
  /** The worst first. */
  findings: ScanFinding[];
  /** What could not be checked. */
  warnings: string[];
  filesScanned: number;
  /** Findings that a comment in the source waives. */
  waived: number;
  audit: 'ran' | 'could-not-run' | 'not-run';
}

export function changedFilesToScan(changes: Changes): ScanFile[] {
  return changes.present.map((file) => ({ path: file.path, read: () => changes.after(file) }));
}

/**
 * As in .gitignore, a pattern with no slash holds in every folder, and a folder stands for all that
 * is in it.
 */
function ignoreTest(globs: readonly string[]): (file: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/$/, '');
    const anchored = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
    return [anchored, `${anchored}/**`];
  });
  return picomatch(patterns, { dot: true });
}

/** A waiver stands on the finding's line, or on a comment line of its own above it. */
function isWaived({ line }: ScanFinding, lines: readonly string[]): boolean {
  const above = lines[line - 2] ?? '';
  return (
    lines[line - 1]?.includes(WAIVER) ||
    (/^\s*(\/\/|\{?\/\*|#|<!--)/.test(above) && above.includes(WAIVER))
  );
}

async function scanFile(
  file: ScanFile,
  { checkPatterns }: ScanOptions,
  report: ScanReport,
): Promise<void> {
  const text = file.read();
  if (text === undefined || text.slice(0, 8000).includes('\0')) return;
  if (text.length > LIMITS.inputFileBytes) {
    report.warnings.push(`${file.path} was not scanned: it is larger than the limit of 5 MB.`);
    return;
  }
  const found = checkPatterns.secrets ? await findSecrets(file.path, text) : [];
  const source =
    checkPatterns.injection && isSourceFile(file.path) ? parseSource(file.path, text) : undefined;
  if (source?.problem)
    report.warnings.push(`${source.problem}. The file was not checked for injection.`);
  else if (source) found.push(...findInjections(source));
  if (checkPatterns.secrets || (source && !source.problem)) report.filesScanned++;
  const lines = found.length > 0 ? text.split('\n') : [];
  for (const finding of found) {
    if (isWaived(finding, lines)) report.waived++;
    else report.findings.push(finding);
  }
}

/**
 * A workspace member's packages are in a lock file above it. With no lock file at all, one folder
 * is left to say so.
 */
function foldersToAudit(root: string, packages: readonly string[]): string[] {
  const manifests = packages.filter((folder) => statIfPresent(path.join(folder, 'package.json')));
  const locked = manifests.flatMap(
    (folder) =>
      selfAndAncestors(folder).find(
        (above) =>
          (above === folder || above === root || isInside(root, above)) && lockFileIn(above),
      ) ?? [],
  );
  return locked.length > 0 ? [...new Set(locked)] : manifests.slice(0, 1);
}

async function auditPackages(options: ScanOptions, report: ScanReport): Promise<void> {
  const { root, packages, env, signal, sameDependencies } = options;
  for (const folder of foldersToAudit(root, packages)) {
    const result = await audit(root, folder, { env, signal });
    if ('failed' in result) {
      if (sameDependencies) continue;
      const where = folder === root ? '' : ` in ${portablePath(root, folder)}`;
      report.warnings.push(
        `npm audit could not run${where}, so dependencies were not checked: ${result.failed}`,
      );
      report.audit = 'could-not-run';
    } else {
      report.findings.push(...result);
      if (report.audit === 'not-run') report.audit = 'ran';
    }
  }
}

/** Looks for secrets, injection and vulnerable dependencies. */
export async function scan(options: ScanOptions): Promise<ScanReport> {
  const report: ScanReport = {
    findings: [],
    warnings: [],
    filesScanned: 0,
    waived: 0,
    audit: 'not-run',
  };
  const isIgnored = ignoreTest(options.ignoreFiles);
  for (const file of options.files)
    if (!isIgnored(file.path)) await scanFile(file, options, report);
  if (options.checkPatterns.npmAudit) await auditPackages(options, report);
  report.findings.sort(worstFirst);
  return report;
}

export function checkedAnything({ filesScanned, audit }: ScanReport): boolean {
  return filesScanned > 0 || audit === 'ran';
}

export function hasHighFinding(report: ScanReport): boolean {
  return report.findings.some(isHigh);
}

/**
 * "12 files scanned, dependencies audited: 1 high, 2 medium." It claims nothing about an audit that
 * did not run.
 */
export function summarizeScan({ findings, filesScanned, waived, audit }: ScanReport): string {
  const counts = SEVERITIES.map((severity) => [
    findings.filter((found) => found.severity === severity).length,
    severity,
  ]);
  const found = counts
    .flatMap(([count, severity]) => (count ? `${count} ${severity}` : []))
    .join(', ');
  const audited = {
    ran: ', dependencies audited',
    'could-not-run': ', dependencies NOT audited',
    'not-run': '',
  }[audit];
  return `${plural(filesScanned, 'file')} scanned${audited}: ${found || 'no findings'}${waived ? ` (${waived} waived by a comment)` : ''}.`;
}
