import { signInProblem } from '../browser/credentials.js';
import { checkKey, registry } from '../browser/registry.js';
import type { Settings } from '../config/settings.js';
import { isUserError, throwProblems } from '../core/errors.js';
import type { Env } from '../core/host.js';
import type { Step, WrittenScenario } from '../core/scenario.js';
import { didYouMean } from '../core/suggest.js';
import { isFullUrl, NO_BASE_URL } from '../core/urls.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { readPhrase } from '../scenarios/flows/phrases.js';
import { decode } from '../scenarios/flows/quoting.js';
import {
  addRemembered,
  libraryProblems,
  placed,
  unsetVariables,
} from '../scenarios/flows/step-needs.js';
import { ACTIONS } from '../scenarios/flows/verbs/index.js';
import type { DefinedSteps } from './cucumber-internals/definitions.js';

function undefinedStep(text: string, defined: DefinedSteps): string {
  const shape = text.replace(/"[^"]*"/g, '{string}');
  const patterns = [
    ...defined.patterns,
    ...Object.values(ACTIONS).map((wording) =>
      wording.replace(/\{(texts?|target|destination)\}/g, '{string}'),
    ),
  ];
  const hint = /[“”]/.test(text)
    ? ' Its quotes are curly; use straight ones.'
    : didYouMean(shape, patterns);
  return `undefined step: ${text}\n   ${hint || ` Define it in steps/, as When(${JSON.stringify(shape)}, async function () { ... }).`}`;
}

function needsBaseUrl({ text }: Step): boolean {
  const route = /^I navigate to ["'](.*)["']$/.exec(text)?.[1];
  return text === 'the local dev stack is up' || (route !== undefined && !isFullUrl(route));
}

function problemWith(step: Step, defined: DefinedSteps, settings: Settings): string | undefined {
  const [definition, ...others] = defined.matching(step.text);
  if (!definition) return undefinedStep(step.text, defined);
  if (others.length > 0) {
    const places = [definition, ...others].map(({ place }) => place);
    return `ambiguous step: ${step.text}\n    It matches the definitions at ${places.join(' and ')}. Keep one.`;
  }
  if (definition.owner === 'project') return undefined;
  if (!settings.baseUrl && needsBaseUrl(step))
    return `this step needs the app's URL. ${NO_BASE_URL}`;
  if (step.check?.kind !== 'auto' || registry.checks.has(checkKey(step.check.argument)))
    return undefined;
  const name = step.check.argument;
  return `unregistered check "${name}".${didYouMean(name, registry.checks.keys())} Add registerCheck(${JSON.stringify(name)}, async (world) => { ... }) in steps/.`;
}

/** One problem for each role that cannot sign in, at the first step that tries. */
function roleProblems(
  scenarios: readonly WrittenScenario[],
  defined: DefinedSteps,
  _settings: Settings,
  env: Env,
): string[] {
  const byRole = new Map<string, string[]>();
  for (const scenario of scenarios)
    for (const step of scenario.steps) {
      const phrase = step.text.startsWith('I am signed in') ? readPhrase(step.text) : undefined;
      const isOurs = () =>
        (scenario.flow && !step.callsProjectStep) ||
        defined.matching(step.text)[0]?.owner !== 'project';
      const role = decode(phrase?.values[0] ?? '', env);
      // A role that a step remembers is known only then.
      if (!phrase || byRole.has(role) || role.includes('${') || !isOurs()) continue;
      const problem = signInProblem(role, env);
      byRole.set(role, placed(problem ? [problem] : [], scenario, step));
    }
  return [...byRole.values()].flat();
}

/** Finds every step that could not run, before a browser starts. */
export function validateSteps(
  scenarios: readonly WrittenScenario[],
  defined: DefinedSteps,
  settings: Settings,
  env: Env,
): void {
  const isLibraryStep = (text: string) =>
    readPhrase(text) && defined.matching(text)[0]?.owner === 'library';
  const byText = new Map<string, string | undefined>();
  const problemsAt = (scenario: WrittenScenario, step: Step, known: Env) => {
    if ((scenario.flow && !step.callsProjectStep) || isLibraryStep(step.text)) {
      const found = libraryProblems(scenario, step, settings, known);
      addRemembered(step, known);
      return found;
    }
    if (!byText.has(step.text)) byText.set(step.text, problemWith(step, defined, settings));
    const problem = byText.get(step.text);
    return placed(
      problem ? [problem] : unsetVariables(step.callsProjectStep ? [step.text] : [], known),
      scenario,
      step,
    );
  };
  // A definition that takes any text at all says nothing about a line of prose.
  const catchAlls = new Set(defined.matching('qzx vqk').map(({ place }) => place));
  const isStep = (text: string) =>
    defined.matching(text).some(({ place }) => !catchAlls.has(place));
  const problems: string[] = [];
  for (const scenario of scenarios) {
    for (const { line, text, problem } of scenario.strays) {
      if (isStep(text)) problems.push(`${scenario.file}:${line} ${problem}`);
    }
    const variables = { ...env };
    for (const problem of scenario.steps.flatMap((step) => problemsAt(scenario, step, variables))) {
      const isRepeat =
        problem.includes(NO_BASE_URL) && problems.some((known) => known.includes(NO_BASE_URL));
      if (!isRepeat) problems.push(problem);
    }
    try {
      plannedChecks(settings.paths.root, scenario);
    } catch (error) {
      if (!isUserError(error)) throw error;
      problems.push(error.message);
    }
  }
  throwProblems([...problems, ...roleProblems(scenarios, defined, settings, env)]);
}
