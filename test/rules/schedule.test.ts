import { expect, test } from 'vitest';
import { autoWorkers, sharedLimits } from '../../src/run/schedule.js';

const GIB = 2 ** 30;

test.each([
  { scenarios: 1, cores: 2, gib: 16, workers: 1 },
  { scenarios: 14, cores: 2, gib: 16, workers: 2 },
  { scenarios: 15, cores: 2, gib: 16, workers: 3 },
  { scenarios: 200, cores: 2, gib: 16, workers: 3 },
  { scenarios: 200, cores: 2, gib: 2, workers: 2 },
  { scenarios: 200, cores: 4, gib: 0.5, workers: 1 },
  { scenarios: 6, cores: 16, gib: 64, workers: 3 },
  { scenarios: 200, cores: 16, gib: 64, workers: 8 },
])(
  '$scenarios scenarios on $cores cores and $gib GiB get $workers workers',
  ({ scenarios, cores, gib, workers }) => {
    expect(autoWorkers(scenarios, { cores, memory: gib * GIB })).toBe(workers);
  },
);

test.each([
  { wanted: 'auto', scenarios: 200, cores: 2, gib: 16, busy: 3, underWay: 8 },
  { wanted: 'auto', scenarios: 2, cores: 2, gib: 16, busy: 2, underWay: 2 },
  { wanted: 'auto', scenarios: 200, cores: 4, gib: 0.5, busy: 1, underWay: 1 },
  { wanted: 'auto', scenarios: 200, cores: 16, gib: 64, busy: 8, underWay: 64 },
  { wanted: 4, scenarios: 200, cores: 2, gib: 16, busy: 4, underWay: 4 },
  { wanted: 9, scenarios: 200, cores: 2, gib: 16, busy: 9, underWay: 9 },
  { wanted: 4, scenarios: 0, cores: 2, gib: 16, busy: 1, underWay: 1 },
])(
  'sharing: $wanted, for $scenarios scenarios on $cores cores',
  ({ wanted, scenarios, cores, gib, ...limits }) => {
    expect(sharedLimits(wanted, scenarios, { cores, memory: gib * GIB })).toEqual(limits);
  },
);
