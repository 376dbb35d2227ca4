// Two renderers on one machine: fontconfig gives a browser one font, and no other.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchDir } from './project.js';

const fontFor = (family) =>
  spawnSync('fc-match', ['--format=%{file}', family], { encoding: 'utf8' }).stdout ?? '';
const [SANS, SERIF] = ['sans-serif', 'serif'].map(fontFor);

/** Only a browser on Linux asks fontconfig. */
export const hasTwoFonts = process.platform === 'linux' && SANS !== SERIF;

/** The variables of two machines whose fonts differ on every line of text. */
export function twoMachines() {
  return [SANS, SERIF].map((font) => {
    const folder = scratchDir('fonts');
    fs.copyFileSync(font, path.join(folder, path.basename(font)));
    const config = `<fontconfig><dir>${folder}</dir><cachedir>${folder}/cache</cachedir></fontconfig>`;
    fs.writeFileSync(path.join(folder, 'fonts.conf'), config);
    return { FONTCONFIG_FILE: path.join(folder, 'fonts.conf') };
  });
}
