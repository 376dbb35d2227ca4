import { expect, test } from 'vitest';
import { autoWorkers } from '../../src/run/schedule.js';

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
])('$scenarios scenarios on $cores cores and $gib GiB get $workers workers', ({ scenarios, cores, gib, workers }) => {
  expect(autoWorkers(scenarios, { cores, memory: gib * GIB })).toBe(workers);
});
