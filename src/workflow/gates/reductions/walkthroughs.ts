import path from 'node:path';
import { surplus } from '../../../core/collections.js';
import { isUserError, UserError } from '../../../core/errors.js';
import { portablePath } from '../../../core/project-paths.js';
import type { Scenario } from '../../../core/scenario.js';
import { parseChecklist } from '../../../scenarios/checklist.js';
import { compileFlow } from '../../../scenarios/flows/compile.js';
import type { FlowFiles } from '../../../scenarios/flows/expand.js';
import { filesOnDisk, isFlowFile } from '../../../scenarios/flows/files.js';
import { scenariosIn } from '../../../scenarios/gherkin.js';
import { walkthroughFiles } from '../../../scenarios/sources.js';
import type { Changes } from '../../../system/changes.js';
import type { Workspace } from '../workspace.js';
import { claimsLess, showsLess } from './claims.js';
import { rewordingIn } from './expectations.js';
import { diffOf, pairUp, type Reduction } from './reduction.js';

/** Relative to the project folder. What starts with `_` runs only where a flow includes it. */
const WALKTHROUGH =
  /^features\/.*\.feature$|^(?:flows|(?:\.\.\/)*\.workflow\/tests\/flows)\/(?!(?:.*\/)?_).*\.(?:ya?ml|json)$/i;
const MAY_MATTER = /\.(feature|ya?ml|json|md)$/i;
/** A run that nobody watches leaves these out. */
const LEFT_OUT_TAGS = ['@manual', '@api-small', '@api-large', '@skip', '@wip', '@ignore'];

interface Check {
  file: string;
  line: number;
  id: string;
  isQuestion: boolean;
  text: string;
  /** The step less its masks, and those. */
  step: string;
  masks: string[];
  tags: string[];
  /** The scenario's steps that let its page break. */
  allowances: string[];
}

function checksOf(scenario: Scenario, files: FlowFiles): Check[] {
  const { file, tags } = scenario;
  const allowances = scenario.steps
    .map(({ text }) => text)
    .filter((text) => text.startsWith('I allow the error '));
  return scenario.steps.flatMap(({ check, checkId, text, line }): Check[] => {
    if (!check) return [];
    const [step = '', masked = ''] = text.split(/ masking (?=["'])/);
    const common = {
      file,
      line,
      tags,
      allowances,
      masks: masked.match(/"(?:[^"\\]|\\.)*"/g) ?? [],
      isQuestion: check.kind !== 'auto',
    };
    if (check.kind !== 'checklist') return [{ ...common, id: checkId, text, step }];
    const items = files.exists(check.argument) ? parseChecklist(files.read(check.argument)) : [];
    return items.map(({ id, title }) => ({
      ...common,
      id,
      text: `${id} ${title}`,
      step: `${id} ${title}`,
    }));
  });
}

/** Undefined for a file with a fault, which a run reports. */
function checksIn(file: string, files: FlowFiles): Check[] | undefined {
  try {
    if (!files.exists(file)) return [];
    const flow = isFlowFile(file) ? compileFlow(file, files) : undefined;
    const lineOf = (line: number) => (flow ? (flow.lines[line - 1]?.line ?? 1) : line);
    const scenarios = scenariosIn({
      file,
      path: file,
      text: flow?.text ?? files.read(file),
      lineOf,
      flow,
    });
    return scenarios.flatMap((scenario) => checksOf(scenario, files));
  } catch (error) {
    if (isUserError(error)) return undefined;
    throw error;
  }
}

/**
 * The checks and questions that walkthroughs have lost or loosened, and what they newly mask or
 * leave out.
 */
export function walkthroughReductions(
  { root, projectDir }: Workspace,
  changes: Changes,
): Reduction[] {
  const inProject = (file: string) => portablePath(projectDir, path.join(root, file));
  const inRepository = (file: string) => portablePath(root, path.resolve(projectDir, file));
  const touched = new Set(
    changes.files
      .flatMap((file) => [file.path, file.movedFrom ?? file.path])
      .filter((file) => MAY_MATTER.test(file))
      .map(inProject),
  );
  if (touched.size === 0) return [];
  const onDisk = filesOnDisk(projectDir);
  const oldTexts = new Map<string, string | undefined>();
  const oldText = (file: string) =>
    oldTexts.set(file, oldTexts.get(file) ?? changes.textAtBase(inRepository(file))).get(file);
  const atBase: FlowFiles = {
    exists: (file) => (touched.has(file) ? oldText(file) !== undefined : onDisk.exists(file)),
    read(file) {
      const text = touched.has(file) ? oldText(file) : onDisk.read(file);
      if (text === undefined) throw new UserError(`${file} is not in the base.`);
      return text;
    },
  };
  // A flow that has not changed itself may include one that has.
  const all = new Set([
    ...walkthroughFiles(projectDir),
    ...[...touched].filter((file) => WALKTHROUGH.test(file)),
  ]);
  const sides = [...all]
    .map((file) => [checksIn(file, atBase), checksIn(file, onDisk)])
    .filter(([old, now]) => old && now);
  const [before = [], after = []] = [0, 1].map((side) =>
    sides.flatMap((checks) => checks[side] ?? []),
  );
  const pairs = pairUp(
    before,
    after,
    [
      ({ file, text }) => `${file}\n${text}`,
      ({ file, id, isQuestion }) => `${file}\n${id}\n${isQuestion}`,
      ({ step }) => step,
    ],
    ({ step }) => step,
  );
  const rewording = rewordingIn(changes);
  return before.flatMap((old): Reduction[] => {
    const now = pairs.get(old);
    const name = `The ${old.isQuestion ? 'question' : 'check'} ${old.id}`;
    const { file, line } = now ?? old;
    const found = (summary: string, diff: string[]) => [
      { file: inRepository(file), line, summary, diff },
    ];
    if (!now || (old.isQuestion && !now.isQuestion))
      return found(`${name} was removed`, diffOf(old.text, now?.text ?? ''));
    if (surplus(now.masks, old.masks).length > 0)
      return found(`${name} masks more of the screen`, diffOf(old.text, now.text));
    if (old.isQuestion ? showsLess(old.text, now.text) : claimsLess(old.text, now.text, rewording))
      return found(
        `${name} ${old.isQuestion ? 'shows less' : 'is looser'}`,
        diffOf(old.text, now.text),
      );
    const allowed = surplus(now.allowances, old.allowances);
    if (allowed.length > 0)
      return [
        {
          file: inRepository(file),
          summary: 'A scenario now allows a broken page',
          diff: diffOf('', allowed.join('\n')),
        },
      ];
    const tag = surplus(now.tags, old.tags).find((tag) => LEFT_OUT_TAGS.includes(tag));
    const summary = `A scenario is now tagged ${tag}, which most runs leave out`;
    return tag
      ? [
          {
            file: inRepository(file),
            summary,
            diff: diffOf(old.tags.join(' '), now.tags.join(' ')),
          },
        ]
      : [];
  });
}
