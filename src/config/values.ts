import * as z from 'zod';
import { LIMITS } from '../core/limits.js';

export const httpUrl = z.url({
  protocol: /^https?$/,
  error: 'expected a URL such as http://localhost:3000',
});
export const milliseconds = z.int().positive().max(LIMITS.timerMs);
export const nonEmpty = z.string().min(1);
