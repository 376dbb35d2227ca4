import { InvalidArgumentError, Option } from 'commander';
import { PHASE_NUMBER, PHASES, type Phase } from '../../workflow/critique/phases.js';
import type { DefineCommand } from '../context.js';
import type { CritiqueFlags } from '../critique-command.js';
import { addSkipFlags } from '../skip-critique.js';

function phaseNamed(text: string): Phase {
  const phase = PHASES.find((known) => [known, PHASE_NUMBER[known]].includes(text));
  if (phase) return phase;
  throw new InvalidArgumentError('It must be post-code (5.5) or post-test (6.5).');
}

export const define: DefineCommand = (command, context) => {
  command
    .description("review a task's change against a checklist, before the tests and after them")
    .argument('<task-id>')
    .option('--phase <phase>', 'post-code or post-test; default: whatever has yet to pass', phaseNamed)
    .option('--checklist <file>', "the project's own checklist, in YAML or Markdown")
    .option('--base <ref>', 'what the work is compared with; default: where the branch left the main one')
    .option('--json', "print the phase's open questions with their evidence, instead of asking")
    .addOption(new Option('--answers <file>', 'submit answers from a JSON file').conflicts(['defer', 'summary']))
    .option('--defer', 'never wait: leave the questions open, to answer later')
    .addOption(new Option('--summary', 'print where both phases stand, as Markdown').conflicts('defer'));
  addSkipFlags(command).action(async (taskId: string, flags: CritiqueFlags) => {
    const { critiqueCommand } = await import('../critique-command.js');
    await critiqueCommand(taskId, flags, context);
  });
};
