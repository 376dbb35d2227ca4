import { CONFIG_FILE } from '../core/project-paths.js';
import { titleOf } from '../core/scenario.js';
import { oneLine, plural } from '../core/text.js';
import type { Terminal } from '../system/terminal.js';
import type { Proposal } from '../verdicts/masks/propose.js';
import { labelledLines } from '../verdicts/questions/question-view.js';

export function showProposal(
  terminal: Terminal,
  { screens, noisy, masks }: Proposal,
  isWritten: boolean,
): void {
  const { c } = terminal;
  const { fact } = labelledLines(terminal);
  if (noisy.length === 0)
    return void terminal.text(
      `Nothing differs between the two runs, on ${plural(screens, 'screen')}.`,
    );
  terminal.text(
    `${noisy.length} of ${plural(screens, 'screen')} differed between two runs of the same code.`,
  );
  for (const { row, differences, remarks } of noisy) {
    terminal.line();
    const title = titleOf({ name: row.scenarioTitle, example: row.example });
    terminal.text(oneLine(`${row.checkId} · ${title} · ${row.scenarioFile}`), {
      lead: '  ',
      paint: c.bold,
    });
    fact('Differs', differences.map(oneLine).join('\n'));
    for (const remark of remarks) fact('To do', remark);
  }
  if (masks.length === 0) return;
  terminal.line();
  terminal.text(`${isWritten ? 'Added to' : 'Masks for'} evidence.mask in ${CONFIG_FILE}:`);
  for (const { selector, screens: count } of masks)
    terminal.line(`  ${oneLine(selector)}  ${c.dim(`(${plural(count, 'screen')})`)}`);
  terminal.line();
  terminal.text(
    isWritten
      ? 'Run `cabinet-verify masks` again to see what is left.'
      : 'Add --write to add them. No judge sees what a mask hides.',
  );
}

export function proposalAsJson({ screens, noisy, masks }: Proposal, written: boolean): object {
  const differing = noisy.map(({ row: { scenarioFile, scenarioTitle, checkId }, ...found }) => ({
    scenarioFile,
    scenarioTitle,
    checkId,
    ...found,
  }));
  return { screens, differing, masks: masks.map(({ selector }) => selector), written };
}
