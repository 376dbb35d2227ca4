// Takes a question about a screen to its verdict. The run holds the ledger and this process holds
// the browser, so the run says what more it needs before anyone is asked.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import type { Settings } from '../config/settings.js';
import type { Evidence } from '../core/evidence.js';
import { idleUntil } from '../system/idling.js';
import type { Taken } from './capture/capture.js';
import { Copier } from './copy/copier.js';
import type { TakeOptions } from './evidence-taker.js';
import type { Judgement, Need, QuestionRequest } from './protocol.js';

/** How long a page whose picture differs from the judged one gets to catch up. */
const SECOND_CHANCE_MS = 700;

interface Asking {
  settings: Settings;
  /** The screens whose pass would be reused. */
  passed: Evidence[];
  actedAt: number | undefined;
  take(options: TakeOptions): Promise<Taken>;
  judge(query: Pick<QuestionRequest, 'evidence' | 'offers'>): Promise<Judgement | Need>;
}

export async function askAboutScreen(
  page: Page,
  { settings, passed, actedAt, take, judge }: Asking,
): Promise<Judgement> {
  const copier = new Copier(page.context().browser(), settings);
  const freezes = settings.config.carryOver && !settings.onlyCaptures;
  // In a smoke run nobody will judge the screen, so it needs no copy of its own.
  const withEachCapture: Need['needs'][] =
    freezes && !settings.smoke ? ['redraw', 'copy'] : ['redraw'];
  let offers: Need['needs'][] = [...withEachCapture, 'second-capture'];
  let taken = await take({ passed, actedAt, freezes });
  for (;;) {
    const reply = await judge({ evidence: taken.evidence, offers });
    if (!('needs' in reply)) return reply;
    offers = offers.filter((offer) => offer !== reply.needs);
    if (reply.needs === 'redraw') {
      taken.evidence.views = taken.storeViews();
      taken.evidence = await copier.redrawBaselines(taken, reply.baselines);
    } else if (reply.needs === 'copy') taken.evidence = await copier.prove(taken, passed);
    else {
      await idleUntil('page', sleep(SECOND_CHANCE_MS));
      taken = await take({ passed, freezes });
      offers = withEachCapture;
    }
  }
}
