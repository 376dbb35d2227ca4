import type { Page } from 'playwright';
import { splitCheckId } from '../core/scenario.js';
import type { CheckClient, CheckSource } from './check-client.js';
import type { RunLink } from './protocol.js';
import type { ScenarioWorld } from './world.js';

export type Assertion = (world: ScenarioWorld) => unknown;
export type SignInHandler = (world: ScenarioWorld, role: string) => unknown;

/** The run that this process takes part in. */
export interface JoinedRun extends RunLink {
  /**
   * The client of the scenario that is calling. `page` helps to find it when the call comes from
   * outside a step.
   */
  checksFor(page?: Page | null): CheckClient;
}

/**
 * What a project's files register, and how the API's functions reach the run. It holds nothing of
 * any one scenario.
 */
interface Registry {
  checks: Map<string, Assertion>;
  signIn?: SignInHandler;
  /** Cucumber has been given our World, hooks and steps. */
  attached?: boolean;
  run?: JoinedRun;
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

/** Places checks that are made outside a scenario. */
export const SCRIPT_SOURCE: CheckSource = {
  get place() {
    return registry.context;
  },
};
