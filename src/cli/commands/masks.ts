import { addMasks } from '../../config/add-masks.js';
import type { Row } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { EvidenceStore } from '../../ledger/evidence-store.js';
import { proposalAsJson, showProposal } from '../../report/masks.js';
import { showRow } from '../../report/row-view.js';
import { runTwice } from '../../runner/run-twice.js';
import { proposeMasks } from '../../verdicts/masks/propose.js';
import type { Context, DefineCommand } from '../context.js';
import { addSelectionFlags, type SelectionFlags } from '../selection-flags.js';
import { withRun } from '../with-run.js';

interface Flags extends SelectionFlags {
  write?: boolean;
  json?: boolean;
}

async function findMasks(paths: string[], flags: Flags, context: Context): Promise<void> {
  const settings = {
    ...(await context.settings()),
    smoke: true,
    skipFreshPasses: false,
    onlyCaptures: true,
    findsMasks: true,
  };
  const own = { ...context, settings: async () => settings };
  let pairs: [Row, Row][] = [];
  const { results, stop, exitCode } = await withRun(own, { graceMs: 0 }, async (run) => {
    run.terminal.text('Running the walkthroughs twice. Nothing is asked.', {
      paint: run.terminal.c.dim,
    });
    run.onEntry(
      (entry) =>
        'verdict' in entry && entry.verdict === 'auto:fail' && showRow(run.terminal, entry),
    );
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
      throw new UserError(
        'The selection has no question about a screen, so there is nothing to compare.',
      );
    return context.error('No question was reached in both runs, so there is nothing to compare.');
  }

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
    .option('--write', 'add the masks to the config file')
    .option('--json', 'print JSON')
    .action((paths: string[], flags: Flags) => findMasks(paths, flags, context));
};
