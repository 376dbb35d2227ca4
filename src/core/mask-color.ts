/** Painted over masked parts. A shade that no design uses, so that it can be told from the page. */
export const MASK_COLOR = '#f04fd7';

/** Stands in a text for what a masked element showed. */
export const MASKED = '[masked]';
