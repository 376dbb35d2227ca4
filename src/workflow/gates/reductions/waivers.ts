import { surplus } from '../../../core/collections.js';
import type { Changes } from '../../../system/changes.js';
import { WAIVER } from '../../scan/finding.js';
import type { Reduction } from './reduction.js';

/**
 * How many findings the waivers on these lines hide. A text that only speaks of waivers hides none.
 */
async function hiddenBy(file: string, text: string, lines: readonly string[]): Promise<number> {
  const { scan } = await import('../../scan/scan.js');
  const without = text
    .split('\n')
    .map((line) => (lines.includes(line.trim()) ? line.replaceAll(WAIVER, '') : line));
  const count = async (content: string) => {
    const checkPatterns = { secrets: true, injection: true, npmAudit: false };
    const files = [{ path: file, read: () => content }];
    return (await scan({ root: '', packages: [], env: {}, ignoreFiles: [], checkPatterns, files }))
      .findings.length;
  };
  return (await count(without.join('\n'))) - (await count(text));
}

/** The new comments that keep a finding out of the scan. */
export async function waiverReductions(changes: Changes): Promise<Reduction[]> {
  const waiversIn = (file: string, text = '') => {
    const lines = text.includes(WAIVER) ? text.split('\n').map((line) => line.trim()) : [];
    return lines.flatMap((line, at) => {
      const waived = /^(?:\/\/|\{?\/\*|#|<!--)/.test(line) ? [line, lines[at + 1] ?? ''] : [line];
      return line.includes(WAIVER) ? { file, text, line: at + 1, waived } : [];
    });
  };
  const after = changes.present.flatMap((file) => waiversIn(file.path, changes.after(file)));
  const before =
    after.length > 0
      ? changes.files.flatMap((file) => waiversIn(file.path, changes.before(file)))
      : [];
  const reductions: Reduction[] = [];
  for (const { file, text, line, waived } of surplus(after, before, ({ waived }) =>
    waived.join('\n'),
  )) {
    const [own = ''] = waived;
    if ((await hiddenBy(file, text, [own])) <= 0) continue;
    // The code on that line may be the very secret that is waived, so only the comment is shown.
    const comment = own.slice(own.indexOf(WAIVER));
    reductions.push({
      file,
      line,
      summary: `A finding of the scan is waived on line ${line}`,
      diff: [`+ ${comment}`],
    });
  }
  return reductions;
}
