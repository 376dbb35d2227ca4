// The process that makes the next run of `run --watch`. It gets ready, and then waits for its
// arguments.
import { hostOf } from '../core/host.js';
import type { Loader } from '../runner/worker-launch.js';
import type { Order } from '../watch/standby-run.js';
import { main } from './main.js';

const interrupt = () =>
  process.listenerCount('SIGINT') > 0 ? process.emit('SIGINT') : process.exit();
const ordered = new Promise<string[]>((resolve) => {
  process.on('message', (order: Order) => ('args' in order ? resolve(order.args) : interrupt()));
});
process.on('disconnect', interrupt);

const { warmUp } = await import('../watch/warm-up.js');
await Promise.all([import('./program.js'), import('./commands/run.js')]);
// Whatever is wrong, the run meets it again, and reports it.
await warmUp(hostOf(process), process.argv[2] as Loader).catch(() => {});
process.send?.('ready');
await main(await ordered);
