import * as z from 'zod';
import { milliseconds, nonEmpty } from './values.js';

export const cleanupSection = {
  cleanup: z
    .strictObject({
      command: nonEmpty.describe(
        "A shell line, run in the project folder. {timestamp} becomes the last run's start.",
      ),
      timeoutMs: milliseconds.default(5 * 60_000),
    })
    .optional()
    .describe('What `cabinet-verify cleanup` runs to remove test data.'),
};
