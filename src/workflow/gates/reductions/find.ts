import { shortHash } from '../../../core/hash.js';
import { Changes } from '../../../system/changes.js';
import { emptyTree, headCommit, tryGit } from '../../../system/git.js';
import { secretsHider } from '../../critique/diff.js';
import type { GateContext } from '../context.js';
import { commandReductions } from './commands.js';
import { criteriaReductions, reductionsSinceLastTry } from './criteria.js';
import type { Reduction } from './reduction.js';
import { runnerReductions } from './runner-settings.js';
import {
  checklistReductions,
  hookReductions,
  settingReductions,
  settingsAtBase,
} from './settings.js';
import { signoffReductions } from './signoffs.js';
import { staticCheckReductions } from './static-checks.js';
import { testReductions } from './tests.js';
import { waiverReductions } from './waivers.js';
import { walkthroughReductions } from './walkthroughs.js';

/** Every reduction that a change makes against its base. */
export async function reductionsIn(
  context: Pick<GateContext, 'workspace' | 'task'>,
  changes: Changes,
): Promise<Reduction[]> {
  const { workspace } = context;
  const inSignoffs = signoffReductions(workspace, changes);
  if (changes.files.length === 0 || changes.base === emptyTree(changes.root)) return inSignoffs;
  const base = settingsAtBase(workspace, changes);
  const { gates, validation } = base?.config ?? workspace.config;
  const gateLines = [
    ...Object.values(gates.commands),
    ...validation.afterTaskComplete.commands,
    ...validation.beforeCommit.commands,
  ];
  return [
    ...testReductions(changes),
    ...commandReductions(changes, gateLines),
    ...staticCheckReductions(changes),
    ...runnerReductions(changes),
    ...(base
      ? [
          ...settingReductions(workspace, changes, base),
          ...checklistReductions(workspace, changes, base),
        ]
      : []),
    ...hookReductions(changes),
    ...criteriaReductions(context, changes),
    ...walkthroughReductions(workspace, changes),
    ...(await waiverReductions(changes)),
    ...inSignoffs,
  ];
}

/**
 * A test that one commit of a branch adds, and that is then deleted, is no difference from the
 * base. It is from HEAD.
 */
function sinceLastCommit({ projectDir, root, changes }: GateContext['workspace']): Changes[] {
  const head = headCommit(root);
  const isCommit = tryGit(root, ['cat-file', '-t', changes.base]) === 'commit';
  return head && isCommit && head !== changes.base ? [new Changes(projectDir, { base: head })] : [];
}

/**
 * The change's reductions, each once and with no secret in it. A `key` stays the same for as long
 * as its reduction does.
 */
export async function findReductions(
  context: GateContext,
): Promise<(Reduction & { key: string })[]> {
  const { workspace, run } = context;
  const found = reductionsSinceLastTry(context);
  for (const changes of [workspace.changes, ...sinceLastCommit(workspace)])
    found.push(...(await reductionsIn(context, changes)));
  if (found.length === 0) return [];
  const hide = await secretsHider(workspace.changes);
  const keyed = found.map(({ summary, diff, ...place }) => {
    const shown = {
      ...place,
      summary: run.redact(hide(summary)),
      diff: diff.map((line) => run.redact(hide(line))),
    };
    const edits = shown.diff.filter((line) => !line.startsWith(' '));
    return { ...shown, key: shortHash([place.file, shown.summary, ...edits].join('\n')) };
  });
  return [...new Map(keyed.map((reduction) => [reduction.key, reduction])).values()];
}
