// What an exported review file holds for its page.
import type { Item } from '../protocol.js';

/** The id of the element that holds the `Content`, as JSON. */
export const CONTENT_ID = 'content';
/** The attribute of each `img` that holds a picture. Its value is the picture's address in items. */
export const PICTURE_ATTRIBUTE = 'data-address';

export interface ExportedItem extends Item {
  /** What its line in the answers says. */
  reference: string;
  label: string;
}

export interface Content {
  project: string;
  items: ExportedItem[];
  /** The texts and clips of attachments, by their address. */
  texts: Record<string, string>;
  /** What was given up to keep the file small. */
  remark?: string;
}
