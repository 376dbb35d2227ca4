import { titleOf } from '../../core/scenario.js';
import { plural } from '../../core/text.js';
import { plannedChecks } from '../../scenarios/checklist.js';
import { select } from '../../scenarios/selection.js';
import type { DefineCommand } from '../context.js';
import { addSelectionFlags, type SelectionFlags } from '../selection-flags.js';

export const define: DefineCommand = (command, context) => {
  addSelectionFlags(command)
    .option('--json', 'print JSON')
    .action(async (paths: string[], flags: SelectionFlags & { json?: boolean }) => {
      const { root } = (await context.settings()).paths;
      const { scenarios } = select({ ...flags, paths, names: flags.name }, context.host.cwd, root);
      const listed = scenarios.map((scenario) => {
        const { file, line, name, tags, example } = scenario;
        return {
          file,
          line,
          name,
          tags,
          example,
          checks: plannedChecks(root, scenario).map(({ checkId, pathHash }) => ({
            checkId,
            pathHash,
          })),
        };
      });
      if (flags.json) return context.json(listed);
      const { stdout } = context;
      for (const scenario of listed) {
        stdout.text(`${scenario.file}:${scenario.line} ${titleOf(scenario)}`);
        const facts = [
          scenario.tags.join(' '),
          scenario.checks.map((check) => check.checkId).join(', '),
        ].filter(Boolean);
        if (facts.length > 0) stdout.text(facts.join(' · '), { lead: '    ', paint: stdout.c.dim });
      }
      stdout.line(plural(listed.length, 'scenario'));
    });
};
