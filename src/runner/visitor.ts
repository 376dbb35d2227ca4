import type { BrowserContext } from 'playwright';
import type { ScenarioSession } from '../browser/scenario-session.js';

/**
 * Gets the browser once a scenario's steps have passed, and before its After hooks. The recorder is
 * one.
 */
export interface Visitor {
  /** Before the first step. */
  prepare(context: BrowserContext): Promise<void>;
  takeOver(session: ScenarioSession): Promise<void>;
}

/** Set by a command for the scenario that it runs in its own process. */
export const guest: { visitor?: Visitor } = {};
