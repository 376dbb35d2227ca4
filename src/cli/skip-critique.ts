import { type Command, Option } from 'commander';

export interface SkipFlags {
  skipCritique?: boolean;
  skipReview?: boolean;
  /** False after `--no-critique`. */
  critique?: boolean;
}

export function addSkipFlags(command: Command): Command {
  return command
    .option(
      '--skip-critique',
      'skip both phases of the self-critique, on the record (also --no-critique, --skip-review)',
    )
    .addOption(new Option('--no-critique').hideHelp())
    .addOption(new Option('--skip-review').hideHelp());
}

export function skipsCritique({ skipCritique, skipReview, critique }: SkipFlags): boolean {
  return Boolean(skipCritique || skipReview || critique === false);
}
