import type { Row } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import type { Context, DefineCommand } from '../context.js';
import { addSelectionFlags, type SelectionFlags } from '../selection-flags.js';

interface Flags extends SelectionFlags {
  write?: boolean;
  json?: boolean;
}

async function findMasks(paths: string[], flags: Flags, context: Context): Promise<void> {
  const [{ withRun }, { showRow }, { runTwice }] = await Promise.all([
    import('../with-run.js'),
    import('../../report/row-view.js'),
    import('../../runner/run-twice.js'),
  ]);
  const settings = { ...(await context.settings()), smoke: true, skipFreshPasses: false, findsMasks: true };
  const own = { ...context, settings: async () => settings };
  let pairs: [Row, Row][] = [];
  const { results, stop, exitCode } = await withRun(own, { graceMs: 0 }, async (run) => {
    run.terminal.text('Running the walkthroughs twice. Nothing is asked.', { paint: run.terminal.c.dim });
    run.onEntry((entry) => 'verdict' in entry && entry.verdict === 'auto:fail' && showRow(run.terminal, entry));
    // Steps read their fixtures by relative paths, whichever subfolder the command was typed in.
    process.chdir(settings.paths.root);
    pairs = await runTwice(run, { ...flags, paths, names: flags.name, loader: 'tsx' });
    return undefined;
  });
  context.exitCode = exitCode;
  if (results && stop) context.error(stop.message);
  if (!results || stop) return;
  if (pairs.length === 0) {
    if (exitCode === 0)
      throw new UserError('The selection has no question about a screen, so there is nothing to compare.');
    return context.error('No question was reached in both runs, so there is nothing to compare.');
  }

  const [{ EvidenceStore }, { proposeMasks }, { addMasks }, { showProposal, proposalAsJson }] = await Promise.all([
    import('../../ledger/evidence-store.js'),
    import('../../verdicts/masks/propose.js'),
    import('../../config/add-masks.js'),
    import('../../report/masks.js'),
  ]);
  const proposal = proposeMasks(new EvidenceStore(settings.paths), pairs);
  const isWritten = Boolean(flags.write) && proposal.masks.length > 0;
  if (isWritten)
    addMasks(
      settings.paths.root,
      proposal.masks.map(({ selector }) => selector),
    );
  if (flags.json) context.json(proposalAsJson(proposal, isWritten));
  else showProposal(context.stdout, proposal, isWritten);
}

export const define: DefineCommand = (command, context) => {
  addSelectionFlags(command)
    .description('run walkthroughs twice, name what differs, and propose masks for it')
    .option('--write', 'add the masks to the config file')
    .option('--json', 'print JSON')
    .action((paths: string[], flags: Flags) => findMasks(paths, flags, context));
};
