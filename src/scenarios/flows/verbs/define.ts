import * as z from 'zod';
import type { Clause } from '../grammar.js';
import { stepKeys } from '../schema.js';

/** Keys that are each valid, but do not go together. */
export class Mismatch extends Error {}

type Fields<Keys extends z.ZodRawShape> = z.output<z.ZodObject<Keys & typeof stepKeys>>;

interface VerbDefinition<Keys extends z.ZodRawShape, Form extends string, Option extends string> {
  about: string;
  /** The key that `verb: value` is short for. */
  short?: string;
  example: string;
  keys: Keys;
  /**
   * Its steps in a feature file. `{text}` is a quoted value, `{texts}` one or more joined by "and",
   * and `{target}` and `{destination}` are each one of TARGETS. Wording is part of every pathHash,
   * so a released one never changes.
   */
  steps: Record<Form, string>;
  /** What may follow one of its steps, each after a comma. */
  options?: Record<Option, string>;
  /** The step that does what these keys say. Values are still as the user wrote them. */
  toStep(fields: Fields<Keys>, flowRole: string | undefined): NoInfer<Clause<Form, Option>>;
}

/**
 * A verb of flows together with its steps for feature files. What a step does in the browser is in
 * browser/actions.ts.
 */
export function verb<
  Keys extends z.ZodRawShape,
  Form extends string,
  Option extends string = never,
>(definition: VerbDefinition<Keys, Form, Option>) {
  return { ...definition, schema: z.strictObject({ ...definition.keys, ...stepKeys }) };
}

/** The option as a list of one, or an empty list if its value was not given. */
export function option<Form extends string>(
  form: Form,
  value: string | string[] | undefined,
): Clause<Form>[] {
  return value === undefined ? [] : [{ form, values: [value].flat() }];
}
