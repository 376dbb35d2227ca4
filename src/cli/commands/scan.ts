import fs from 'node:fs';
import path from 'node:path';
import { readGateConfig } from '../../config/gate-config.js';
import { workTreeRoot } from '../../config/project-dir.js';
import { UserError } from '../../core/errors.js';
import { EXIT } from '../../core/exit-codes.js';
import { redactor, redactValues } from '../../core/redact.js';
import { Changes } from '../../system/changes.js';
import { dependencyChanges } from '../../workflow/scan/dependencies.js';
import { describeFinding, isHigh } from '../../workflow/scan/finding.js';
import {
  changedFilesToScan,
  checkedAnything,
  hasHighFinding,
  scan,
  summarizeScan,
} from '../../workflow/scan/scan.js';
import { filesToScan } from '../../workflow/scan/targets.js';
import type { Context, DefineCommand } from '../context.js';

async function chooseFiles(context: Context, paths: string[], staged: boolean) {
  const projectDir = (await context.settings()).paths.root;
  const root = workTreeRoot(projectDir);
  if (paths.length > 0) {
    if (staged)
      throw new UserError('--staged scans all that is staged. Drop it, or drop the paths.');
    const targets = paths.map((target) =>
      path.resolve(fs.realpathSync.native(context.host.cwd), target),
    );
    const packages = targets.filter((target) =>
      fs.existsSync(path.join(target, 'package-lock.json')),
    );
    return { root, files: filesToScan(root, projectDir, targets), packages };
  }
  const packages = [root, projectDir];
  if (!staged) return { root, files: filesToScan(root, projectDir, [root]), packages };
  const changes = new Changes(projectDir, { staged });
  return {
    root,
    files: changedFilesToScan(changes),
    packages,
    sameDependencies: dependencyChanges(changes).length === 0,
  };
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('[path...]', 'files or folders (default: the whole work tree)')
    .option('--staged', 'scan what the next commit will hold')
    .option(
      '--if-enabled',
      'do nothing if security.scanBeforeCommit is off; for the pre-commit hook',
    )
    .option('--json', 'print the findings as JSON')
    .action(
      async (paths: string[], flags: { staged?: boolean; ifEnabled?: boolean; json?: boolean }) => {
        const { staged = false, json } = flags;
        const settings = await context.settings();
        const { security } = readGateConfig(settings.paths.root);
        if (flags.ifEnabled && !security.scanBeforeCommit)
          return context.stderr.text('Nothing was scanned: security.scanBeforeCommit is off.');
        const found = await scan({
          ...(await chooseFiles(context, paths, staged)),
          ...security,
          env: context.host.env,
        });
        const report = redactValues(
          found,
          redactor(settings.secrets),
          new Set(['file', 'severity', 'rule', 'audit']),
        );
        const { stdout, stderr } = context;

        // A commit may well hold nothing to scan, such as one that only deletes.
        if (!checkedAnything(report) && !staged) {
          context.exitCode = EXIT.incomplete;
          report.warnings.push(
            'Nothing was checked. Look at the paths, security.checkPatterns and security.ignoreFiles.',
          );
        } else if (hasHighFinding(report) && security.blockOnHigh) context.exitCode = EXIT.failed;
        else if (hasHighFinding(report))
          report.warnings.push('High findings do not fail, because security.blockOnHigh is off.');

        for (const warning of report.warnings) stderr.warn(warning);
        if (json) return context.json(report);
        for (const finding of report.findings) {
          stdout.text(
            describeFinding(finding),
            isHigh(finding) ? { lead: '✗ ', paint: stdout.c.red } : { lead: '· ' },
          );
        }
        stdout.text(summarizeScan(report), { paint: stdout.c.bold });
      },
    );
};
