import type { BrowserContext } from 'playwright';
import type { Config } from '../../config/schema.js';
import { setClock } from './clock.js';
import { NetworkWatch } from './network-watch.js';
import { prepareShield } from './shield.js';

/** What capture needs in a context before its first page opens. */
export async function prepareForCapture(context: BrowserContext, evidence: Config['evidence']): Promise<void> {
  NetworkWatch.of(context);
  await Promise.all([prepareShield(context), setClock(context, evidence)]);
}
