import os from 'node:os';
import path from 'node:path';
import type { Settings } from '../config/settings.js';
import { isRow, type Row, rowSchema } from '../core/entries.js';
import { filesShownIn, type StoredFile, storedFilesOf } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import { OUTPUTS, SUPERSEDED_ENDING } from '../core/project-paths.js';
import { redactor, redactValues } from '../core/redact.js';
import { EvidenceStore, SIGNOFF_EVIDENCE } from '../ledger/evidence-store.js';
import { asRow02, isFrom02 } from '../ledger/format-0.2.js';
import type { History } from '../ledger/history/history.js';
import { fileHeldIn, pack, plainName } from '../ledger/packed-files.js';
import { readLedgerFile } from '../ledger/reader.js';
import { NAME_FIELDS } from '../ledger/writer.js';
import { type Catalog, readCatalog } from '../scenarios/catalog.js';
import { listIfPresent, remove } from '../system/files.js';
import { readCodeState } from '../system/fingerprint.js';
import { clearStaging, writeWhole } from '../system/staged-write.js';
import { reusePolicy } from './decide.js';
import { loadCurrentHistory } from './moves.js';
import { changesInBrief, cutOutsOf, examplesOf } from './release.js';
import {
  compareWithWalkthroughs,
  otherBranchTest,
  type SignoffRows,
  signoffRows,
} from './signoff-rows.js';

const VERDICTS = `${OUTPUTS.signoffs}/verdicts`;

export interface Signoff extends SignoffRows {
  history: History;
  catalog: Catalog;
  /** The standing verdicts that signoffs/ did not hold before. */
  added: Row[];
  /** Standing verdicts whose picture is gone, so that no run can reuse them. */
  withoutPicture: Row[];
  /** Files that no standing verdict needs. */
  outdated: string[];
}

function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, '-')
    .slice(0, 30)
    .replace(/^[-.]+|[-.]+$/g, '');
}

/**
 * A file for each row, named by the row and never edited: two branches can only add different
 * files, or the same file alike. One flat folder, because git reports a conflict when a folder
 * seems to have moved.
 */
function fileOf(row: Row): string {
  // A 0.2 row's id is its line number, which a copy does not keep.
  const id = !isFrom02(row)
    ? row.id
    : [row.runId, row.scenarioFile, row.checkId, row.pathHash, row.description].join();
  const name = [
    slug(path.posix.parse(row.scenarioFile).name),
    slug(row.checkId),
    row.verdict.slice(-1),
    shortHash(id, 12),
  ];
  return `${VERDICTS}/${name.filter(Boolean).join('_')}.jsonl`;
}

const asSuperseded = (file: string) => file.replace(/\.jsonl$/, SUPERSEDED_ENDING);

/** The end of a file's name, which the row's id alone decides. */
function tailOf(file: string): string {
  return file.slice(file.lastIndexOf('_'));
}

/** A clip is large, and its pass is never reused. */
const evidenceOf = ({ evidence }: Row) =>
  storedFilesOf(evidence && { ...evidence, clip: undefined });

const storedAt = (paths: readonly string[]) =>
  paths.flatMap((file) => fileHeldIn(path.posix.basename(file)) ?? []);

function writeEvidence(paths: Settings['paths'], evidence: readonly StoredFile[]): void {
  const store = new EvidenceStore(paths);
  const files = new Map(evidence.map((file) => [plainName(file), file]));
  for (const file of [...files.values()].filter((one) => !store.signedOffAs(one))) {
    const content = store.read(file.hash, file.kind);
    const packed = content && pack(file, content);
    if (packed) writeWhole(paths, `${SIGNOFF_EVIDENCE}/${packed.name}`, packed.bytes);
  }
}

/**
 * The row with nothing of this machine in it. Parsing puts the keys in one order, whoever writes
 * them.
 */
function lineOf(row: Row, settings: Settings): string {
  const { comparison, data, ...kept } = redactValues(row, redactor(settings.secrets), NAME_FIELDS);
  const home = os.homedir();
  const local = kept.notes?.replaceAll(settings.paths.root, '.') ?? null;
  const notes = home.length > 1 ? local?.replaceAll(home + path.sep, `~${path.sep}`) : local;
  const picture = evidenceOf(row).find(({ kind }) => kind === 'png');
  const name =
    picture && (new EvidenceStore(settings.paths).signedOffAs(picture) ?? plainName(picture));
  const screenshotPath = name ? `${SIGNOFF_EVIDENCE}/${name}` : null;
  const portable = {
    ...kept,
    scenario: row.scenario,
    notes,
    screenshotPath,
    changes: changesInBrief(kept),
  };
  return `${JSON.stringify(!isFrom02(row) ? rowSchema.parse(portable) : asRow02(portable as Row))}\n`;
}

function isSound(projectDir: string, file: string): boolean {
  const { entries, damage } = readLedgerFile(projectDir, file);
  return damage.length === 0 && entries.length === 1 && entries.every(isRow);
}

/**
 * A damaged copy casts doubt on every pass. Its name says which row it held, so it is first written
 * again from that row.
 */
function readMended(settings: Settings, catalog: Catalog): { history: History; rows: SignoffRows } {
  const { root } = settings.paths;
  const history = loadCurrentHistory(root, catalog);
  const { fingerprint } = readCodeState(root);
  const project = {
    ...compareWithWalkthroughs(root, history, catalog),
    isForeign: otherBranchTest(root),
    policy: reusePolicy(settings.config),
  };
  const rows = signoffRows(history, fingerprint, project);
  const damaged = new Set(history.damage.map(({ file }) => file));
  const known = [
    ...rows.standing,
    ...rows.kept,
    ...rows.doubted,
    ...history.verdicts.overturning(),
  ];
  const toMend = known.flatMap((row) =>
    [fileOf(row), asSuperseded(fileOf(row))]
      .filter((file) => damaged.has(file))
      .map((file) => ({ row, file })),
  );
  if (toMend.length === 0) return { history, rows };
  for (const { row, file } of toMend) writeWhole(settings.paths, file, lineOf(row, settings));
  const mended = loadCurrentHistory(root, catalog);
  return { history: mended, rows: signoffRows(mended, fingerprint, project) };
}

/**
 * Copies the standing verdicts and their pictures into signoffs/. With `prune`, it removes what
 * they supersede, except the sign-offs that `keep` picks.
 */
export function signOff(
  settings: Settings,
  { prune = true, keep }: { prune?: boolean; keep?: (row: Row) => boolean } = {},
): Signoff {
  const { root } = settings.paths;
  const store = new EvidenceStore(settings.paths);
  const catalog = readCatalog(root);
  const { history, rows } = readMended(settings, catalog);
  if (keep)
    rows.kept.push(
      ...history.verdicts.all().filter((row) => history.signedOff.has(row.id) && keep(row)),
    );
  clearStaging(settings.paths);
  const carried = [...rows.standing, ...rows.overturning];

  writeEvidence(settings.paths, [
    ...rows.standing.flatMap(evidenceOf),
    ...storedAt(examplesOf(rows.release)),
  ]);
  const onDisk = listIfPresent(path.join(root, VERDICTS)).map((name) => `${VERDICTS}/${name}`);
  // A row keeps the file that it was signed off in, also once its walkthrough has another name.
  const plain = onDisk.map((file) => file.replace(SUPERSEDED_ENDING, '.jsonl'));
  const copies = new Map(plain.map((file) => [tailOf(file), file]));
  const superseded = new Set(
    rows.overturning.filter(
      (row) => !rows.kept.includes(row) && (prune || !history.signedOff.has(row.id)),
    ),
  );
  const copyOf = (row: Row) => {
    const file = copies.get(tailOf(fileOf(row))) ?? fileOf(row);
    return superseded.has(row) ? asSuperseded(file) : file;
  };
  const added = carried.filter((row) => !isSound(root, copyOf(row)));
  for (const row of added) writeWhole(settings.paths, copyOf(row), lineOf(row, settings));

  const neededRows = new Set([...carried, ...rows.kept, ...rows.doubted].map(copyOf));
  const neededFiles = new Set(
    [
      ...[...rows.standing, ...rows.kept, ...rows.doubted].flatMap(evidenceOf),
      ...storedAt(cutOutsOf(rows.release)),
    ].map(plainName),
  );
  const isOutdatedRow = (file: string) =>
    /[PISN]_[0-9a-f]{12}(\.superseded)?\.jsonl$/.test(file) &&
    !neededRows.has(file) &&
    isSound(root, file);
  const isOutdatedFile = (file: string) => {
    const held = fileHeldIn(path.posix.basename(file));
    return held !== undefined && !neededFiles.has(plainName(held));
  };
  const filesIn = (folder: string) =>
    listIfPresent(path.join(root, folder)).map((name) => `${folder}/${name}`);
  const outdated = [
    ...filesIn(VERDICTS).filter(isOutdatedRow),
    ...filesIn(SIGNOFF_EVIDENCE).filter(isOutdatedFile),
  ];
  if (prune) for (const file of outdated) remove(path.join(root, file));
  return {
    ...rows,
    history,
    catalog,
    added: added.filter((row) => rows.standing.includes(row)),
    withoutPicture: rows.standing.filter((row) =>
      filesShownIn(row.evidence).some(
        ({ hash, kind }) => kind !== 'clip.svg' && !store.has(hash, kind),
      ),
    ),
    outdated,
  };
}
