// Questions and verdicts in the form that the page shows.
import { withChangePaths } from '../core/change.js';
import { type Row, verdictOf } from '../core/entries.js';
import { systemOf } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import { judgeOf, type Question } from '../core/question.js';
import { redactValues } from '../core/redact.js';
import { printable } from '../core/text.js';
import { withViewPaths } from '../core/view.js';
import { splitSlug } from '../report/wording.js';
import type { EvidenceFiles } from './evidence-files.js';
import type { GivenVerdict, Item } from './protocol.js';

function shownVerdict(given: Question['earlier'][number]): Item['earlier'][number] {
  const { verdict, at, notes, pins = [] } = redactValues(given, printable);
  return { choice: verdict, judge: printable(judgeOf(given)), at, notes: notes ?? '', pins };
}

export function givenVerdict(row: Row, reviewer: string | null): GivenVerdict {
  const { at, choice, ...shown } = shownVerdict(verdictOf(row));
  return {
    ...shown,
    choice: (row.data as { choice?: string } | undefined)?.choice ?? choice,
    isOwn: row.by === 'person' && row.reviewer === reviewer,
    order: row.order,
    group: row.group,
  };
}

/** `row` is the stored question's. Without one, a run is waiting for the answer. */
export function itemOf(
  question: Question,
  row: Row | undefined,
  files: Pick<EvidenceFiles, 'offer' | 'attachment'>,
): Item {
  const { id, kind, choices, reason, mayJoinGroup } = question;
  const live = row === undefined;
  // A text node keeps markup harmless, but would hide control characters and obey those that
  // reverse the text.
  const { checkId, description, scenario, why, facts, findings, changes } = redactValues(
    question,
    printable,
  );
  const offer = (file: string) => files.offer(file, live);
  const task = 'taskId' in question && question.taskId;
  const place = [task, scenario?.file, scenario?.name, checkId, description, row && systemOf(row)];
  return {
    ...{ id, kind, checkId, choices, scenario, reason, why, live, findings, facts, mayJoinGroup },
    ...splitSlug(description),
    place: shortHash(JSON.stringify(place)),
    views: question.views.map((view) =>
      withViewPaths({ ...view, label: printable(view.label) }, offer),
    ),
    changes: changes?.map((one) => withChangePaths(one, offer)),
    earlier: question.earlier.map(shownVerdict),
    attachments: question.files.map((file) => files.attachment(file, live)),
    isOpen: true,
    verdicts: [],
    latest: '',
  };
}

/** Where several questions have one place, the first open one keeps it. */
export function withDistinctPlaces(items: readonly Item[]): Item[] {
  const reversed = items.toReversed();
  const owners = new Map(
    [...reversed, ...reversed.filter(({ isOpen }) => isOpen)].map(({ place, id }) => [place, id]),
  );
  return items.map((item) =>
    owners.get(item.place) === item.id ? item : { ...item, place: item.id },
  );
}
