import type { GherkinDocument, Pickle } from '@cucumber/messages';

/** The line of a pickle's scenario, or of its example row. */
export function pickleLine(document: GherkinDocument, pickle: Pickle): number {
  const children =
    document.feature?.children.flatMap((child) => child.rule?.children ?? child) ?? [];
  const scenario = children.find((child) => child.scenario?.id === pickle.astNodeIds[0])?.scenario;
  const row = scenario?.examples
    .flatMap((examples) => examples.tableBody)
    .find(({ id }) => id === pickle.astNodeIds[1]);
  return (row ?? scenario)?.location.line ?? 0;
}
