// What a library step needs before it can run: its variables, its files and an app.
import path from 'node:path';
import type { Settings } from '../../config/settings.js';
import { messageOf } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import type { Scenario, Step } from '../../core/scenario.js';
import { isFullUrl, NO_BASE_URL } from '../../core/urls.js';
import { filesOnDisk } from './files.js';
import { type Claim, optionsOf } from './grammar.js';
import { namesRemembered, readPhrase, valuesIn } from './phrases.js';
import { decode, isSet, variablesIn } from './quoting.js';
import type { Phrase } from './verbs/index.js';

interface Source {
  projectDir: string;
  /** The flow or feature that holds the step. */
  file: string;
  env: Env;
}

/** Looked for in the project folder, in fixtures/, and beside the step's own file. */
export function findUpload(name: string, { projectDir, file }: Source): string | undefined {
  return ['.', 'fixtures', path.dirname(file)]
    .map((folder) => path.resolve(projectDir, folder, name.replaceAll('\\', '/')))
    .find(filesOnDisk(projectDir).exists);
}

export function unsetVariables(values: readonly string[], env: Env): string[] {
  const unset = new Set(values.flatMap(variablesIn).filter((name) => !isSet(env, name)));
  return [...unset].map((name) => {
    const isParameterLike = name !== name.toUpperCase();
    const hint = isParameterLike
      ? ' If a step remembers it, put that step first. If it is a parameter, give it under "with", and start the name of a flow that is only included with "_".'
      : '';
    return `the variable ${name} is not set. Set it in the environment or in .env.local.${hint}`;
  });
}

function claimProblem({ form, values }: Claim, env: Env): string | undefined {
  if (form === 'atLeast' && Number(values[0]) === 0)
    return 'a count is always at least 0, so this check could never fail. Use 1 or more.';
  if (!/(Contains|Matches)$/.test(form)) return undefined;
  const expected = decode(values.at(-1) ?? '', env);
  if (expected.trim() === '')
    return 'this check looks for empty text, so it could never fail. Use equals to check that something is empty.';
  try {
    if (form.endsWith('Matches')) new RegExp(expected);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}. For plain text, use contains.`;
  }
}

function mockProblems(phrase: Phrase): string[] {
  const has = (...forms: ('offline' | 'status' | 'json' | 'body' | 'delay')[]) =>
    forms.some((form) => optionsOf(phrase, form).length > 0);
  if (has('offline') && has('status', 'json', 'body'))
    return ['a mock with no connection gives no reply. Remove its status and body.'];
  return has('offline', 'status', 'json', 'body', 'delay')
    ? []
    : ['this mock does not say what to do. Give it a status, json, body, delay or offline.'];
}

export function phraseProblems(phrase: Phrase, source: Source): string[] {
  const { env } = source;
  const unset = unsetVariables(valuesIn(phrase), env);
  if (unset.length > 0) return unset;
  const uploads = phrase.form === 'upload' ? phrase.values.map((value) => decode(value, env)) : [];
  return [
    ...uploads
      .filter((file) => !findUpload(file, source))
      .map(
        (file) =>
          `there is no file ${file} to upload. Give its path from the project folder, from fixtures/ or from this file.`,
      ),
    ...namesRemembered(phrase)
      .filter((name) => !/^[A-Za-z_]\w*$/.test(name))
      .map((name) => `"${name}" cannot name a value. Use letters, digits and _, such as order_id.`),
    ...(phrase.form === 'allow' && phrase.values.some((value) => decode(value, env).trim() === '')
      ? ['empty text would allow every error. Give part of the one that you expect.']
      : []),
    ...(phrase.form === 'mock' ? mockProblems(phrase) : []),
    ...(phrase.claims ?? []).flatMap((claim) => claimProblem(claim, env) ?? []),
  ];
}

/**
 * Stands in for each value that a step will remember, so that later steps can be checked before the
 * run.
 */
export function addRemembered(step: Step, env: Env): void {
  const phrase = step.text.includes('remember') ? readPhrase(step.text) : undefined;
  // A URL, because it may be one, and any other use takes any text.
  for (const name of phrase ? namesRemembered(phrase) : []) env[name] = 'about:blank';
}

/** Each problem with the file and line where its step is written. */
export function placed(problems: readonly string[], scenario: Scenario, step: Step): string[] {
  const { file, line } = step.origin ?? { file: scenario.file, line: step.line };
  const via = step.origin ? ` (Included from ${scenario.file}:${step.line}.)` : '';
  return problems.map((problem) => `${file}:${line} ${problem}${via}`);
}

/** Why a library step could not run, each reason with its file and line. */
export function libraryProblems(
  scenario: Scenario,
  step: Step,
  settings: Settings,
  env: Env,
): string[] {
  const phrase = readPhrase(step.text);
  const problems = phrase
    ? phraseProblems(phrase, {
        projectDir: settings.paths.root,
        file: step.origin?.file ?? scenario.file,
        env,
      })
    : [
        `a count, width or height must be a whole number, or a column or parameter that holds one: ${step.text}`,
      ];
  const route =
    phrase && /^(navigate|open|request)$/.test(phrase.form) ? phrase.values.at(-1) : undefined;
  const needsApp = route !== undefined && !isFullUrl(decode(route, env));
  if (problems.length === 0 && needsApp && !settings.baseUrl && !scenario.flow?.baseUrl) {
    problems.push(`this step needs the app's URL. ${NO_BASE_URL}`);
  }
  return placed(problems, scenario, step);
}
