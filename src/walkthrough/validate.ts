import { plannedChecks } from '../catalog/checklist.js';
import type { Settings } from '../config/settings.js';
import { isUserError, throwProblems } from '../core/errors.js';
import type { Env } from '../core/host.js';
import type { Scenario, Step } from '../core/scenario.js';
import { didYouMean } from '../core/suggest.js';
import { ACTIONS } from '../flows/grammar.js';
import { NO_BASE_URL } from './app-server.js';
import { libraryProblems } from './library-needs.js';
import { isFullUrl } from './preflight.js';
import { checkKey, registry } from './registry.js';
import { isBuiltIn, isLibraryStep, type StepDefinition, type SupportLibrary } from './worker/support-library.js';

function undefinedStep(text: string, definitions: readonly StepDefinition[]): string {
  const shape = text.replace(/"[^"]*"/g, '{string}');
  const patterns = [
    ...definitions.flatMap(({ pattern }) => (typeof pattern === 'string' ? pattern : [])),
    ...Object.values(ACTIONS).map((wording) => wording.replace(/\{(texts?|target)\}/g, '{string}')),
  ];
  const hint = /[“”]/.test(text) ? ' Its quotes are curly; use straight ones.' : didYouMean(shape, patterns);
  return `undefined step: ${text}\n   ${hint || ` Define it in steps/, as When(${JSON.stringify(shape)}, async function () { ... }).`}`;
}

function needsBaseUrl({ text }: Step): boolean {
  const route = /^I navigate to ["'](.*)["']$/.exec(text)?.[1];
  return text === 'the local dev stack is up' || (route !== undefined && !isFullUrl(route));
}

function problemWith(step: Step, { stepDefinitions }: SupportLibrary, settings: Settings): string | undefined {
  const [definition, ...others] = stepDefinitions.filter((candidate) => candidate.matchesStepName(step.text));
  if (!definition) return undefinedStep(step.text, stepDefinitions);
  if (others.length > 0) {
    const places = [definition, ...others].map(({ uri, line }) => `${uri}:${line}`);
    return `ambiguous step: ${step.text}\n    It matches the definitions at ${places.join(' and ')}. Keep one.`;
  }
  if (!isBuiltIn(definition)) return undefined;
  if (!settings.baseUrl && needsBaseUrl(step)) return `this step needs the app's URL. ${NO_BASE_URL}`;
  if (step.check?.kind !== 'auto' || registry.checks.has(checkKey(step.check.argument))) return undefined;
  const name = step.check.argument;
  return `unregistered check "${name}".${didYouMean(name, registry.checks.keys())} Add registerCheck(${JSON.stringify(name)}, async (world) => { ... }) in steps/.`;
}

/** Finds every step that could not run, before a browser starts. */
export function validateSteps(
  scenarios: readonly Scenario[],
  library: SupportLibrary,
  settings: Settings,
  env: Env,
): void {
  const libraryStep = library.stepDefinitions.find(isLibraryStep);
  const byText = new Map<string, string | undefined>();
  const problemsAt = (scenario: Scenario, step: Step) => {
    if (scenario.flow || libraryStep?.matchesStepName(step.text)) return libraryProblems(scenario, step, settings, env);
    if (!byText.has(step.text)) byText.set(step.text, problemWith(step, library, settings));
    const problem = byText.get(step.text);
    return problem ? [`${scenario.file}:${step.line} ${problem}`] : [];
  };
  const problems: string[] = [];
  for (const scenario of scenarios) {
    for (const { line, text, problem } of scenario.strays) {
      if (library.stepDefinitions.some((definition) => definition.matchesStepName(text)))
        problems.push(`${scenario.file}:${line} ${problem}`);
    }
    for (const problem of scenario.steps.flatMap((step) => problemsAt(scenario, step))) {
      const isRepeat = problem.includes(NO_BASE_URL) && problems.some((known) => known.includes(NO_BASE_URL));
      if (!isRepeat) problems.push(problem);
    }
    try {
      plannedChecks(settings.paths.root, scenario);
    } catch (error) {
      if (!isUserError(error)) throw error;
      problems.push(error.message);
    }
  }
  throwProblems(problems);
}
