import path from 'node:path';
import {
  type Entry,
  LEDGER_VERSION,
  MARKER_KINDS,
  markerSchema,
  rowSchema,
} from '../core/entries.js';
import { OUTPUTS } from '../core/project-paths.js';
import { decodeUtf8 } from '../core/text.js';
import { listIfPresent, readHead, readIfPresent, statIfPresent } from '../system/files.js';
import { readRow02, readRunStart02 } from './format-0.2.js';
import { readFormat1Row } from './format-1.js';

const FIRST_LINE_BYTES = 64 * 1024;

/** A line that cannot be read, and so might have been an I. */
export interface Damage {
  file: string;
  line: number;
  runId: string | undefined;
  /** Verdicts up to this order may have been overturned by it. */
  order: number;
  /** The scenario files that its run covered; undefined when that is not known. */
  covers: string[] | undefined;
}

export interface LedgerFile {
  entries: Entry[];
  damage: Damage[];
}

export function describeDamage({ file, line }: Damage): string {
  return `${file}:${line} is torn or unreadable, and was passed over. Checks that it may have judged are asked again.`;
}

/** zod compiles a parser for each schema at its first use, which pays off only over many lines. */
const LINES_BEFORE_COMPILING = 200;
let linesParsed = 0;

/** Undefined for a damaged line; null for a kind of line that we have no use for. */
function parseLine(text: string, line: number): Entry | null | undefined {
  let value: Record<string, unknown> | null;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (value === null || typeof value !== 'object') return undefined;
  if (value.kind !== undefined && !MARKER_KINDS.has(value.kind as string)) return null;
  if (value.v === undefined) {
    if (value.kind === undefined) return readRow02(value, line);
    return value.kind === 'run-start' ? readRunStart02(value) : null;
  }
  if (value.v !== LEDGER_VERSION && value.v !== 1) return undefined;
  const options = { jitless: linesParsed++ < LINES_BEFORE_COMPILING };
  if (value.kind !== undefined) return markerSchema.safeParse(value, options).data;
  return value.v === 1 ? readFormat1Row(value, options) : rowSchema.safeParse(value, options).data;
}

/** `writtenAt` dates the damage in a file with no readable line. */
export function parseLedger(text: string, file: string, writtenAt = 0): LedgerFile {
  const entries: Entry[] = [];
  const damaged: { line: number; entriesBefore: number }[] = [];
  text.split('\n').forEach((lineText, index) => {
    if (lineText.trim() === '') return;
    const entry = parseLine(lineText, index + 1);
    if (entry) entries.push(entry);
    else if (entry === undefined) damaged.push({ line: index + 1, entriesBefore: entries.length });
  });
  // An app can keep data of its own in reports/. With neither our name nor one line of ours, it is
  // no damaged ledger.
  const isForeign =
    file.startsWith(`${OUTPUTS.reports}/`) && !file.startsWith(`${OUTPUTS.reports}/run-`);
  if (isForeign && entries.length === 0) return { entries, damage: [] };
  const start = entries[0]?.kind === 'run-start' ? entries[0] : undefined;
  const covers = start?.scenarios && [...new Set(start.scenarios.map((scenario) => scenario.file))];
  const damage = damaged.map(({ line, entriesBefore }) => {
    const neighbour = entries[entriesBefore - 1] ?? entries[0];
    return { file, line, runId: neighbour?.runId, order: neighbour?.order ?? writtenAt, covers };
  });
  return { entries, damage };
}

/** Every file of the ledger, relative to the project folder: the runs, then the sign-offs. */
export function ledgerFiles(projectDir: string): string[] {
  const inFolder = (folder: string, recursive: boolean) =>
    listIfPresent(path.join(projectDir, folder), { recursive })
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => `${folder}/${name.replaceAll(path.sep, '/')}`);
  return [...inFolder(OUTPUTS.reports, false), ...inFolder(OUTPUTS.signoffs, true)];
}

/** The same, less the sign-offs. */
export function runFiles(projectDir: string): string[] {
  return ledgerFiles(projectDir).filter((file) => file.startsWith(`${OUTPUTS.reports}/`));
}

export function readLedgerFile(projectDir: string, file: string): LedgerFile {
  const absolute = path.join(projectDir, file);
  const stats = statIfPresent(absolute);
  const bytes = stats?.isFile() ? readIfPresent(absolute) : undefined;
  return parseLedger(bytes ? decodeUtf8(bytes) : '', file, stats?.mtimeMs);
}

/** A file's first readable line, at the cost of that line alone when the file is sound. */
export function firstEntryOf(projectDir: string, file: string): Entry | undefined {
  const head = readHead(path.join(projectDir, file), FIRST_LINE_BYTES).toString();
  return (
    (head.includes('\n') && parseLine(head.slice(0, head.indexOf('\n')), 1)) ||
    readLedgerFile(projectDir, file).entries[0]
  );
}
