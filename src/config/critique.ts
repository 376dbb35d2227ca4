import * as z from 'zod';
import { nonEmpty } from './values.js';

export const critiqueSection = z
  .strictObject({
    checklist: nonEmpty
      .optional()
      .describe("The project's own checklist: a YAML or Markdown file."),
  })
  .prefault({});
