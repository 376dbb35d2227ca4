// Two renderers on one machine: fontconfig gives a browser one font, and no other.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const fontFor = (family: string) =>
  spawnSync('fc-match', ['--format=%{file}', family], { encoding: 'utf8' }).stdout ?? '';
const FONTS = { sans: fontFor('sans-serif'), serif: fontFor('serif') };

/** Only a browser on Linux asks fontconfig. */
export const hasTwoFonts = process.platform === 'linux' && FONTS.sans !== FONTS.serif;

/** The variables of a machine that has only this font. `folder` takes its files. */
export function machineWith(font: keyof typeof FONTS, folder: string): Record<string, string> {
  fs.copyFileSync(FONTS[font], path.join(folder, path.basename(FONTS[font])));
  const config = `<fontconfig><dir>${folder}</dir><cachedir>${folder}/cache</cachedir></fontconfig>`;
  fs.writeFileSync(path.join(folder, 'fonts.conf'), config);
  return { FONTCONFIG_FILE: path.join(folder, 'fonts.conf') };
}
