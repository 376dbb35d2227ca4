import type { BrowserContext } from 'playwright';
import type { Config } from '../../config/schema.js';
import { setClock } from './clock.js';
import { kitScript } from './kit.js';
import { NetworkWatch } from './network-watch.js';

/** What capture needs in a context before its first page opens. */
export async function prepareForCapture(
  context: BrowserContext,
  evidence: Config['evidence'],
): Promise<void> {
  NetworkWatch.of(context);
  // First, so that it gets the real timers.
  await context.addInitScript(kitScript(evidence.mask));
  await setClock(context, evidence);
}
