import { findProjectDir } from '../../config/project-dir.js';
import { UserError } from '../../core/errors.js';
import { select } from '../../scenarios/selection.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command
    .command('compile')
    .description('print the Gherkin that a flow compiles to')
    .argument('<flow>', 'its path or its name')
    .action(async (flow: string) => {
      const { cwd, stdout } = context.host;
      const { sources } = select({ paths: [flow] }, cwd, findProjectDir(cwd)).catalog;
      const [source] = sources;
      if (!source?.flow || sources.length > 1) {
        throw new UserError(
          `${flow} is not one flow. Give a .yaml, .yml or .json file, or a flow's name.`,
        );
      }
      stdout.write(source.text);
    });
};
