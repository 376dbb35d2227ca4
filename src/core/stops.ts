import type { Stop } from './entries.js';

export const INTERRUPTED: Stop = { cause: 'SIGINT', message: 'Interrupted.' };
export const TERMINAL_CLOSED: Stop = { cause: 'no-terminal', message: 'The terminal was closed.' };
