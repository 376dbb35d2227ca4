// Which events of two captures are the same. Their order, and how often each happened, depend on
// timing.
import path from 'node:path';
import type { Evidence } from '../../core/evidence.js';
import type { PageEvent } from '../../core/page-event.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import {
  routeOf,
  type SameText,
  sameButForFreshIds,
  sameButForMasks,
  withoutUuids,
} from './fresh-ids.js';
import { type Edit, editsBetween, pageLines } from './text.js';

type Message = Extract<PageEvent, { kind: 'message' }>;

/**
 * One thing that happened. A message counts line by line, since two toasts may come together or one
 * by one.
 */
interface Happening {
  event: PageEvent;
  /** What must be equal. */
  exact: string;
  /** What may differ by fresh ids. */
  text: string;
}

function happeningsOf(event: PageEvent, basePath: string | undefined): Happening[] {
  const one = (exact: string | number, text: string) => ({
    event,
    exact: `${event.kind} ${exact}`,
    text,
  });
  switch (event.kind) {
    case 'message':
      return event.lines.map((line) => one(event.tone, withoutUuids(line)));
    case 'dialog':
      return [one(event.type, withoutUuids(event.text))];
    case 'error':
      return [one('', withoutUuids(event.text))];
    case 'status':
      return [one(event.status, routeOf(event.url, basePath))];
    case 'request':
      return [one(`${event.method} ${event.outcome}`, routeOf(event.url, basePath))];
    case 'tab':
      return [one('', routeOf(event.url, basePath))];
    case 'download':
      // The name of a file that is left out may be anything.
      return [
        event.content
          ? one(event.format ?? '', withoutUuids(event.name))
          : one('ignored', path.extname(event.name)),
      ];
  }
}

/**
 * A message that is on the screen in both captures, or gone in one, but goes by itself in only one.
 */
export interface LifeChange {
  text: string;
  nowStays: boolean;
}

export class EventComparison {
  readonly newEvents: PageEvent[];
  readonly goneEvents: PageEvent[];
  readonly lifeChanges: LifeChange[];
  private readonly isSameText: SameText;

  constructor(
    private readonly store: EvidenceStore,
    private readonly baseline: Evidence,
    private readonly current: Evidence,
  ) {
    this.isSameText = sameButForFreshIds(baseline, current);
    const [then = [], now = []] = [baseline, current].map(({ events = [], basePath }) =>
      events.flatMap((event) => happeningsOf(event, basePath)),
    );
    const eventsOf = (happenings: Happening[]) => [
      ...new Set(happenings.map(({ event }) => event)),
    ];
    this.newEvents = eventsOf(now.filter((is) => !then.some((was) => this.isSame(was, is))));
    this.goneEvents = eventsOf(
      then.filter((was) => !now.some((is) => this.isSame(was, is))),
    ).filter((event) => !(event.kind === 'message' && event.isProgress));
    this.lifeChanges = this.compareLives(baseline, current);
  }

  /**
   * Two toasts that come together are one message, whose details cannot be compared with those of
   * either.
   */
  detailEdits(before: Message, after: Message): Edit[] {
    if (!before.details || !after.details || before.lines.length !== after.lines.length) return [];
    const then = pageLines(before.details.join('\n'), this.baseline.basePath);
    return editsBetween(
      then,
      pageLines(after.details.join('\n'), this.current.basePath),
      this.isSameText,
    );
  }

  private isSame(was: Happening, is: Happening): boolean {
    if (was.exact !== is.exact || !this.isSameText(was.text, is.text)) return false;
    const [before, after] = [was.event, is.event];
    if (before.kind === 'message' && after.kind === 'message') {
      const isCutAlike =
        before.isCutOff === undefined ||
        after.isCutOff === undefined ||
        before.isCutOff === after.isCutOff;
      return isCutAlike && this.detailEdits(before, after).length === 0;
    }
    if (before.kind !== 'download' || after.kind !== 'download' || before.content === after.content)
      return true;
    const [then, now] = [before, after].map(
      ({ textFile }) => textFile && this.store.read(textFile, 'txt')?.toString().split('\n'),
    );
    const isSameLine = sameButForMasks();
    return (
      !!then &&
      !!now &&
      then.length === now.length &&
      then.every((line, at) => isSameLine(line, now[at] ?? ''))
    );
  }

  private compareLives(baseline: Evidence, current: Evidence): LifeChange[] {
    const isSame = (was: string, is: string) =>
      this.isSameText(withoutUuids(was), withoutUuids(is));
    const now = current.stayingMessages ?? [];
    // Where nobody waited to see, a message that was on the screen may have been one that stays.
    const mayHaveStayed = baseline.stayingMessages ?? baseline.passingMessages ?? [];
    return [
      ...now
        .filter((is) => !mayHaveStayed.some((was) => isSame(was, is)))
        .map((text) => ({ text, nowStays: true })),
      ...(baseline.stayingMessages ?? [])
        .filter((was) => !now.some((is) => isSame(was, is)))
        .map((text) => ({ text, nowStays: false })),
    ];
  }
}
