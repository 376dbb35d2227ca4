import type * as messages from '@cucumber/messages';
import { LIMITS } from '../core/limits.js';

interface Fault {
  line: number;
  problem: string;
}

const MEGABYTE = 1024 * 1024;

function sizeOf(steps: readonly messages.Step[]): number {
  const cellsOf = (step: messages.Step) => step.dataTable?.rows.flatMap((row) => row.cells) ?? [];
  const texts = steps.flatMap((step) => [
    step.text,
    step.docString?.content ?? '',
    ...cellsOf(step).map((cell) => cell.value),
  ]);
  return texts.reduce((sum, text) => sum + text.length + 1, 0);
}

/**
 * An Examples table with no rows runs nothing, and says nothing. One with too many is refused
 * before its rows are written out, which would use up the memory.
 */
export function outlineFaults(feature: messages.Feature): Fault[] {
  const faults: Fault[] = [];
  const total = { steps: 0, size: 0 };
  const isTooLarge = () => total.steps > LIMITS.featureSteps || total.size > LIMITS.featureBytes;
  const visit = (
    children: readonly messages.FeatureChild[],
    outer: { steps: number; size: number },
  ) => {
    let shared = outer;
    for (const { background, rule, scenario } of children) {
      if (background)
        shared = {
          steps: shared.steps + background.steps.length,
          size: shared.size + sizeOf(background.steps),
        };
      if (rule) visit(rule.children, shared);
      if (!scenario || isTooLarge()) continue;
      for (const { tableBody, location, keyword } of scenario.examples) {
        const problem = `this "${keyword}:" table has no rows under its header, so nothing would run for it. Add a row, or remove it.`;
        if (tableBody.length === 0) faults.push({ line: location.line, problem });
      }
      const rows = Math.max(
        1,
        scenario.examples.reduce((sum, { tableBody }) => sum + tableBody.length, 0),
      );
      total.steps += rows * (shared.steps + scenario.steps.length);
      total.size += rows * (shared.size + sizeOf(scenario.steps));
      const limit = `${LIMITS.featureSteps} steps or ${LIMITS.featureBytes / MEGABYTE} MB`;
      const problem = `past the limit of ${limit}, with Backgrounds and examples written out. Split the file.`;
      if (isTooLarge()) faults.push({ line: scenario.location.line, problem });
    }
  };
  visit(feature.children, { steps: 0, size: 0 });
  return faults;
}
