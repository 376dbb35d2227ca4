import * as z from 'zod';
import { contextSchema, size, variantsSchema } from './browser-context.js';
import { cleanupSection } from './cleanup.js';
import { critiqueSection } from './critique.js';
import { gateSections } from './gate-sections.js';
import { httpUrl, milliseconds, nonEmpty } from './values.js';
import { workflowSection } from './workflow.js';

const time = z
  .string()
  .refine(
    (text) => /^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text)),
    'expected a time such as 2026-01-15T10:00:00Z',
  );

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  baseUrl: httpUrl
    .refine(
      (url) => !url.includes('${'),
      'this takes no variable. Put a login in browser.context.httpCredentials, or the whole URL in CABINET_VERIFY_DEV_URL',
    )
    .optional()
    .describe('Where the app is served.'),
  healthEndpoint: nonEmpty
    .optional()
    .describe('The route that preflight requests, when the base URL itself gives no 2xx.'),
  webServer: z
    .strictObject({
      command: nonEmpty.describe('A shell line that starts the app, run in the project folder.'),
      url: httpUrl.optional().describe('Answers once the app is ready. Default: the base URL.'),
      timeoutMs: milliseconds.default(60_000),
    })
    .optional()
    .describe('Starts the app for a run, unless it already answers.'),
  setup: z
    .strictObject({
      command: nonEmpty.describe('A shell line, run in the project folder.'),
      timeoutMs: milliseconds.default(300_000),
    })
    .optional()
    .describe('Runs once for a run: after the app answers, and before any scenario.'),
  workers: z
    .union([z.int().min(1), z.literal('auto')], { error: 'expected a number from 1 up, or "auto"' })
    .default(1),
  shareProcess: z
    .boolean()
    .optional()
    .describe(
      'Parallel scenarios share a process and a browser. Default: only in a project with no step code.',
    ),
  reuseSignIn: z
    .boolean()
    .default(false)
    .describe('Sign in once for each role, not once for each scenario.'),
  skipFreshPasses: z
    .boolean()
    .optional()
    .describe('Reuse a pass while its steps and screen are unchanged. Default: only with --defer.'),
  reuseAgentVerdicts: z.boolean().default(false).describe("Also reuse an agent's passes."),
  carryOver: z
    .boolean()
    .default(true)
    .describe('Let a pass hold on other machines. Off, each renderer needs a judge of its own.'),
  stepTimeoutMs: milliseconds.default(60_000).describe('Waiting for a verdict does not count.'),
  viewport: size.optional().describe('Default: 1280 by 720.'),
  browser: z
    .strictObject({
      name: z.enum(['chromium', 'firefox', 'webkit']).default('chromium'),
      executablePath: nonEmpty.optional(),
      wsEndpoint: z
        .url({ protocol: /^wss?$/ })
        .optional()
        .describe('A remote `playwright run-server`.'),
      context: contextSchema
        .default({})
        .describe("Playwright's options for each scenario. Text may hold ${VARIABLE}."),
    })
    .prefault({}),
  variants: variantsSchema,
  cucumber: z
    .strictObject({
      worldParameters: z
        .record(z.string(), z.unknown())
        .default({})
        .describe("A step's this.parameters. Text may hold ${VARIABLE}."),
      formatOptions: z
        .record(z.string(), z.unknown())
        .default({})
        .describe('For the formatters of --format.'),
    })
    .prefault({}),
  uncaughtErrors: z
    .strictObject({
      fail: z
        .boolean()
        .default(true)
        .describe('Fail a scenario when its page throws an error that nothing catches.'),
      allow: z
        .array(nonEmpty)
        .default([])
        .describe('An error whose text holds one of these fails nothing.'),
    })
    .prefault({}),
  failedLoads: z
    .strictObject({
      fail: z
        .boolean()
        .default(true)
        .describe(
          "Fail a scenario when a page, or one of the app's scripts or style sheets, does not load.",
        ),
      allow: z
        .array(nonEmpty)
        .default([])
        .describe(
          'A load whose text, such as "GET /old (HTTP 404)", holds one of these fails nothing.',
        ),
    })
    .prefault({}),
  evidence: z
    .strictObject({
      mask: z
        .array(nonEmpty)
        .default([])
        .describe('Selectors of volatile parts, hidden from pictures and page text.'),
      startTime: time.optional().describe("Starts the page's clock at this time, and lets it run."),
      fixedTime: time
        .optional()
        .describe("Stops the page's clock at this time. Prefer startTime: this breaks some apps."),
      quietMs: z
        .int()
        .min(0)
        .max(60_000)
        .default(500)
        .describe('How long network and DOM must be quiet before a picture.'),
    })
    .refine(
      ({ startTime, fixedTime }) => !(startTime && fixedTime),
      'startTime and fixedTime cannot both be set. Keep startTime',
    )
    .prefault({}),
  ...cleanupSection,
  ...gateSections,
  critique: critiqueSection,
  workflow: workflowSection,
});

/** The gates' sections have a second source, so they are read through `readGateConfig`. */
export type Config = Omit<z.infer<typeof configSchema>, keyof typeof gateSections>;
