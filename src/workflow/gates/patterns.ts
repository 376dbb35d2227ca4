import { didYouMean } from '../../core/suggest.js';
import { escapeRegExp, plural } from '../../core/text.js';
import { isCodeFile, isTestFile } from '../scan/file-kinds.js';
import { outline, unwrapped } from '../task-list/outline.js';
import { fail, type GateResult, pass, skip } from './check.js';
import { readNotes } from './records.js';
import type { Workspace } from './workspace.js';

const DECISIONS = '.workflow/state/decisions.md';
const NOT_CODE = /\.(mdx?|markdown|txt|rst|lock)$|(^|\/)package-lock\.json$/i;
const AVOID = /^[^\p{L}`]*avoid[*_]*:/iu;

const plain = (name: string) =>
  name
    .normalize()
    .replace(/[*`]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/^[ _"]+|[ _".:]+$/g, '');

export function readDecisions(markdown: string): { patterns: string[]; avoid: string[] } {
  const patterns: string[] = [];
  const avoid: string[] = [];
  for (const block of outline(markdown, DECISIONS).filter(({ kind }) => kind !== 'code')) {
    for (const line of block.text.split('\n').filter((line) => AVOID.test(line))) {
      // What follows the list, as in "Avoid: `a`, `b`; use `c`", is the remedy.
      const list =
        /^[*_\s]*((?:`[^`]+`(?:[\s,]|\b(?:and|or)\b)*)+)/.exec(line.replace(AVOID, ''))?.[1] ?? '';
      avoid.push(...[...list.matchAll(/`([^`]+)`/g)].map(([, text = '']) => text));
    }
    if (block.kind === 'text' || AVOID.test(block.text)) continue;
    // "Repository: all queries go through one" can be cited by its name.
    const text = plain(unwrapped(block));
    patterns.push(text, plain(text.split(/: | [-–—] /)[0] ?? ''));
  }
  return { patterns: [...new Set(patterns)].filter(Boolean), avoid: [...new Set(avoid)] };
}

/** A format that starts with `//` stands for a comment in any language. */
export function citationsIn(code: string, format: string): string[] {
  const literal = (text: string) => escapeRegExp(text).replace(/ +/g, '[ \\t]*');
  const [before = '', after = ''] = format.trim().split('{pattern}');
  const start = literal(before).replace(/^\/\//, '(?://|/?\\*+|#|<!--|--)');
  const citation = new RegExp(`${start}(.+?)${after ? literal(after) : '(?:\\*/|-->|$)'}`, 'gm');
  return [...code.matchAll(citation)].map(([, name = '']) => plain(name)).filter(Boolean);
}

function faultIn(code: string, patterns: string[], format: string): string | undefined {
  const cited = citationsIn(code, format);
  if (cited[0] === undefined) return `cites no pattern. Add a line: ${format}`;
  const unknown = cited.find(
    (name) => !patterns.some((pattern) => pattern.toLowerCase() === name.toLowerCase()),
  );
  return (
    unknown &&
    `cites "${unknown}", which is not a heading or bullet there.${didYouMean(unknown, patterns)}`
  );
}

/**
 * New source files must cite a recorded pattern. Changed lines with text that is to be avoided give
 * a warning.
 */
export function enforcePatterns(workspace: Workspace): GateResult {
  const { changes, config } = workspace;
  const decisions = readNotes(workspace, DECISIONS);
  const { patterns, avoid } = readDecisions(decisions ?? '');
  const code = changes.present.filter(({ path }) => !NOT_CODE.test(path));
  const warnings = (avoid.length > 0 ? code : []).flatMap((file) => {
    const lines = changes.after(file)?.split('\n') ?? [];
    if (!lines.some((line) => avoid.some((text) => line.includes(text)))) return [];
    return [...changes.changedLines(file)].flatMap((line) =>
      avoid
        .filter((text) => lines[line - 1]?.includes(text))
        .map((text) => `${file.path}:${line} has \`${text}\`, which ${DECISIONS} says to avoid.`),
    );
  });
  const created = code.filter(
    ({ type, path }) =>
      type === 'created' && isCodeFile(path) && !isTestFile(path) && !/\.d\.[cm]?ts$/.test(path),
  );
  const faults = created.flatMap((file) => {
    const fault = faultIn(changes.after(file) ?? '', patterns, config.enforcement.citationFormat);
    return fault ? `${file.path} ${fault}` : [];
  });
  if (faults.length > 0) {
    const absent = decisions === undefined ? ', which does not exist yet' : '';
    return {
      ...fail(`New source files must cite a pattern from ${DECISIONS}${absent}`, faults.join('\n')),
      warnings,
    };
  }
  const cited = `${plural(created.length, 'new source file cites', 'new source files cite')} a pattern`;
  return { ...(created.length > 0 ? pass(cited) : skip('There is no new source file')), warnings };
}
