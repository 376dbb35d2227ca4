// As content scrolls under the pointer, it must not light up, and a menu that the pointer holds
// open must not close.
import { drawn, elementsIn, POINTER_COVER, selfAndAncestors } from './dom.js';
import { isBackToSize, releasePosition } from './shield.js';
import { pin, unmark } from './styles.js';

const MOST_PRESSED = 3;
const MOST_FRAMES_TO_RECOVER = 20;

let hovered: Element | undefined;
let cover: HTMLElement | undefined;

let pressed: Element[] = [];
let place: { x: number; y: number } | undefined;

export function watchPointer(): void {
  const note = ({ clientX: x, clientY: y, isTrusted }: PointerEvent) => {
    if (isTrusted) place = { x, y };
  };
  for (const type of ['pointerover', 'pointermove'] as const) addEventListener(type, note, true);
  const notePress = (event: Event) => {
    const target = event.composedPath().filter((one) => one instanceof Element)[0];
    if (target)
      pressed = [target, ...pressed.filter((one) => one !== target)].slice(0, MOST_PRESSED);
  };
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, notePress, true);
}

/** The elements that were last pressed or typed in, and the one under the pointer. */
export const pointedAt = () => [...pressed, ...(hovered ? [hovered] : [])];

export const isUnderPointer = (element: Element) => element === hovered;

/** Undefined unless the pointer was over this frame when the capture began. */
export const pointerPlace = () => hovered && place;

export function noteHover(): void {
  hovered = elementsIn(document).findLast((element) => element.matches(':hover'));
}

export function pinHover(): void {
  if (hovered) pin(selfAndAncestors(hovered));
}

/** A cover takes the pointer. `kept` stay displayed, even if only the hover showed them. */
export function coverPointer(kept: readonly Element[]): void {
  if (cover || !hovered) return;
  pin([hovered, ...kept].flatMap(selfAndAncestors));
  cover = document.createElement(POINTER_COVER);
  Object.assign(cover.style, { position: 'fixed', inset: '0', zIndex: '2147483647' });
  document.documentElement.append(cover);
}

/** After a picture of the whole document, the window's size comes back some frames later. */
export async function regainSize(): Promise<void> {
  for (let frames = 0; frames < MOST_FRAMES_TO_RECOVER && !isBackToSize(); frames++) await drawn();
  releasePosition();
  unmark('nudged');
}

export async function uncover(): Promise<void> {
  cover?.remove();
  cover = undefined;
  await regainSize();
  for (let frames = 0; frames < 3 && hovered?.isConnected && !hovered.matches(':hover'); frames++)
    await drawn();
}
