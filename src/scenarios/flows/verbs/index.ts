// Every verb, and the step library that they make up.
import type { z } from 'zod';
import type { Clause } from '../grammar.js';
import * as checks from './checks.js';
import * as data from './data.js';
import * as input from './input.js';
import * as page from './page.js';
import { include, step } from './reuse.js';

const LIBRARY_VERBS = { ...page, ...input, ...checks, ...data };
const STEP_VERBS = { ...LIBRARY_VERBS, step };
export const VERBS = { ...STEP_VERBS, include };

export type Verb = keyof typeof VERBS;
export type FieldsOf<V extends Verb> = z.output<(typeof VERBS)[V]['schema']>;

/** The names that JSON flows use. */
export const VERB_ALIASES: Record<string, Verb> = {
  type: 'fill',
  wait: 'waitFor',
  verify: 'assert',
};

type StepVerb = keyof typeof STEP_VERBS;
type KeysOfAny<T> = T extends object ? keyof T & string : never;
type Form = KeysOfAny<(typeof STEP_VERBS)[StepVerb]['steps']>;
export type OptionForm = KeysOfAny<(typeof STEP_VERBS)[StepVerb]['options']>;

/** A step of the library, or a flow's call of one of the project's. */
export interface Phrase extends Clause<Form, OptionForm> {
  /** Written as a closing "within 5000 ms". */
  timeoutMs?: number;
}

export interface Wording {
  text: string;
  options: Record<string, string>;
}

/** Every step's wording, with those of the options that may follow it. */
export const STEPS = Object.fromEntries(
  Object.values(STEP_VERBS).flatMap(({ steps, options = {} }) =>
    Object.entries<string>(steps).map(([form, text]) => [form, { text, options }]),
  ),
) as Record<Form, Wording>;

/** The wording of each step that a feature file can use. */
export const ACTIONS: Record<string, string> = Object.assign(
  {},
  ...Object.values(LIBRARY_VERBS).map(({ steps }) => steps),
);

/** Throws a `Mismatch` for keys that do not go together. */
export function toPhrase(
  { verb, fields }: { verb: StepVerb; fields: object },
  flowRole: string | undefined,
): Phrase {
  return STEP_VERBS[verb].toStep(fields as never, flowRole);
}
