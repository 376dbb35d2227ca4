import { machineWith } from '../../bench/support/fonts.js';
import { scratchDir } from './project.js';

export { hasTwoFonts } from '../../bench/support/fonts.js';

/** The variables of two machines whose fonts differ on every line of text. */
export const twoMachines = () =>
  ['sans', 'serif'].map((font) => machineWith(font, scratchDir('fonts')));
