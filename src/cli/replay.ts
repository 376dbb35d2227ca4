// The process in which `record` replays a flow. It makes a plain run, and says how its last screen
// differs from the recorded one.
import { once } from 'node:events';
import { compareEnd, type EndState } from '../record/end-state.js';
import { guest } from '../runner/visitor.js';
import { main } from './main.js';

const [{ end }] = (await once(process, 'message')) as [{ end?: EndState }];
if (end)
  guest.visitor = {
    prepare: async () => {},
    async takeOver(session) {
      // The recording was of the first variant alone.
      guest.visitor = undefined;
      const difference = await compareEnd(session, end);
      await new Promise((sent) => process.send?.(difference, undefined, undefined, sent));
    },
  };
await main(['run', '--workers', '1', ...process.argv.slice(2)]);
