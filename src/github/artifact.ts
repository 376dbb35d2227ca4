// The gate's artifact was made by the pull request's code, so it is data that may be hostile. Only
// its pictures and its open questions are taken from it, and never a verdict.
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { openPromise } from 'yauzl';
import { isRealVerdict, isRow, type Row } from '../core/entries.js';
import { messageOf, UserError } from '../core/errors.js';
import { OUTPUTS } from '../core/project-paths.js';
import { VERDICT_CHOICES } from '../core/question.js';
import { decodeUtf8 } from '../core/text.js';
import { History } from '../ledger/history/history.js';
import { type LedgerFile, parseLedger } from '../ledger/reader.js';
import { summarizeRun } from '../run/summarize.js';

const MB = 1024 * 1024;
export const ARTIFACT_LIMITS = {
  bytes: 2048 * MB,
  fileBytes: 100 * MB,
  ledgerBytes: 200 * MB,
  files: 200_000,
};

const LEDGER = new RegExp(String.raw`^${OUTPUTS.reports}/run-[\w-]+\.jsonl$`);
const EVIDENCE = new RegExp(String.raw`^${OUTPUTS.screenshots}/\w[\w.-]{0,100}$`);

export interface GateResults {
  /** The deferred rows. */
  questions: Row[];
  /** The rows of the checks and steps that failed. */
  failures: Row[];
  /** Some of its lines cannot be read, as when a later version wrote them. */
  isDamaged: boolean;
}

/** yauzl refuses a name that is absolute or has `..`, and a file that is larger than it says. */
async function unpack(zipFile: string, folder: string): Promise<LedgerFile[]> {
  const zip = await openPromise(zipFile);
  const ledgers: LedgerFile[] = [];
  const taken = { bytes: 0, ledgerBytes: 0, files: 0 };
  fs.mkdirSync(path.join(folder, OUTPUTS.screenshots), { recursive: true });
  for await (const entry of zip.eachEntry()) {
    const { fileName: name, uncompressedSize: size } = entry;
    const isLedger = LEDGER.test(name);
    if (++taken.files > ARTIFACT_LIMITS.files) throw new Error('it holds too many files');
    if (!isLedger && !EVIDENCE.test(name)) continue;
    taken.bytes += size;
    if (isLedger) taken.ledgerBytes += size;
    if (
      size > ARTIFACT_LIMITS.fileBytes ||
      taken.bytes > ARTIFACT_LIMITS.bytes ||
      taken.ledgerBytes > ARTIFACT_LIMITS.ledgerBytes
    )
      throw new Error(`it is too large once ${name} is unpacked`);
    const content = await zip.openReadStreamPromise(entry);
    if (isLedger) ledgers.push(parseLedger(decodeUtf8(await buffer(content)), name));
    // Always as a plain file, so that no link is made.
    else await pipeline(content, fs.createWriteStream(path.join(folder, name)));
  }
  return ledgers;
}

/** Less whatever could make an answer mean something else, such as choices with other words. */
function asPlainQuestion(row: Row): Row[] {
  if (row.topic !== 'walkthrough' || row.by !== 'unanswered' || !row.open) return [];
  const { retires, reuses, reusedVerdict, replaces, corrects, answers, policy, ...rest } = row;
  return [{ ...rest, open: { ...row.open, choices: VERDICT_CHOICES, rules: undefined } }];
}

/** Puts the artifact's pictures into `folder`, and gives what its runs found. */
export async function readArtifact(download: Response, folder: string): Promise<GateResults> {
  const zipFile = path.join(folder, 'artifact.zip');
  let ledgers: LedgerFile[];
  try {
    await pipeline(
      Readable.fromWeb(download.body as ReadableStream),
      fs.createWriteStream(zipFile),
    );
    ledgers = await unpack(zipFile, folder);
  } catch (error) {
    throw new UserError(`The gate's artifact was refused: ${messageOf(error)}.`);
  }
  const runs = ledgers.map(({ entries }) =>
    entries.filter((entry) => !isRow(entry) || !isRealVerdict(entry)),
  );
  const history = new History();
  for (const entry of runs.flat()) history.add(entry);
  return {
    questions: history.openQuestions().flatMap(asPlainQuestion),
    failures: runs
      .flatMap((entries) => (entries[0]?.kind === 'run-start' ? summarizeRun(entries).rows : []))
      .filter(({ verdict }) => verdict === 'auto:fail'),
    isDamaged: ledgers.some(({ damage }) => damage.length > 0),
  };
}
