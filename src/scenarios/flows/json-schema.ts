import * as z from 'zod';
import { headerSchema, stepKeys } from './schema.js';
import { VERB_ALIASES, VERBS, type Verb } from './verbs/index.js';

function formsOf(spelling: string, verb: Verb): z.ZodType[] {
  const { about, short, schema } = VERBS[verb];
  const shape: z.ZodRawShape = schema.shape;
  const { [short ?? '']: shortValue, ...others } = shape;
  const isRequired = (key: string) => !z.safeParse(shape[key] ?? z.never(), undefined).success;
  const mayBeBare = !short || verb === 'signIn' || verb === 'screenshot';
  const shortIsEnough = shortValue && !Object.keys(others).some(isRequired);
  const value = z.union([
    schema,
    ...(shortIsEnough ? [shortValue] : []),
    ...(mayBeBare ? [z.null()] : []),
  ]);
  const withAction = schema.extend({ action: z.literal(spelling).describe(about) });
  if (spelling !== verb) return [withAction];
  return [
    z.strictObject({ [verb]: value.nonoptional().describe(about), ...stepKeys }),
    ...(mayBeBare ? [z.literal(verb).describe(about)] : []),
    withAction,
  ];
}

/**
 * A flow in its usual spellings, for editors. The reader also takes other letter cases, and keys
 * beside their verb.
 */
export function flowSchema(): z.ZodType {
  const spellings = [
    ...(Object.keys(VERBS) as Verb[]).map((verb) => [verb, verb] as const),
    ...Object.entries(VERB_ALIASES),
  ];
  const step = z.union(spellings.flatMap(([spelling, verb]) => formsOf(spelling, verb)));
  return headerSchema.extend({ steps: z.array(step).min(1) });
}
