import type { Command } from 'commander';

export interface SelectionFlags {
  tags?: string[];
  name?: string[];
  variant?: string[];
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** How `run` and `list` choose scenarios. */
export function addSelectionFlags(command: Command): Command {
  return command
    .argument('[paths...]', 'files or folders, each with an optional :line; default: all')
    .option(
      '-t, --tags <expression>',
      'only scenarios whose tags match, as in "@free and not @manual"',
      repeated,
    )
    .option('-n, --name <regexp>', 'only scenarios whose name matches', repeated)
    .option('--variant <name>', 'only in this variant of the config file', repeated);
}
