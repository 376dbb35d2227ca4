// One view as it was judged or as it is today, with what is known of its elements.
import { type Bitmap, boundsOf, crop } from '../../core/bitmap.js';
import {
  areaOf,
  type Box,
  contains,
  grown,
  intersection,
  moved,
  overlaps,
} from '../../core/box.js';
import type { ElementRecord, Placement } from '../../core/element-record.js';
import type { Evidence, StoredView } from '../../core/evidence.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { type Element, elementsOf, isWithin } from './elements.js';
import { bitmapOf, type MaskedPicture } from './pixels.js';

/** What they show is not in the record. */
const OPAQUE = /^(canvas|video|iframe|object|embed)$/;

export interface KnownElements {
  elements: Element[];
  placementOf(view: StoredView): Placement | undefined;
}

export const NO_ELEMENTS: KnownElements = { elements: [], placementOf: () => undefined };

export function readElements(
  store: EvidenceStore,
  { elements: hash, views }: Evidence,
): KnownElements {
  const text = hash && store.read(hash, 'txt')?.toString();
  const record: ElementRecord | undefined = text ? JSON.parse(text) : undefined;
  return {
    elements: record ? elementsOf(record) : [],
    placementOf: (view) => record?.placements[views.indexOf(view)] ?? undefined,
  };
}

export class Side {
  readonly placement: Placement | undefined;
  private decoded: Bitmap | undefined;

  constructor(
    readonly view: StoredView,
    readonly picture: MaskedPicture,
    private readonly known: KnownElements,
  ) {
    this.placement = known.placementOf(view);
  }

  get bitmap(): Bitmap {
    this.decoded ??= bitmapOf(this.picture);
    return this.decoded;
  }

  bytesOf(box: Box): Buffer {
    return Buffer.from(crop(this.bitmap, box).data.buffer);
  }

  /** With `margin` pixels around it, as far as the picture goes. */
  frameAround(box: Box, margin: number): Box {
    return intersection(grown(box, margin), boundsOf(this.bitmap));
  }

  /** Where an element is in this picture. Undefined if the picture does not show it. */
  boxOf(element: Element | undefined): Box | undefined {
    const { placement } = this;
    if (!element || !placement || !isWithin(element, placement.root)) return undefined;
    return element.index === placement.root
      ? boundsOf(this.bitmap)
      : moved(element.box, -placement.x, -placement.y);
  }

  /** The elements that lie in or across the box. */
  elementsAt(box: Box): Element[] {
    return this.known.elements.filter((element) => {
      const own = this.boxOf(element);
      return own && overlaps(own, box);
    });
  }

  /** The smallest element that holds the box. */
  holderOf(box: Box): Element | undefined {
    const holders = this.known.elements.filter((element) => {
      const outer = this.boxOf(element);
      return outer && contains(grown(outer, 2), box);
    });
    return holders.reverse().sort((a, b) => areaOf(a.box) - areaOf(b.box))[0];
  }

  hasOpaqueContent(box: Box): boolean {
    return this.known.elements.some((element) => {
      const outer = OPAQUE.test(element.tag) && this.boxOf(element);
      return outer && overlaps(outer, box);
    });
  }

  /**
   * Whether another view of the same capture has these very pixels, at the place that they have in
   * the page.
   */
  isAlsoIn(other: Side, box: Box): boolean {
    if (!this.placement || !other.placement) return false;
    const there = moved(
      box,
      this.placement.x - other.placement.x,
      this.placement.y - other.placement.y,
    );
    return areaOf(box) === 0 || this.bytesOf(box).equals(other.bytesOf(there));
  }
}

/** One view as it was judged, and as it is today. */
export interface SidePair {
  before: Side;
  after: Side;
}
