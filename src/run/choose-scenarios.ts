import { displayOf } from '../config/settings.js';
import type { RunStart } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import { byFile } from '../scenarios/catalog.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { adoptedSuiteIn } from '../scenarios/playwright-suite.js';
import { nothingMatched, type Selected, type Selection, select } from '../scenarios/selection.js';
import { readCodeState } from '../system/fingerprint.js';
import { followMoves, readWalkthroughs } from '../verdicts/moves.js';
import { scenarioStatus } from '../verdicts/status.js';
import type { Run } from './run.js';

export interface Choosing extends Selection {
  /** Only scenarios whose latest result is a failure or an I. */
  failed?: boolean;
  shard?: { index: number; total: number };
  /** Only the first that matches: one example row, in one variant. */
  first?: boolean;
}

function onlyFailed(run: Run, { catalog, scenarios }: Selected) {
  const { root } = run.settings.paths;
  const files = byFile(catalog.scenarios);
  const today = {
    history: run.history,
    code: readCodeState(root),
    display: displayOf(run.settings),
  };
  const failed = scenarios.filter(
    (scenario) =>
      scenarioStatus(scenario, plannedChecks(root, scenario), files.get(scenario.file) ?? [], today)
        .status === 'has-issues',
  );
  if (failed.length > 0) return failed;
  throw new UserError(
    "Nothing matched --failed: no scenario's latest result is a failure or an I.",
  );
}

/** The scenarios of this run. A shard may have none; a selection may not. */
export function chooseScenarios(
  run: Run,
  choosing: Choosing,
): Selected & { shard?: RunStart['shard'] } {
  const selected = select(choosing, run.host.cwd, run.settings.paths.root);
  if (selected.scenarios.length === 0)
    throw nothingMatched(choosing, selected.catalog, adoptedSuiteIn(run.settings.paths.root));
  followMoves(run.history, () => readWalkthroughs(run.settings.paths.root, selected.catalog));
  const scenarios = choosing.failed ? onlyFailed(run, selected) : selected.scenarios;
  const { shard } = choosing;
  if (!shard) return { ...selected, scenarios: choosing.first ? scenarios.slice(0, 1) : scenarios };
  // Round-robin by position alone, so that machines with different ledgers agree. `of` lets a merge
  // see that they did.
  const of = shortHash(scenarios.map((scenario) => scenario.key).join());
  return {
    ...selected,
    scenarios: scenarios.filter((_, at) => at % shard.total === shard.index - 1),
    shard: { ...shard, of },
  };
}
