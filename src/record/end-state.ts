// A replay can pass every step and still do something else than the person did, as when a field
// stays empty. So the screen that it ends on is compared with theirs.
import querystring from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import { loadedFrames } from '../browser/capture/kit.js';
import type { ScenarioSession } from '../browser/scenario-session.js';
import { countEach, surplus } from '../core/collections.js';

const LOOKS = 20;
const LOOK_EVERY_MS = 250;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;

export interface EndState {
  /** The address, the text and what the fields hold. */
  lines: string[];
  /** The selectors of what is left out. */
  masks: string[];
}

export interface EndDifference {
  onlyRecorded: string[];
  onlyReplayed: string[];
}

/** Runs in a frame, and changes nothing there. */
function linesInFrame(masks: string[]): string[] {
  const isMasked = (element: Element) =>
    masks.some((mask) => CSS.supports(`selector(:is(${mask}))`) && element.matches(`:is(${mask})`));
  const contentOf = (field: HTMLInputElement | HTMLSelectElement) => {
    if (field instanceof HTMLSelectElement)
      return `${[...field.selectedOptions].map(({ label }) => label).join(', ')} (of ${field.length})`;
    if (/checkbox|radio/.test(field.type)) return field.checked ? 'ticked' : 'not ticked';
    return field.type === 'password' ? '•'.repeat(field.value.length) : field.value;
  };
  const linesIn = (node: Node): string[] => {
    if (!(node instanceof Element)) return [];
    const { display, visibility } = getComputedStyle(node);
    const isDrawn = display === 'contents' || node.getClientRects().length > 0;
    if (!isDrawn || node.localName.startsWith('cabinet-verify-') || isMasked(node)) return [];
    if (node.matches('input, textarea, select')) {
      const field = node as HTMLInputElement;
      const label = field.labels?.[0]?.firstChild?.textContent?.trim();
      const name = field.ariaLabel || label || field.placeholder || field.name || field.type;
      return visibility === 'visible' ? [`${name}: ${contentOf(field)}`] : [];
    }
    const children = [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])];
    const text = children.map((child) => (child instanceof Text ? child.data : ' ')).join('');
    return [visibility === 'visible' ? text : '', ...children.flatMap(linesIn)];
  };
  return linesIn(document.body);
}

export async function endStateOf(
  page: Page,
  baseUrl: string | undefined,
  masks: string[],
): Promise<EndState> {
  const inFrames = await Promise.all(
    loadedFrames(page).map((frame) => frame.evaluate(linesInFrame, masks)),
  );
  // One address can be spelled in several ways.
  const address = querystring.unescape(page.url().replaceAll('+', ' '));
  const lines = [`Address: ${address}`, ...inFrames.flat()].map((line) =>
    // The replay's app may have another port.
    (baseUrl ? line.replaceAll(new URL(baseUrl).origin, '') : line)
      .replace(UUID, '<id>')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return { lines: lines.filter(Boolean), masks };
}

const shapeOf = (line: string) => line.replace(/\d+/g, '0');

/**
 * Waits a few seconds for the replay's screen to become the recorded one. Digits that go on changing
 * meanwhile are a clock's, and are forgiven.
 */
export async function compareEnd(
  { world }: ScenarioSession,
  recorded: EndState,
): Promise<EndDifference> {
  const changes: string[] = [];
  let [lines, difference] = [
    [] as string[],
    { onlyRecorded: recorded.lines, onlyReplayed: [] as string[] },
  ];
  for (let look = 1; look <= LOOKS; look++) {
    // A page that is between two documents has nothing to read.
    const now =
      (await endStateOf(world.page, world.baseUrl, recorded.masks).catch(() => undefined))?.lines ??
      lines;
    if (look > 1) changes.push(...new Set(surplus(now, lines).map(shapeOf)));
    lines = now;
    const counts = countEach(changes);
    const keyOf = (line: string) => ((counts.get(shapeOf(line)) ?? 0) > 2 ? shapeOf(line) : line);
    difference = {
      onlyRecorded: surplus(recorded.lines, lines, keyOf),
      onlyReplayed: surplus(lines, recorded.lines, keyOf),
    };
    if (difference.onlyRecorded.length + difference.onlyReplayed.length === 0) break;
    // The person's pointer ended on the bar, and so held no menu or tooltip open.
    if (look === 1) await world.page.mouse.move(-1, -1).catch(() => {});
    await sleep(LOOK_EVERY_MS);
  }
  return difference;
}
