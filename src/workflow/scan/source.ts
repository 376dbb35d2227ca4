import { type ParserPlugin, parse } from '@babel/parser';
import type { Program } from '@babel/types';
import { messageOf } from '../../core/errors.js';
import { isSingleFileComponent } from './file-kinds.js';

/** A parsed file. Positions in `program` are those of `text`, in a Vue or Svelte file too. */
export interface Source {
  file: string;
  text: string;
  /** Empty when the file could not be parsed. */
  program: Program;
  /**
   * Why it could not be parsed, as `file:line: reason`. Nothing may then be concluded from
   * `program`.
   */
  problem?: string;
}

interface ScriptBlock {
  attributes: string;
  start: number;
  end: number;
}

const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?-->|(<script(?=[\s>])((?:"[^"]*"|'[^']*'|[^"'>])*)(?<!\/)>)([\s\S]*?)<\/script\s*>/gi;
const DATA_BLOCK = /\btype=["'](?!module|text\/(?:java|type)script)/;

/** The code blocks of a Vue or Svelte file. */
export function scriptBlocks(text: string): ScriptBlock[] {
  return [...text.matchAll(COMMENT_OR_SCRIPT)].flatMap((match) => {
    const [, tag, attributes = '', body = ''] = match;
    if (!tag || DATA_BLOCK.test(attributes)) return [];
    return {
      attributes,
      start: match.index + tag.length,
      end: match.index + tag.length + body.length,
    };
  });
}

/** Spaces in place of everything but line ends, so that what is left keeps its position. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

function scriptsOnly(text: string): string {
  let code = '';
  for (const { start, end } of scriptBlocks(text)) {
    code += `${blank(text.slice(code.length, start))}${text.slice(start, end)};`;
  }
  return code;
}

/**
 * JSX and angle-bracket casts exclude each other, so a file whose name does not settle it gets a
 * second try.
 */
function dialects(file: string): ParserPlugin[][] {
  const typescript: ParserPlugin = ['typescript', { dts: /\.d\.[cm]?ts$/i.test(file) }];
  if (/\.[cm]?ts$/i.test(file)) return [[typescript]];
  if (/\.tsx$/i.test(file)) return [[typescript, 'jsx']];
  if (isSingleFileComponent(file)) return [[typescript], [typescript, 'jsx']];
  return [['jsx'], ['jsx', 'flow']];
}

function parseProgram(code: string, plugins: ParserPlugin[]): Program {
  return parse(code, {
    sourceType: 'unambiguous',
    errorRecovery: true,
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
    allowUndeclaredExports: true,
    plugins: [...plugins, 'decorators', 'decoratorAutoAccessors', 'explicitResourceManagement'],
  }).program;
}

/** Parses JavaScript, TypeScript, JSX, or the scripts of a Vue or Svelte file. Never throws. */
export function parseSource(file: string, text: string): Source {
  const code = isSingleFileComponent(file) ? scriptsOnly(text) : text;
  let firstError: unknown;
  for (const plugins of dialects(file)) {
    try {
      return { file, text, program: parseProgram(code, plugins) };
    } catch (error) {
      firstError ??= error;
    }
  }
  const line = (firstError as { loc?: { line: number } }).loc?.line ?? 1;
  const problem = `${file}:${line}: ${messageOf(firstError).replace(/\.? \(\d+:\d+\)$/, '')}`;
  return { file, text, program: parseProgram('', []), problem };
}
