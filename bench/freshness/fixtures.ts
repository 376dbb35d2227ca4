import { EVENTS } from './event-changes.js';
import type { Fixture } from './fixture.js';
import { HIDDEN } from './hidden-changes.js';
import { STILL } from './still-changes.js';

export const FIXTURES: Record<string, Fixture> = { still: STILL, hidden: HIDDEN, events: EVENTS };
