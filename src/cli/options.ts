import { InvalidArgumentError } from 'commander';
import { LIMITS } from '../core/limits.js';

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= LIMITS.timerMs)
      return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} up.`);
  };
}

export function seconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds.');
}

/** The file of `--format junit:FILE`. */
export function junitFormat(text: string): string {
  const file = /^junit:(.+)$/.exec(text)?.[1];
  if (file) return file;
  throw new InvalidArgumentError('It must be junit:FILE.');
}

/** Any other name could overwrite a ledger or a source file. */
export function htmlFile(text: string): string {
  if (/\.html?$/i.test(text)) return text;
  throw new InvalidArgumentError('It must be a file name that ends in .html.');
}
