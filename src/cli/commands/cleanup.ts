import { EXIT } from '../../core/exit-codes.js';
import { redactor } from '../../core/redact.js';
import { duration, uncoloured } from '../../core/text.js';
import { cleanupCommand } from '../../setup/cleanup.js';
import { runCommand } from '../../system/subprocess.js';
import type { DefineCommand } from '../context.js';
import { withRun } from '../with-run.js';

export const define: DefineCommand = (command, context) => {
  command
    .option('--dry-run', 'only show the command')
    .action(async ({ dryRun }: { dryRun?: boolean }) => {
      const { stdout, stderr } = context;
      const settings = await context.settings();
      const redact = redactor(settings.secrets);
      if (dryRun) return stdout.text(redact(cleanupCommand(settings).command));
      // Under the lock, because a run that is under way still needs its data.
      const { exitCode } = await withRun(context, {}, async (run) => {
        const { command: line, timeoutMs } = cleanupCommand(settings);
        stderr.text(redact(line), { lead: '> ', paint: stderr.c.dim });
        const result = await runCommand(line, {
          cwd: settings.paths.root,
          env: run.childEnv,
          timeoutMs,
          signal: run.stopped,
        });
        if (result.output.trim()) stdout.text(redact(uncoloured(result.output).trimEnd()));
        if (result.exitCode === 0) return { failures: 0, unfinished: 0, finished: 1 };
        const reason = result.timedOut
          ? `did not end within ${duration(timeoutMs)}. Raise cleanup.timeoutMs`
          : `failed (exit code ${result.exitCode ?? 'none'})`;
        stderr.text(`The cleanup command ${reason}. Test data may be left.`, {
          paint: stderr.c.red,
        });
        return { failures: 1, unfinished: 0, finished: 0 };
      });
      if (exitCode === EXIT.passed)
        stdout.text('Cleaned up.', { lead: '✓ ', paintLead: stdout.c.green });
    });
};
