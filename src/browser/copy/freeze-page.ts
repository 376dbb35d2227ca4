// Takes the copy of a page with all its frames. It stays in memory until it has been proved.
import type { Frame, Page } from 'playwright';
import { isDiskFull } from '../../core/errors.js';
import type { CopiedDocument, CopiedPage } from '../../core/page-copy.js';
import { evidenceHash } from '../../ledger/evidence-store.js';
import { placeInPage } from '../capture/frames.js';
import type { HiddenTexts } from '../capture/hidden-texts.js';
import type { Frozen } from '../capture/in-page/copy/freeze.js';
import { inPage, loadedFrames } from '../capture/kit.js';
import { type LoadedFile, loadedFile, loadedSheets } from './loaded-files.js';

const UNDRAWN_IN_SVG =
  /<!--.*?-->|<(script|metadata|title|desc)\b[^>]*?(?:\/>|>.*?<\/\1\s*>)|\son[a-z]+\s*=\s*("[^"]*"|'[^']*')/gis;
/** These hold the words of the format, not of the page. */
const OWN_WORDS = ['tag', 'namespace', 'type', 'states', 'addresses'];

export interface FrozenPage {
  page: CopiedPage;
  /** The content of its files, by their hashes. */
  files: Map<string, Buffer>;
}

/** Says in words why a screen has no copy. */
export class NoCopy extends Error {}

const holdsSecret = () => new NoCopy('a copy of its page would hold a secret');

function withoutUndrawnParts({ type, bytes }: LoadedFile, texts: HiddenTexts): LoadedFile {
  const plainType = /^(image|font)\/[\w.+-]+/.exec(type)?.[0] ?? 'application/octet-stream';
  if (plainType !== 'image/svg+xml') return { type: plainType, bytes };
  const text = bytes.toString('latin1').replace(UNDRAWN_IN_SVG, '');
  if (texts.secretsIn(text).length > 0) throw holdsSecret();
  return { type: plainType, bytes: Buffer.from(text, 'latin1') };
}

/** The page has left out what it was told to hide. This looks for secrets that it was not. */
function parseFrozen(json: string, texts: HiddenTexts): Frozen {
  const strings: string[] = [];
  const frozen = JSON.parse(json, function (key, value) {
    // A closed list draws only one of its options, so no mask has covered the others.
    if (key === 'children' && this.tag === 'option')
      value = value.map((child: unknown) =>
        typeof child === 'string' ? texts.clean(child) : child,
      );
    if (!Array.isArray(this) && !OWN_WORDS.includes(key))
      strings.push(...[value].flat().filter((one) => typeof one === 'string'));
    return value;
  });
  if (texts.secretsIn(strings.join('\n')).length > 0) throw holdsSecret();
  return frozen;
}

async function freezeFrames(page: Page, texts: HiddenTexts): Promise<FrozenPage> {
  const sheets = await loadedSheets(page);
  const files = new Map<string, Buffer>();
  const keepFile = async (address: string) => {
    const found = await loadedFile(page, address);
    if (!found) return null;
    const { type, bytes } = withoutUndrawnParts(found, texts);
    files.set(evidenceHash(bytes), bytes);
    return { hash: evidenceHash(bytes), type };
  };
  const documents: CopiedDocument[] = [];
  let pointer: CopiedPage['pointer'];
  const queue: Frame[] = [page.mainFrame()];
  for (const frame of queue) {
    const inner = loadedFrames(page).filter((one) => one.parentFrame() === frame);
    const owners = await Promise.all(inner.map((one) => one.frameElement()));
    await inPage(frame, 'uncover');
    const freezing = { sheets, owners, firstDocument: queue.length };
    const json = await inPage(frame, 'freeze', freezing as never);
    const { addresses, shownOwners, ...document } = parseFrozen(json, texts);
    queue.push(...shownOwners.map((at) => inner[at] as Frame));
    documents.push({ ...document, files: await Promise.all(addresses.map(keepFile)) });
    const place = await inPage(frame, 'pointerPlace');
    const { x, y, scale } = place ? await placeInPage(frame) : { x: 0, y: 0, scale: 1 };
    if (place) pointer = { x: x + place.x * scale, y: y + place.y * scale };
  }
  const device = await inPage(page.mainFrame(), 'describeDevice');
  const viewport = page.viewportSize() ?? device.viewport;
  return { page: { device: { ...device, viewport }, documents, pointer }, files };
}

/** Call it during a capture, with the masks up. A page that cannot be copied fails nothing. */
export async function freezePage(page: Page, texts: HiddenTexts): Promise<FrozenPage | NoCopy> {
  return freezeFrames(page, texts).catch(orNoCopy('its page could not be copied'));
}

export function orNoCopy(why: string): (error: unknown) => NoCopy {
  return (error) => {
    if (isDiskFull(error)) throw error;
    return error instanceof NoCopy ? error : new NoCopy(why);
  };
}
