// A criterion that names no evidence, and that no program can check, may still be shown by a
// walkthrough.
import { viewsOf } from '../../../core/evidence.js';
import { titleOf } from '../../../core/scenario.js';
import { oneLine } from '../../../core/text.js';
import type { GateResult, Referral } from '../check.js';
import type { GateContext } from '../context.js';
import { relatedFlows } from '../walkthroughs/related.js';
import { asksTheSame, questionOf, type Screen, screensFor } from '../walkthroughs/screens.js';
import { Walker } from '../walkthroughs/walker.js';
import { beforeAndAfter } from './before-and-after.js';
import { checkInScenarios } from './walkthrough.js';

/** The scenarios that `done` has dealt with, and any other that has run on this code. */
function walked({ workspace, run }: GateContext) {
  const walker = Walker.of(workspace, run);
  return walker
    .standings(walker.scenarios)
    .filter(({ scenario, attempt }) => attempt || walker.reported.has(scenario.key));
}

/** The result of a walkthrough's question that asks the very same, if there is one. */
export async function answerFromFlow(
  context: GateContext,
  criterion: string,
  unattended: boolean,
): Promise<GateResult | undefined> {
  const asking = walked(context).flatMap(({ scenario }) =>
    scenario.steps.flatMap((step) =>
      asksTheSame(questionOf(step) ?? '', criterion) ? { scenario, id: step.checkId } : [],
    ),
  );
  if (asking.length === 0) return undefined;
  const scenarios = [...new Set(asking.map(({ scenario }) => scenario))];
  const result = await checkInScenarios(
    context.workspace,
    context.run,
    scenarios,
    [...new Set(asking.map(({ id }) => id))],
    {
      unattended,
    },
  );
  return result.status === 'ask' ? undefined : result;
}

/**
 * Puts the screens that fit a criterion best, and the automatic checks that passed on them, beside
 * its question.
 */
export async function withScreens(
  context: GateContext,
  criterion: string,
  referral: Referral,
  { isAboutUi, hasFailed }: { isAboutUi: boolean; hasFailed: boolean },
): Promise<Referral> {
  const { store } = context.run;
  const standings = new Map(walked(context).map((standing) => [standing.scenario, standing]));
  const rowsOn = ({ scenario, checks }: Screen, steps = checks) =>
    standings
      .get(scenario)
      ?.attempt?.rows.filter((row) => steps.some((step) => step.pathHash === row.pathHash)) ?? [];
  const evidenceOf = (screen: Screen) =>
    rowsOn(screen, [screen.step]).findLast((row) => row.evidence)?.evidence;
  const textOn = (screen: Screen) => {
    const evidence = evidenceOf(screen);
    return evidence
      ? String((evidence.aria && store.read(evidence.aria, 'aria.txt')) ?? '')
      : undefined;
  };
  const related = isAboutUi && standings.size > 0 ? await relatedFlows(context) : [];
  const screens = screensFor(criterion, [...standings.keys()], { related, textOn });
  const fits = screensFor(criterion, [...standings.keys()], { related: [], textOn }).length > 0;
  // Once something has failed, nobody is asked.
  const pages =
    isAboutUi &&
    !fits &&
    !hasFailed &&
    (await beforeAndAfter(context, criterion, screens.length > 0));
  if (pages) return { ...referral, ...pages };
  if (screens.length === 0)
    return isAboutUi
      ? {
          ...referral,
          detail: `No walkthrough shows it, so there is no picture. ${referral.detail}`,
        }
      : referral;

  const nameOf = ({ scenario, step }: Screen) => `${titleOf(scenario)}, at ${step.checkId}`;
  const views = screens.flatMap((screen) =>
    viewsOf(evidenceOf(screen), (hash) => store.pathOf(hash)).map((view) => ({
      ...view,
      label: `${nameOf(screen)}: ${view.label}`,
    })),
  );
  const passed = screens.flatMap((screen) =>
    rowsOn(screen).flatMap((row) =>
      row.verdict === 'auto:pass' ? `Passed there: ${row.checkId} ${oneLine(row.description)}` : [],
    ),
  );
  const files = [...new Set(screens.map(({ scenario }) => scenario.file))].join(' and ');
  return {
    ...referral,
    detail: fits
      ? `The pictures are from ${files}, chosen by the criterion's words.`
      : `No walkthrough mentions it. The pictures are from ${files}, which looks related to the change, and may not show it.`,
    views: views.filter((view, at) => views.findIndex(({ path }) => path === view.path) === at),
    evidence: isAboutUi || passed.length > 0 ? [...new Set(passed)] : undefined,
  };
}
