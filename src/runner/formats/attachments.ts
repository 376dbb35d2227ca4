// What a step hands to `this.attach`, `this.log` or `this.link`.
import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import type { Attachment } from '@cucumber/messages';
import { shortHash } from '../../core/hash.js';
import { portablePath } from '../../core/project-paths.js';
import type { Redact } from '../../core/redact.js';
import type { Run } from '../../run/run.js';
import { writeAtomic } from '../../system/files.js';
import type { TestCaseRun } from './message-log.js';

const LONGEST_TEXT_IN_LEDGER = 8192;

/** Whatever its media type claims, content that reads as text may hold a secret. */
export function redactedContent(
  { body, contentEncoding }: Attachment,
  redact: Redact,
): string | Buffer {
  if (String(contentEncoding) !== 'BASE64') return redact(body);
  const bytes = Buffer.from(body, 'base64');
  return isUtf8(bytes) ? redact(bytes.toString()) : bytes;
}

/**
 * Short text goes into the ledger itself, a PNG into the evidence store, and anything else into a
 * file beside the run's downloads.
 */
export function recordAttachment(
  run: Run,
  attachment: Attachment,
  { scenario, attempt }: TestCaseRun,
): void {
  const { mediaType, fileName } = attachment;
  const { paths } = run.settings;
  const content = redactedContent(attachment, run.redact);
  const save = () => {
    if (mediaType === 'image/png') return { picture: run.store.put(content, 'png') };
    const name = run.redact(
      fileName ?? `attachment.${/\/([a-z\d]+)/i.exec(mediaType)?.[1]?.replace('plain', 'txt')}`,
    );
    const file = path.join(
      paths.downloads,
      run.ledger.runId,
      `${shortHash(content, 8)}-${name.replace(/[^\w.-]+/g, '_').slice(-80)}`,
    );
    writeAtomic(file, content);
    return { savedAs: portablePath(paths.root, file) };
  };
  run.ledger.mark({
    kind: 'attachment',
    ...{
      scenario: scenario.key,
      attempt,
      scenarioFile: scenario.file,
      scenarioTitle: scenario.name,
    },
    mediaType,
    fileName,
    ...(typeof content === 'string' && content.length <= LONGEST_TEXT_IN_LEDGER
      ? { text: content }
      : save()),
  });
}
