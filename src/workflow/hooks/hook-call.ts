import type { Env } from '../../core/host.js';
import type { Place } from './locate.js';
import type { HookEvent } from './protocol.js';

/** What each event's handler is given. */
export interface HookCall {
  event: HookEvent;
  place: Place;
  env: Env;
}
