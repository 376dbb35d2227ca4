import type { DefineCommand } from '../context.js';

/** For help only. `main` answers the hook itself, before any of this is loaded. */
export const define: DefineCommand = (command) => {
  command.option(
    '--project <folder>',
    "the project folder, relative to the root of the event's work tree",
  );
};
