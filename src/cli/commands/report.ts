import { EXIT } from '../../core/exit-codes.js';
import type { Damage } from '../../ledger/reader.js';
import type { Context, DefineCommand } from '../context.js';

async function warnOfDamage(context: Context, damage: readonly Damage[]): Promise<void> {
  const { describeDamage } = await import('../../ledger/reader.js');
  for (const line of damage) context.stderr.warn(describeDamage(line));
}

export const define: DefineCommand = (command, context) => {
  command.description('show what the ledger holds');
  command
    .command('last')
    .description('the latest run, or a named one: failures first')
    .argument('[runId]')
    .option('--json', 'print JSON')
    .action(async (runId: string | undefined, flags: { json?: boolean }) => {
      const [{ findRun }, { runAsJson, showRun }] = await Promise.all([
        import('../../report/stored-run.js'),
        import('../../report/last.js'),
      ]);
      const run = findRun((await context.settings()).paths.root, runId);
      await warnOfDamage(context, run.damage);
      if (flags.json) context.json(runAsJson(run));
      else showRun(context.stdout, run);
    });
  command
    .command('status')
    .description('where each scenario stands, across all runs')
    .option('--check', 'exit 1 unless every scenario is clean')
    .option('--json', 'print JSON')
    .action(async (flags: { check?: boolean; json?: boolean }) => {
      const [{ projectStatus, showStatus, statusAsJson }, { loadHistory }] = await Promise.all([
        import('../../report/status.js'),
        import('../../ledger/load.js'),
      ]);
      const settings = await context.settings();
      const history = loadHistory(settings.paths.root);
      await warnOfDamage(context, history.damage);
      const status = projectStatus(settings, history);
      if (flags.json) context.json(statusAsJson(status));
      else showStatus(context.stdout, status);
      if (flags.check && !status.clean) context.exitCode = EXIT.failed;
    });
};
