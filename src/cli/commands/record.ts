import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command
    .description('write a flow by using the app')
    .argument('[name]', 'the flow, saved as flows/<name>.yaml (default: recording)')
    .argument('[route]', 'where to start (default: /)')
    .option('--role <role>', "sign in first, through the project's sign-in handler")
    .option('--append', 'replay the flow, and go on from its end')
    .option('--variant <name>', 'in this variant of the config file (default: the first)')
    .action(async (name, route, flags) =>
      (await import('../record-command.js')).recordCommand({ name, route, ...flags }, context),
    );
};
