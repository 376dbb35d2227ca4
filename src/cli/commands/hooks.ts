import path from 'node:path';
import { OUTPUTS, portablePath } from '../../core/project-paths.js';
import { tryGit } from '../../system/git.js';
import { launcherPath } from '../../workflow/hooks/command-line.js';
import { addSettings, removeSettings } from '../../workflow/hooks/install/claude-settings.js';
import type { Edit } from '../../workflow/hooks/install/edited-file.js';
import { addInstructions, removeInstructions } from '../../workflow/hooks/install/instructions.js';
import { addPreCommit, removePreCommit } from '../../workflow/hooks/install/pre-commit.js';
import { locate, type Place } from '../../workflow/hooks/locate.js';
import type { Context, DefineCommand } from '../context.js';

function apply({ stdout, stderr, host }: Context, edits: readonly Edit[]): void {
  for (const edit of edits) {
    edit.apply();
    const paintLead = edit.outcome === 'unchanged' ? stdout.c.dim : stdout.c.green;
    stdout.text(portablePath(host.cwd, edit.file), { lead: edit.outcome.padEnd(11), paintLead });
    if (edit.warning) stderr.warn(edit.warning);
  }
}

function warnOfLimits({ stderr }: Context, place: Place): void {
  if (!place.inGit)
    stderr.warn(
      'This is no git repository, or it ignores this folder, so the hooks cannot see changes to the code. Run `git init`.',
    );
  else if (
    !tryGit(place.projectDir, [
      'check-ignore',
      `${OUTPUTS.reports}/run-2000-01-01T00-00-00-000Z.jsonl`,
    ])
  )
    stderr.warn(
      `git does not ignore what \`done\` writes, so an agent would commit it. Run \`cabinet-verify init\`, which adds that to .gitignore.`,
    );
  if (path.isAbsolute(launcherPath(place))) {
    stderr.warn(
      'cabinet-verify is not installed in this repository, so the hooks name its path on this machine. Before you share them, add it as a dependency and install them again.',
    );
  }
}

export const define: DefineCommand = (command, context) => {
  command
    .command('install')
    .description('add our hooks to .claude/settings.json, and a section to CLAUDE.md')
    .option(
      '--git',
      'instead, add a pre-commit hook that runs `validate before-commit` and `scan --staged`',
    )
    .action(async (flags: { git?: boolean }) => {
      const place = locate(context.host.cwd);
      apply(
        context,
        flags.git ? [addPreCommit(place)] : [addSettings(place), addInstructions(place)],
      );
      context.stdout.text(
        flags.git
          ? 'Each commit now runs `validate before-commit` and `scan --staged` first.'
          : 'The hooks apply from the next Claude Code session. `cabinet-verify workflow status` shows what they do.',
      );
      warnOfLimits(context, place);
    });
  command
    .command('uninstall')
    .description('remove all that `hooks install` added, and nothing else')
    .option('--git', 'remove only the pre-commit hook')
    .action(async (flags: { git?: boolean }) => {
      const place = locate(context.host.cwd);
      const edits = [
        ...(flags.git ? [] : [removeSettings(place), removeInstructions(place)]),
        removePreCommit(place),
      ];
      const changes = edits.filter(
        (edit): edit is Edit => edit !== undefined && edit.outcome !== 'unchanged',
      );
      apply(context, changes);
      if (changes.length === 0) context.stdout.text('No hook of ours is installed here.');
    });
};
