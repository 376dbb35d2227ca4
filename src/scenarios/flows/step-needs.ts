// What a library step needs before it can run: its variables, its files and an app.
import path from 'node:path';
import type { Settings } from '../../config/settings.js';
import { messageOf } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import type { Scenario, Step } from '../../core/scenario.js';
import { isFullUrl, NO_BASE_URL } from '../../core/urls.js';
import { filesOnDisk } from './files.js';
import type { Claim, Phrase } from './grammar.js';
import { readPhrase, valuesIn } from './phrases.js';
import { decode, isSet, variablesIn } from './quoting.js';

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
      ? ' If it is a parameter, give it under "with", and start the name of a flow that is only included with "_".'
      : '';
    return `the variable ${name} is not set. Set it in the environment or in .env.local.${hint}`;
  });
}

function claimProblem({ form, values }: Claim, env: Env): string | undefined {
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
    ...(phrase.claims ?? []).flatMap((claim) => claimProblem(claim, env) ?? []),
  ];
}

/** Why a library step could not run, each reason with its file and line. */
export function libraryProblems(scenario: Scenario, step: Step, settings: Settings, env: Env): string[] {
  const { file, line } = step.origin ?? { file: scenario.file, line: step.line };
  const phrase = readPhrase(step.text);
  const problems = phrase
    ? phraseProblems(phrase, { projectDir: settings.paths.root, file, env })
    : [`a count, width or height must be a whole number, or a column or parameter that holds one: ${step.text}`];
  const opensRoute =
    (phrase?.form === 'navigate' || phrase?.form === 'open') && !isFullUrl(decode(phrase.values[0] ?? '', env));
  if (problems.length === 0 && opensRoute && !settings.baseUrl && !scenario.flow?.baseUrl) {
    problems.push(`this step needs the app's URL. ${NO_BASE_URL}`);
  }
  const via = step.origin ? ` (Included from ${scenario.file}:${step.line}.)` : '';
  return problems.map((problem) => `${file}:${line} ${problem}${via}`);
}
