import { SMOKE_NOTE } from '../../core/entries.js';
import type { Adapter } from './port.js';

export const smokeAdapter: Adapter = {
  instant: true,
  ask: async () => ({ reason: 'smoke', why: SMOKE_NOTE }),
};

export const deferAdapter: Adapter = {
  instant: true,
  ask: async () => ({ reason: 'deferred', why: 'Deferred: left as an open question.' }),
};
