// Our own settings, compared by what they come to: a key that only spells out its default changes
// nothing.

import path from 'node:path';
import { parse } from 'jsonc-parser';
import {
  type GateConfig,
  gateConfigFrom,
  WORKFLOW_CONFIG_FILE,
} from '../../../config/gate-config.js';
import { configSchema } from '../../../config/schema.js';
import { surplus } from '../../../core/collections.js';
import { isUserError } from '../../../core/errors.js';
import { CONFIG_FILE, portablePath } from '../../../core/project-paths.js';
import type { Changes } from '../../../system/changes.js';
import { parseChecklist } from '../../critique/checklist.js';
import { requiredGates } from '../quality-gates.js';
import { scriptLineAtBase } from '../scripts.js';
import type { Workspace } from '../workspace.js';
import { isWeaker } from './commands.js';
import { diffOf, pairUp, type Reduction } from './reduction.js';

type Loosens = (before: unknown, after: unknown) => boolean;

const listOf = (value: unknown): string[] =>
  Array.isArray(value)
    ? value.map(String)
    : Object.entries(value ?? {}).flatMap(([key, inner]) =>
        listOf(inner).map((item) => `${key} ${item}`),
      );
const turnedOff: Loosens = (before, after) => before === true && after === false;
const turnedOn: Loosens = (before, after) => turnedOff(after, before);
const shrunk: Loosens = (before, after) => surplus(listOf(before), listOf(after)).length > 0;
const grown: Loosens = (before, after) => shrunk(after, before);
const lowered: Loosens = (before, after) => Number(after) < Number(before);
const changed: Loosens = (before, after) => before !== after;
const ranked =
  (...loosestFirst: unknown[]): Loosens =>
  (before, after) =>
    lowered(loosestFirst.indexOf(before), loosestFirst.indexOf(after));

const RULES: [Loosens, string][] = [
  [
    turnedOff,
    `regressionTesting.enabled regressionTesting.runOnTaskComplete browserTesting.enabled browserTesting.runOnTaskComplete
    browserTesting.runForUITasks browserTesting.autoRun security.scanBeforeCommit security.blockOnHigh
    security.checkPatterns.secrets security.checkPatterns.injection security.checkPatterns.npmAudit
    validation.afterFileEdit.enabled validation.afterFileEdit.fixErrorsBeforeContinuing validation.afterTaskComplete.enabled
    validation.beforeCommit.enabled enforcement.requirePatternCitation loops.autoInferVerification workflow.sourceNeedsDone
    uncaughtErrors.fail failedLoads.fail`,
  ],
  [turnedOn, 'reuseAgentVerdicts loops.fallbackToManual'],
  [
    grown,
    'security.ignoreFiles gates.allowedCommands evidence.mask uncaughtErrors.allow failedLoads.allow',
  ],
  [(before, after) => shrunk(Object.keys(before ?? {}), Object.keys(after ?? {})), 'variants'],
  [
    shrunk,
    'validation.afterFileEdit.commands validation.afterTaskComplete.commands validation.beforeCommit.commands workflow.refuseRelayed',
  ],
  [lowered, 'regressionTesting.sampleSize'],
  [(before, after) => lowered(after, before), 'workflow.threshold'],
  [changed, 'gates.walkthroughTags gates.base gates.testFile critique.checklist'],
  [ranked('off', 'soft', 'hard'), 'workflow.enforcement'],
  [(before, after) => before !== 'warn' && after === 'warn', 'regressionTesting.onFailure'],
];

function valueAt(settings: object, key: string): unknown {
  return key
    .split('.')
    .reduce<unknown>(
      (value, part) => (value as Record<string, unknown> | undefined)?.[part],
      settings,
    );
}

/** Undefined if the base's settings are not valid: they then held nobody to anything. */
export function settingsAtBase({ root, projectDir }: Workspace, changes: Changes) {
  const file = portablePath(root, path.join(projectDir, CONFIG_FILE));
  const [shared, own] = [WORKFLOW_CONFIG_FILE, file].map((name) =>
    parse(changes.textAtBase(name) ?? '', [], { allowTrailingComma: true }),
  );
  const config = configSchema.safeParse(own ?? {}).data;
  const gates = config && gateConfigFrom(shared ?? {}, own ?? {});
  return gates && { file, isNew: own === undefined, config: { ...config, ...gates } };
}

type Base = NonNullable<ReturnType<typeof settingsAtBase>>;
type Difference = [key: string, before: unknown, after: unknown];

function droppedGates(workspace: Workspace, changes: Changes, before: GateConfig): Difference[] {
  const after = workspace.config;
  const hasCommand = (gate: string) =>
    Boolean(before.gates.commands[gate] ?? scriptLineAtBase(workspace, changes, gate));
  const types = new Set([...Object.keys(before.qualityGates), ...Object.keys(after.qualityGates)]);
  return [...types].flatMap((type): Difference[] => {
    const [old, now] = [before, after].map((config) =>
      requiredGates(config, type, { hasCommand, hasTask: true }),
    );
    return shrunk(old, now) ? [[`qualityGates.${type}.require`, old, now]] : [];
  });
}

function changedCommands(workspace: Workspace, changes: Changes, before: GateConfig): Difference[] {
  const [old, now] = [before.gates.commands, workspace.config.gates.commands];
  return Object.keys({ ...old, ...now }).flatMap((gate): Difference[] => {
    const script = scriptLineAtBase(workspace, changes, gate);
    const [was, is] = [old[gate] ?? script, now[gate] ?? script];
    const spelt = (line: string) => line.replace(/\bnpm test\b/, 'npm run test');
    return was && isWeaker(spelt(was), is && spelt(is))
      ? [[`gates.commands.${gate}`, was, is]]
      : [];
  });
}

export function settingReductions(workspace: Workspace, changes: Changes, base: Base): Reduction[] {
  const file = [base.file, WORKFLOW_CONFIG_FILE].find((name) =>
    changes.files.some(({ path }) => path === name),
  );
  if (!file) return [];
  const now = { ...workspace.settings.config, ...workspace.config };
  const loosened = RULES.flatMap(([loosens, keys]) =>
    keys
      .split(/\s+/)
      // A project's first settings hide nothing that was ever judged.
      .filter((key) => !(base.isNew && key === 'evidence.mask'))
      .map((key): Difference => [key, valueAt(base.config, key), valueAt(now, key)])
      .filter(([, before, after]) => loosens(before, after)),
  );
  const all = [
    ...droppedGates(workspace, changes, base.config),
    ...changedCommands(workspace, changes, base.config),
    ...loosened,
  ];
  return all.map(([key, before, after]) => {
    const shown = (value: unknown) =>
      value === undefined ? '' : `${key}: ${JSON.stringify(value)}`;
    return {
      file,
      summary: `The setting ${key} was changed, and may check less`,
      diff: diffOf(shown(before), shown(after)),
    };
  });
}

/** The items that the project's own critique checklist has lost. */
export function checklistReductions(
  { root, projectDir }: Workspace,
  changes: Changes,
  base: Base,
): Reduction[] {
  const { checklist } = base.config.critique;
  const name = checklist && portablePath(root, path.resolve(projectDir, checklist));
  const file = changes.files.find((file) => file.path === name && file.type === 'modified');
  if (!file) return [];
  try {
    const [before = [], after = []] = [changes.before(file), changes.after(file)].map((text) =>
      Object.values(parseChecklist(text ?? '', file.path).items).flat(),
    );
    const pairs = pairUp(before, after, [({ id }) => id, ({ question }) => question]);
    return before
      .filter((item) => !pairs.has(item))
      .map(({ id, question }) => ({
        file: file.path,
        summary: `The critique item ${id} was removed`,
        diff: [`- ${question}`],
      }));
  } catch (error) {
    // The critique reports a checklist that cannot be read.
    if (isUserError(error)) return [];
    throw error;
  }
}

/** The agent's hooks, where they were taken out or switched off. */
export function hookReductions(changes: Changes): Reduction[] {
  return changes.files
    .filter((file) => file.path === '.claude/settings.json')
    .flatMap((file) => {
      const texts = [changes.before(file) ?? '', changes.after(file) ?? ''] as const;
      const [before = 0, after = 0] = texts.map((text) =>
        parse(text)?.disableAllHooks ? 0 : text.split(' hook --project ').length - 1,
      );
      return after < before
        ? {
            file: file.path,
            summary: 'Agent hooks were removed or switched off',
            diff: diffOf(...texts),
          }
        : [];
    });
}
