import { handleEvent } from '../../github/event.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, { host, stdout }) => {
  command.action(() => handleEvent(host, (line) => stdout.text(line)));
};
