import { splitCheckId } from '../core/scenario.js';
import type { Desk } from './desk.js';
import type { CabinetVerifyWorld } from './world.js';

export type Assertion = (world: CabinetVerifyWorld) => unknown;
export type SignInHandler = (world: CabinetVerifyWorld, role: string) => unknown;

interface Registry {
  checks: Map<string, Assertion>;
  signIn?: SignInHandler;
  /** Cucumber has been given our World, hooks and steps. */
  attached?: boolean;
  /** The run that the API's free functions speak to. */
  desk?: Desk;
  /** Set by `setScenarioContext`; it places what is recorded outside a scenario. */
  context: { file: string; title: string; role: string };
}

// On the global object, because a CommonJS project loads a second copy of this module.
const KEY = Symbol.for('cabinet-verify.registry');
const scope = globalThis as { [KEY]?: Registry };
scope[KEY] ??= { checks: new Map(), context: { file: '', title: '', role: 'unknown' } };

export const registry: Registry = scope[KEY];

/** `"1.01:  slug"` and `"1.01 slug"` name the same check. */
export function checkKey(name: string): string {
  const { checkId, description } = splitCheckId(name);
  return `${checkId} ${description}`.trim();
}
