// The process in which `compare` captures the work tree, or the base.
import { once } from 'node:events';
import type { SideRequest } from '../compare/side.js';
import { walkSide } from '../compare/walk-side.js';
import { explain } from '../core/errors.js';
import { hostOf } from '../core/host.js';

const [request] = (await once(process, 'message')) as [SideRequest];
const reply = await walkSide(hostOf(process), request).catch((error) => ({
  error: explain(error) ?? error.stack,
}));
// A project's steps may have left timers or sockets open.
process.send?.(reply, undefined, undefined, () => process.exit());
