import { shortHash } from '../core/hash.js';

export interface HashedStep {
  keyword: string;
  text: string;
  docString?: string;
  table?: string[][];
}

function spell({ keyword, text, docString, table = [] }: HashedStep): string {
  const argument = [...(docString === undefined ? [] : [docString]), ...table.map((cells) => cells.join('|'))];
  return [`${keyword.trim()} ${text}`, ...argument].join('\n');
}

/** The contract's hash of the steps up to and including a check. */
export function pathHash(steps: readonly HashedStep[]): string {
  return shortHash(steps.map(spell).join('\n'));
}
