import { parse as parseTagExpression } from '@cucumber/tag-expressions';
import { messageOf, UserError } from '../../../core/errors.js';
import { type Scenario, titleOf } from '../../../core/scenario.js';
import { FALLBACK_URL, STARTER_FILES } from '../../../core/starter.js';
import { listSome, plural } from '../../../core/text.js';
import { retireCommand } from '../../../report/status.js';
import { adoptedSuiteIn } from '../../../scenarios/playwright-suite.js';
import { allStandingIssues } from '../../../verdicts/check-verdicts.js';
import { fail, type GateResult, type RoundSoFar, skip } from '../check.js';
import type { GateContext } from '../context.js';
import { projectFiles } from '../criteria/files.js';
import { claimOf } from '../criteria/verify.js';
import { couldAffectApp } from './app-change.js';
import { isUiFile, relatedFlows } from './related.js';
import { screensFor } from './screens.js';
import { problemOf } from './standing.js';
import { Walker } from './walker.js';

/** The scenarios that `done` may run without being told to: by default, all that cost nothing. */
function freeScenarios({ workspace, run }: GateContext): Scenario[] {
  const { scenarios } = Walker.of(workspace, run);
  try {
    const tags = parseTagExpression(workspace.config.gates.walkthroughTags);
    return scenarios.filter((scenario) => tags.evaluate(scenario.tags));
  } catch (error) {
    throw new UserError(
      `gates.walkthroughTags: ${messageOf(error)}. It takes, for example, "@free and not @manual".`,
    );
  }
}

function nothingToRun(
  { workspace }: GateContext,
  others: number,
  isRequired: boolean,
): GateResult | undefined {
  if (others === 0 && adoptedSuiteIn(workspace.projectDir))
    return isRequired ? skip('No walkthrough exists beside the Playwright tests') : undefined;
  const none =
    others > 0 ? 'no walkthrough matches gates.walkthroughTags' : 'no walkthrough exists';
  if (isRequired) return fail(`The gate is set, but ${none}`);
  const changed = workspace.changes.files.filter(({ path }) => isUiFile(path)).length;
  if (changed === 0) return undefined;
  return {
    ...skip(`${plural(changed, 'UI file')} changed, and ${none}`),
    warnings: [
      'Nobody has opened the app. Write a flow in flows/, or make one with `cabinet-verify record`.',
    ],
  };
}

/** `init` writes its first walkthroughs in a library too, where no app will ever answer them. */
function hasNoApp({ workspace, run }: GateContext): boolean {
  const { baseUrl, config } = run.settings;
  return (
    !config.webServer &&
    baseUrl === FALLBACK_URL &&
    !workspace.config.browserTesting.baseUrl &&
    Walker.of(workspace, run).scenarios.every(
      (scenario) => STARTER_FILES.includes(scenario.file) && !run.history.attempts.latest(scenario),
    ) &&
    !projectFiles(workspace).some(isUiFile)
  );
}

/**
 * Runs the free walkthroughs if the change could affect the app. Once a check has failed, it asks
 * nobody.
 */
export async function checkWalkthroughs(
  context: GateContext,
  { hasFailed, always = false }: RoundSoFar & { always?: boolean },
): Promise<GateResult | undefined> {
  const { workspace, run, task } = context;
  const walker = Walker.of(workspace, run);
  const { fault } = walker;
  const free = freeScenarios(context);
  if (free.length === 0 && !fault) return nothingToRun(context, walker.scenarios.length, always);
  const isAffected = always || couldAffectApp(workspace);
  if (fault && isAffected) return fail('A walkthrough cannot be read', fault);
  if (!always && hasNoApp(context))
    return skip(
      'No walkthrough ran, because the project shows no sign of an app. If it has one, set webServer',
    );

  const related = await relatedFlows(context);
  const screens = (task?.criteria ?? [])
    .filter((criterion) => 'why' in claimOf(workspace, criterion))
    .flatMap((criterion) => screensFor(criterion, free, { related }));
  const isNeeded = (scenario: Scenario) =>
    screens.some((screen) => screen.scenario.key === scenario.key);
  const wanted = isAffected
    ? free
    : walker
        .standings(free)
        .flatMap(({ scenario, problems }) =>
          problems.length > 0 || isNeeded(scenario) ? scenario : [],
        );
  if (wanted.length === 0)
    return skip('Only documents, tests and tool settings changed, so no walkthrough ran');
  if (!always && !workspace.config.browserTesting.autoRun) {
    const files = [...new Set(wanted.map(({ file }) => file))];
    return {
      ...skip('No walkthrough ran, because browserTesting.autoRun is off'),
      output: `To run them: ${walker.lineToRun(files)}`,
    };
  }
  for (const { key } of wanted) walker.reported.add(key);
  const isRelated = ({ file }: Scenario) => related.includes(file);
  const ordered = [
    ...wanted.filter(isRelated),
    ...wanted.filter((scenario) => !isRelated(scenario)),
  ];
  const pictured = screens.flatMap(({ step }) =>
    step.check?.kind === 'auto' ? step.pathHash : [],
  );
  return walker.walk(ordered, { unattended: hasFailed, pictured });
}

/**
 * A failure or an issue stands until its walkthrough passes, even if `done` does not run that one.
 * `since` is where this `done` began: what failed later is reported by the gate that ran it, which
 * may be optional.
 */
export function checkEarlierFailures(
  { workspace, run }: GateContext,
  since: number,
): GateResult | undefined {
  const issues = () => allStandingIssues(run.history).filter((row) => row.topic === 'walkthrough');
  if (
    issues().length === 0 &&
    ![...run.history.runs.values()].some(({ start }) => start.command === 'run')
  )
    return undefined;
  const walker = Walker.of(workspace, run);
  const standings = walker.standings([...walker.scenarios, ...walker.tests]);
  const unsettled = standings.filter(
    ({ scenario, problems }) =>
      !walker.reported.has(scenario.key) && problems.some(({ order }) => order <= since),
  );
  const failed = unsettled.filter(({ state }) => state !== 'waiting');
  const placed = new Set(standings.flatMap(({ problems }) => problems.map(({ row }) => row?.id)));
  const orphans = issues().filter(({ id }) => !placed.has(id));
  const files = [...new Set(failed.map(({ scenario }) => scenario.file))];
  const lines = [
    ...failed.flatMap(({ scenario, problems }) =>
      problems.map((problem) =>
        walker.describe(`${scenario.file} · ${titleOf(scenario)}`, problem),
      ),
    ),
    ...(files.length > 0 ? [`Mend the app, and run: ${walker.lineToRun(files)}`] : []),
    ...orphans.flatMap((row) => [
      walker.describe(`${row.scenarioFile} · ${row.scenarioTitle}`, problemOf(row)),
      `That check is gone. Bring it back, or a person may close its issue: ${retireCommand(row)}`,
    ]),
  ];
  const all = [...new Set([...files, ...orphans.map((row) => row.scenarioFile)])];
  if (all.length > 0)
    return fail(
      `${plural(all.length, 'walkthrough has', 'walkthroughs have')} not passed since a failure: ${listSome(all)}`,
      lines.join('\n'),
    );
  const waitsOn = unsettled.flatMap(({ open }) => open.map(({ id }) => id));
  return waitsOn.length > 0
    ? { status: 'unanswered', detail: 'An issue stands until its question is passed', waitsOn }
    : undefined;
}
