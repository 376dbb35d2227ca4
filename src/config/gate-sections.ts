import * as z from 'zod';
import { httpUrl, milliseconds, nonEmpty } from './values.js';

const on = z.boolean().default(true);
const off = z.boolean().default(false);
const names = z.array(nonEmpty).default([]);
const shellLine = z.string().trim().min(1, 'expected a command');
const shellLines = z.union([shellLine.transform((line) => [line]), z.array(shellLine)], {
  error: 'expected a command, or a list of commands',
});

/**
 * `object` decides what becomes of unknown keys: our own file refuses them, and one that other
 * tools share does not.
 */
function sectionsOf(object: typeof z.strictObject) {
  const commandList = object({ enabled: on, commands: shellLines.default([]) }).prefault({});
  return {
    loops: object({
      autoInferVerification: on.describe('Check a criterion by program where its wording allows.'),
      fallbackToManual: on.describe(
        'Ask about a criterion that no program can check. Off, it fails.',
      ),
      suggestBrowserTests: on.describe('Point a criterion about the UI to a walkthrough or flow.'),
    }).prefault({}),
    qualityGates: z
      .record(nonEmpty, object({ require: z.array(nonEmpty).optional(), optional: names }))
      .default({})
      .describe('The gates for each type of task. Optional gates only warn.'),
    gates: object({
      commands: z
        .record(nonEmpty, shellLine)
        .default({})
        .describe(
          "The project's own gates, by name. `tests`, `lint`, `typecheck` and `build` replace the npm scripts.",
        ),
      lintFix: z
        .union([shellLine, z.literal(false)], { error: 'expected a command, or false' })
        .optional()
        .describe(
          'What mends a failed lint. Default: the lint:fix script, else the lint script with --fix.',
        ),
      allowedCommands: names.describe(
        'What a criterion may run, beside the test, lint, type and build scripts.',
      ),
      testFile: shellLine
        .refine((line) => line.includes('{file}'), 'expected {file} in it')
        .optional()
        .describe(
          'Runs the one test file that a criterion names. Default: the test script, given the file.',
        ),
      testBase: on.describe(
        'When tests fail, run them on a copy of the base, to name those that failed before.',
      ),
      walkthroughTags: nonEmpty
        .default('not @manual and not @api-small and not @api-large')
        .describe('The scenarios that `done` runs.'),
      base: nonEmpty.optional().describe('The branch or commit that work is compared with.'),
      timeoutMs: milliseconds.default(10 * 60_000).describe('For each command.'),
    }).prefault({}),
    regressionTesting: object({
      enabled: on,
      sampleSize: z.int().min(0).default(3),
      runOnTaskComplete: on,
      onFailure: z.enum(['warn', 'block', 'fix']).default('warn'),
      fixCommand: shellLine
        .optional()
        .describe('Run when onFailure is "fix". Default: the command of `tasks run`.'),
    }).prefault({}),
    browserTesting: object({
      enabled: on,
      runOnTaskComplete: on,
      runForUITasks: on.describe(
        'Flows that cover the changed UI files go first. Off, only those of relatedTasks.',
      ),
      autoRun: on.describe(
        'Run the walkthroughs when the change could affect the app. Off, they are only named.',
      ),
      timeout: milliseconds.optional().describe('For each step. Default: stepTimeoutMs.'),
      screenshotOnFailure: on,
      baseUrl: httpUrl.optional().describe('Default: the base URL of walkthroughs.'),
    }).prefault({}),
    security: object({
      scanBeforeCommit: on.describe('Scan in `done` and in the pre-commit hook.'),
      blockOnHigh: on.describe('A high or critical finding fails. Off, it warns.'),
      checkPatterns: object({ secrets: on, injection: on, npmAudit: on }).prefault({}),
      ignoreFiles: names.describe('Globs of files that are not scanned.'),
    }).prefault({}),
    validation: object({
      afterFileEdit: object({
        enabled: on,
        commands: z
          .record(nonEmpty, shellLines)
          .default({})
          .describe('Commands by glob. {file} is the edited file.'),
        fixErrorsBeforeContinuing: on.describe('A failure blocks. Off, it warns.'),
      }).prefault({}),
      afterTaskComplete: commandList,
      beforeCommit: commandList,
    }).prefault({}),
    enforcement: object({
      requirePatternCitation: off,
      citationFormat: z
        .string()
        .refine((format) => format.split('{pattern}').length === 2, 'expected {pattern} once in it')
        .default('// Pattern: {pattern}'),
    }).prefault({}),
  };
}

export const gateSections = sectionsOf(z.strictObject);

/** The same sections, with every other key ignored. */
export const lenientGateSchema = () =>
  z.object(sectionsOf(z.object as unknown as typeof z.strictObject));

export type GateConfig = z.infer<ReturnType<typeof lenientGateSchema>>;
