import type { GateConfig } from '../../config/gate-config.js';
import { throwProblems, UserError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { describeBaseFailures } from './base-failures.js';
import { walkthroughsGate } from './browser.js';
import type { Check, GateResult, Referral } from './check.js';
import type { GateContext } from './context.js';
import { critiqueGate } from './critique.js';
import { CLOSING_ID, REDUCTIONS_ID } from './done-status.js';
import { enforcePatterns } from './patterns.js';
import { appMapUpdate, noNewFeatures, requestLogEntry } from './records.js';
import { hasCommand, lintFixCommand, runScript, type ScriptGate } from './scripts.js';
import type { Workspace } from './workspace.js';

/** The checks that a gate adds to a call of `done`. Most gates are one check. */
type Gate = (context: GateContext) => Pick<Check, 'run' | 'when' | 'mends' | 'label'>[];

const single =
  (check: (context: GateContext) => ReturnType<Check['run']>): Gate =>
  (context) => [{ run: () => check(context) }];

const asking = (question: string, detail: string): Gate =>
  single((): Referral => ({ status: 'ask', question, detail }));

const lint: Gate = ({ workspace }) => {
  let remark = '';
  const run = async (): Promise<GateResult> => {
    const finding = await runScript(workspace, 'lint');
    const fixer =
      finding.status === 'fail' && hasCommand(workspace, 'lint') && lintFixCommand(workspace);
    // Once the code has changed, this result is dropped and every check runs again.
    if (fixer && (await workspace.fix('lint', fixer))?.changedCode)
      remark = ' after auto-fix changed the code';
    return { ...finding, detail: finding.detail + remark };
  };
  return [{ run, mends: true }];
};

function runTests({ workspace }: GateContext): Promise<GateResult> {
  return runScript(workspace, 'tests', (command, output) =>
    describeBaseFailures(workspace, command, output),
  );
}

const BUILT_IN: Record<string, Gate> = {
  tests: single(runTests),
  lint,
  typecheck: single(({ workspace }) => runScript(workspace, 'typecheck')),
  build: single(({ workspace }) => runScript(workspace, 'build')),
  appMapUpdate: single(appMapUpdate),
  requestLogEntry: single(requestLogEntry),
  noNewFeatures: single(noNewFeatures),
  review: asking('Have you reviewed this change, and is it fit to keep?', 'Read the diff.'),
  docs: asking(
    'Is the documentation up to date with this change?',
    'Think of the README, the docs and the comments.',
  ),
  critique: critiqueGate,
  walkthroughs: walkthroughsGate,
};

/** The built-in gates whose command a project may set. */
const REPLACEABLE = ['tests', 'lint', 'typecheck', 'build'];
/** The names of the checks that are not quality gates. */
const RESERVED = new RegExp(
  `^(${CLOSING_ID}|${REDUCTIONS_ID}|failedWalkthroughs|titlePaths|openDependencies|criterion-\\d+|validation|patterns|regression|browser|security|workTree)$`,
);

/** What each type requires beyond the scripts, where the project says nothing. */
const DEFAULTS: Record<string, string[]> = { feature: [], bugfix: [], refactor: ['noNewFeatures'] };

/** The gates that a type of task requires. */
export function requiredGates(
  { qualityGates }: GateConfig,
  type: string,
  { hasCommand, hasTask }: { hasCommand(gate: ScriptGate): boolean; hasTask: boolean },
): string[] {
  const scripted = (['lint', 'typecheck', 'build'] as const).filter(hasCommand);
  return (
    qualityGates[type]?.require ?? [
      ...scripted,
      'tests',
      ...(DEFAULTS[type] ?? []),
      ...(hasTask ? ['critique'] : []),
    ]
  );
}

/** Refuses, before anything runs, what would otherwise be a gate that is silently left out. */
export function checkGateNames({ config }: Workspace): void {
  const own = Object.keys(config.gates.commands);
  const known = [...new Set([...Object.keys(BUILT_IN), ...own])];
  const taken = own.filter(
    (name) => RESERVED.test(name) || (Object.hasOwn(BUILT_IN, name) && !REPLACEABLE.includes(name)),
  );
  const unknown = Object.entries(config.qualityGates).flatMap(
    ([type, { require = [], optional }]) =>
      [...require, ...optional]
        .filter((name) => !known.includes(name))
        .map((name) => {
          const hint = didYouMean(name, known) || ` The gates are: ${known.join(', ')}.`;
          return `qualityGates.${type}: there is no gate "${name}".${hint} A gate of your own goes in gates.commands.`;
        }),
  );
  throwProblems([
    ...taken.map((name) => `gates.commands.${name}: a built-in check has this name. Pick another.`),
    ...unknown,
  ]);
}

/** The type as the settings spell it. */
export function resolveType({ config }: Workspace, type: string): string {
  const types = [...new Set([...Object.keys(config.qualityGates), ...Object.keys(DEFAULTS)])];
  const found = types.find((known) => known.toLowerCase() === type.toLowerCase());
  if (found) return found;
  const hint = didYouMean(type, types) || ` The types are: ${types.join(', ')}.`;
  throw new UserError(
    `No gates are set for the task type "${type}".${hint} A new type goes in qualityGates.`,
  );
}

/**
 * Stage 2: the gates of the task's type, then the after-task validation and pattern enforcement.
 */
export function qualityChecks(context: GateContext): Check[] {
  const { workspace, type } = context;
  const { qualityGates, gates, validation, enforcement } = workspace.config;
  const require = requiredGates(workspace.config, type, {
    hasCommand: (gate) => hasCommand(workspace, gate),
    hasTask: Boolean(context.task),
  });
  const optional = qualityGates[type]?.optional ?? [];
  const stage = 'gates';
  const checks = [...new Set([...require, ...optional])].flatMap((name): Check[] => {
    const own = single(() => workspace.run({ line: gates.commands[name] ?? '' }));
    const gate = (Object.hasOwn(BUILT_IN, name) && BUILT_IN[name]) || own;
    return gate(context).map((check) => ({
      ...check,
      stage,
      name,
      required: require.includes(name),
    }));
  });
  const { enabled, commands } = validation.afterTaskComplete;
  for (const line of new Set(enabled ? commands : []))
    checks.push({ stage, name: 'validation', required: true, run: () => workspace.run({ line }) });
  if (enforcement.requirePatternCitation)
    checks.push({ stage, name: 'patterns', required: true, run: () => enforcePatterns(workspace) });
  return checks;
}
