import path from 'node:path';
import { labelOf, referenceTo } from '../../answers/reference.js';
import type { Settings } from '../../config/settings.js';
import { withChangePaths } from '../../core/change.js';
import type { Row } from '../../core/entries.js';
import { isInside } from '../../core/project-paths.js';
import { printable } from '../../core/text.js';
import { withViewPaths } from '../../core/view.js';
import { EvidenceStore } from '../../ledger/evidence-store.js';
import { Inbox } from '../../run/inbox.js';
import type { EvidenceFiles } from '../evidence-files.js';
import type { Attachment, Item } from '../protocol.js';
import { ReviewSession } from '../session.js';
import type { Content, ExportedItem } from './content.js';
import type { Picture } from './pictures.js';

/**
 * The file travels, and nothing removes secrets from a raw download or a trace. A text download
 * goes in as the evidence has it, cleaned.
 */
function attachmentsOf(
  item: Item,
  row: Row,
  { paths }: Settings,
  files: EvidenceFiles,
): Attachment[] {
  const store = new EvidenceStore(paths);
  return item.attachments.map((attachment, at) => {
    const { name, path: file = '' } = row.open?.files[at] ?? {};
    const isRaw = [paths.downloads, paths.traces].some((folder) =>
      isInside(folder, path.resolve(paths.root, file)),
    );
    if (!isRaw && attachment.kind !== 'file') return attachment;
    const [cleaned] = (row.evidence?.events ?? []).flatMap((event) =>
      event.kind === 'download' && event.name === name ? (event.textFile ?? []) : [],
    );
    return cleaned
      ? files.attachment({ name: attachment.name, path: store.pathOf(cleaned, 'txt') }, false)
      : { ...attachment, url: undefined };
  });
}

function addressesOfPictures({ views, changes = [], attachments }: Item): string[] {
  const found: string[] = [];
  const note = (address: string) => `${found.push(address)}`;
  for (const view of views) withViewPaths(view, note);
  for (const change of changes) withChangePaths(change, note);
  return [...found, ...attachments.flatMap(({ kind, url }) => (kind === 'picture' && url) || [])];
}

/** The open deferred questions, as the review page would show them now. */
export async function gather(
  settings: Settings,
): Promise<{ content: Content; pictures: Map<string, Picture> }> {
  // Read first: a reference must name no issue that the page does not show.
  const { history } = new Inbox(settings);
  const rows = new Map(history.openQuestions().map((row) => [row.open?.id, row]));
  const session = new ReviewSession(settings, null);
  const { files } = session;
  const state = await session.state();
  const items = state.items.flatMap((item): ExportedItem | [] => {
    const row = rows.get(item.id);
    if (!row || !item.isOpen) return [];
    return {
      ...item,
      attachments: attachmentsOf(item, row, settings, files),
      verdicts: item.verdicts.map((verdict) => ({ ...verdict, isOwn: false })),
      reference: referenceTo(history, row),
      label: printable(labelOf(row)),
    };
  });
  const read = (address: string) => files.read(path.posix.basename(address));
  const pictures = new Map<string, Picture>();
  for (const address of new Set(items.flatMap(addressesOfPictures))) {
    const { type, body } = read(address) ?? {};
    if (type?.startsWith('image/') && body)
      pictures.set(address, { type, bytes: Buffer.from(body) });
  }
  const texts = items
    .flatMap(({ attachments }) => attachments)
    .flatMap(({ kind, url }) =>
      url && kind !== 'picture' ? [[url, `${read(url)?.body ?? ''}`]] : [],
    );
  return { content: { project: state.project, items, texts: Object.fromEntries(texts) }, pictures };
}
