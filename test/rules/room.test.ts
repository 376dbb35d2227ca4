import { expect, test } from 'vitest';
import { Room } from '../../src/runner/room.js';

const PACE = { busy: 3, underWay: 5 };
const WORK = undefined;

test('a wait for quiet makes room only while the processors have time to spare', () => {
  const room = new Room(PACE);
  const waits = [WORK, 'page', 'page'];
  expect(room.fitsOneMore(waits.slice(1))).toBe(true);
  room.adjust(waits, 0.02);
  expect(room.fitsOneMore(waits)).toBe(false);
  room.adjust(waits, 0.4);
  expect(room.fitsOneMore(waits)).toBe(true);
  expect(room.fitsOneMore([...waits, 'page'])).toBe(false);
});

test('a wait for a judge makes room on a busy machine too, up to the most that may be under way', () => {
  const room = new Room(PACE);
  expect(room.fitsOneMore(['judge', 'judge', WORK, WORK])).toBe(true);
  expect(room.fitsOneMore(['judge', WORK, WORK, WORK])).toBe(false);
  expect(room.fitsOneMore(Array(5).fill('judge'))).toBe(false);
});

test('idle time that comes from judges, or from the end of the run, makes no room for later', () => {
  const room = new Room(PACE);
  room.adjust(['judge', 'judge', 'judge', 'page'], 0.9);
  room.adjust([WORK, WORK, WORK], 0.9);
  expect(room.fitsOneMore(['page', 'page', 'page'])).toBe(false);
});
