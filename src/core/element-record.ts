// The boxes and styles of a page's elements. They explain a change and group it, but never decide
// that there is none.

/** In the coordinates of the window. */
export type RecordedElement = [
  depth: number,
  /** As a selector, such as `button.primary`. */
  name: string,
  x: number,
  y: number,
  width: number,
  height: number,
  /** An index into `styles`. */
  style: number,
  /** A checksum of its own text, picture or shape. The record holds no text. */
  content: number,
];

/** How a view lies over the record. */
export interface Placement {
  /** The view's corner, in the coordinates of the window. */
  x: number;
  y: number;
  /** How far it was scrolled. */
  scroll: [left: number, top: number];
  /** The index of the element that holds all that it shows. */
  root: number;
}

export interface ElementRecord {
  properties: string[];
  /** Each has a value for each property. */
  styles: string[][];
  /** In the order of the document. */
  elements: RecordedElement[];
  /**
   * For each element, the simple selectors that match it. Only the `masks` command records them.
   */
  selectors?: string[][];
  /** For each of the evidence's views. Null for one in a frame or another tab. */
  placements: (Placement | null)[];
}
