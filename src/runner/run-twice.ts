import { isRow, type Row } from '../core/entries.js';
import type { Run } from '../run/run.js';
import { runWalkthroughs, type WalkthroughOptions } from './run-walkthroughs.js';

/** Runs the selection twice, and gives the two rows of each question that both runs reached. */
export async function runTwice(
  run: Run,
  options: Omit<WalkthroughOptions, 'retry'>,
): Promise<[Row, Row][]> {
  await runWalkthroughs(run, { ...options, retry: 0, command: 'masks', rounds: 2 });
  const attempts = new Map<string, Row[][]>();
  for (const entry of run.ledger.entries) {
    if (entry.kind === 'scenario-start')
      attempts.set(entry.scenario, [...(attempts.get(entry.scenario) ?? []), []]);
    else if (isRow(entry) && entry.by === 'smoke' && entry.evidence)
      attempts.get(entry.scenario)?.at(-1)?.push(entry);
  }
  return [...attempts.values()].flatMap(([first = [], second = []]) =>
    first.flatMap((row, at): [Row, Row][] =>
      second[at]?.checkId === row.checkId ? [[row, second[at]]] : [],
    ),
  );
}
