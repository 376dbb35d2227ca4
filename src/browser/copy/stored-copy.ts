// Puts a copy into the evidence store, and reads one that anybody may have written.
import type { Evidence } from '../../core/evidence.js';
import { COPY_LIMITS, type CopiedPage, copySchema } from '../../core/page-copy.js';
import { type EvidenceStore, evidenceHash } from '../../ledger/evidence-store.js';
import { shapeOf } from './fit.js';
import { type FrozenPage, NoCopy } from './freeze-page.js';

type CopyReference = NonNullable<Evidence['copy']>;

export interface Copy {
  reference: CopyReference;
  pages: CopiedPage[];
  files: ReadonlyMap<string, Buffer>;
}

const tooLarge = () => new NoCopy('the copy of its page is too large');

/** Measured on the text, since parsing and checking a very deep tree would overflow the stack. */
function checkSize(json: string): void {
  if (json.length > COPY_LIMITS.pageBytes) throw tooLarge();
  let [depth, nodes, isInString] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const letter = json[at];
    if (letter === '\\') at++;
    else if (letter === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (letter === '}' || letter === ']') depth--;
    else if (letter === '{' || letter === '[') depth++;
    else if (letter === ',') nodes++;
    if (depth > COPY_LIMITS.depth || nodes > COPY_LIMITS.values) throw tooLarge();
  }
}

function collect(hashes: readonly string[], read: (hash: string) => Buffer | undefined) {
  if (hashes.length > COPY_LIMITS.files) throw tooLarge();
  let bytes = 0;
  const withContent = (hash: string) => {
    const content = read(hash);
    if (!content) throw new NoCopy('a file of the copy of its page is missing or damaged');
    bytes += content.length;
    if (bytes > COPY_LIMITS.fileBytes) throw tooLarge();
    return [hash, content] as const;
  };
  return new Map(hashes.map(withContent));
}

function parse(json: string): CopiedPage[] {
  checkSize(json);
  return copySchema.parse(JSON.parse(json));
}

/** The copy just as it will be read, and a function that stores it. */
export function copyFrom(frozen: readonly FrozenPage[], store: EvidenceStore) {
  const json = JSON.stringify(frozen.map(({ page }) => page));
  const contents = new Map(frozen.flatMap(({ files }) => [...files]));
  const [pages, hashes] = [parse(json), [...contents.keys()].sort()];
  const files = collect(hashes, (hash) => contents.get(hash));
  const reference = { hash: evidenceHash(json), files: hashes, shape: shapeOf(pages) };
  const save = () => {
    for (const content of files.values()) store.put(content, 'bin');
    store.put(json, 'copy.json');
  };
  return { copy: { reference, pages, files } satisfies Copy, save };
}

export function readCopy(reference: CopyReference, store: EvidenceStore): Copy {
  const json = store.read(reference.hash, 'copy.json');
  if (!json) throw new NoCopy('the copy of its page is missing, damaged or too large');
  const pages = parse(json.toString());
  return { reference, pages, files: collect(reference.files, (hash) => store.read(hash, 'bin')) };
}
