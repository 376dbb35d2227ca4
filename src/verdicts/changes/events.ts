import path from 'node:path';
import type { Evidence } from '../../core/evidence.js';
import type { PageEvent } from '../../core/page-event.js';
import { routeOf, withoutFreshIds } from './fresh-ids.js';

/** What makes two events the same. A message counts line by line, since two toasts may come together or one by one. */
export function keysOf(event: PageEvent, basePath: string | undefined): string[] {
  switch (event.kind) {
    case 'message':
      return event.lines.map((line) => `message ${event.tone} ${withoutFreshIds(line)}`);
    case 'dialog':
      return [`dialog ${event.type} ${withoutFreshIds(event.text)}`];
    case 'error':
      return [`error ${withoutFreshIds(event.text)}`];
    case 'status':
      return [`status ${event.status} ${routeOf(event.url, basePath)}`];
    case 'tab':
      return [`tab ${routeOf(event.url, basePath)}`];
    case 'download':
      // The name often holds a date or an id. That of a file which is left out may be anything.
      return [
        `download ${event.content ? withoutFreshIds(event.name).replace(/\d+/g, '0') : path.extname(event.name)} ${event.content}`,
      ];
  }
}

/** The events of `evidence` that `other` lacks. Their order, and how often each happened, depend on timing. */
export function eventsOnlyIn(evidence: Evidence, other: Evidence): PageEvent[] {
  const known = new Set(other.events?.flatMap((event) => keysOf(event, other.basePath)));
  return (evidence.events ?? []).filter((event) => keysOf(event, evidence.basePath).some((key) => !known.has(key)));
}
