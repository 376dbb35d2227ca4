import { expect, test } from 'vitest';
import { ConcurrencyLimiter } from '../../src/runner/concurrency-limiter.js';

const LIMITS = { busy: 3, underWay: 5 };
const WORK = undefined;

test('a wait for quiet makes room only while the processors have time to spare', () => {
  const limiter = new ConcurrencyLimiter(LIMITS);
  const waits = [WORK, 'page', 'page'];
  expect(limiter.fitsOneMore(waits.slice(1))).toBe(true);
  limiter.adjust(waits, 0.02);
  expect(limiter.fitsOneMore(waits)).toBe(false);
  limiter.adjust(waits, 0.4);
  expect(limiter.fitsOneMore(waits)).toBe(true);
  expect(limiter.fitsOneMore([...waits, 'page'])).toBe(false);
});

test('a wait for a judge makes room on a busy machine too, up to the most that may be under way', () => {
  const limiter = new ConcurrencyLimiter(LIMITS);
  expect(limiter.fitsOneMore(['judge', 'judge', WORK, WORK])).toBe(true);
  expect(limiter.fitsOneMore(['judge', WORK, WORK, WORK])).toBe(false);
  expect(limiter.fitsOneMore(Array(5).fill('judge'))).toBe(false);
});

test('idle time that comes from judges, or from the end of the run, makes no room for later', () => {
  const limiter = new ConcurrencyLimiter(LIMITS);
  limiter.adjust(['judge', 'judge', 'judge', 'page'], 0.9);
  limiter.adjust([WORK, WORK, WORK], 0.9);
  expect(limiter.fitsOneMore(['page', 'page', 'page'])).toBe(false);
});
