import { OUTPUTS } from '../../core/project-paths.js';
import { redactor } from '../../core/redact.js';
import { plural } from '../../core/text.js';
import { showRow, withoutSecrets } from '../../report/row-view.js';
import { signoffWarnings } from '../../report/signoff-warnings.js';
import { holdsOnlyResults } from '../../verdicts/merged-runs.js';
import { signOff } from '../../verdicts/signoff.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command
    .option('--prune', 'remove the sign-offs and pictures that later ones have superseded', true)
    .option('--no-prune', 'keep them, so that a screen that goes back to an earlier state passes')
    .option('--json', 'print JSON')
    .action(async (flags: { prune?: boolean; json?: boolean }) => {
      const settings = await context.settings();
      // CI's artifact has the baselines' pictures without their verdicts, so none looks needed.
      const prune = Boolean(flags.prune) && !holdsOnlyResults(settings.paths.root);
      const result = signOff(settings, { prune });
      const { standing, added, outdated } = result;
      const warnings = signoffWarnings(result, settings);
      const removed = prune ? outdated : [];
      if (flags.json) {
        const rows = added.map(({ scenarioFile: file, checkId, verdict, by }) => ({
          file,
          checkId,
          verdict,
          by,
        }));
        return context.json({ standing: standing.length, added: rows, removed, warnings });
      }
      const { stdout } = context;
      const redact = redactor(settings.secrets);
      for (const row of added)
        showRow(stdout, { ...withoutSecrets(row, redact), screenshotPath: null });
      const summary = [
        standing.length === 0
          ? 'There is no verdict to sign off.'
          : `${OUTPUTS.signoffs}/ holds ${plural(standing.length, 'standing verdict')}, ${added.length || 'none'} of them new.`,
        removed.length > 0 && `Removed ${plural(removed.length, 'superseded file')}.`,
        added.length + removed.length > 0 && 'Commit the folder.',
      ];
      stdout.text(summary.filter(Boolean).join(' '), { paint: stdout.c.bold });
      for (const warning of warnings) context.stderr.warn(warning);
    });
};
