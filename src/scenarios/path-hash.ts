import { createHash } from 'node:crypto';

export interface HashedStep {
  keyword: string;
  text: string;
  docString?: string;
  table?: string[][];
}

function spell({ keyword, text, docString, table = [] }: HashedStep): string {
  const argument = [
    ...(docString === undefined ? [] : [docString]),
    ...table.map((cells) => cells.join('|')),
  ];
  return [`${keyword.trim()} ${text}`, ...argument].join('\n');
}

/**
 * The contract's hash of the steps up to and including a check. It grows a step at a time, so long
 * scenarios stay cheap.
 */
export class PathHash {
  private readonly hash = createHash('sha256');
  isEmpty = true;

  add(step: HashedStep): void {
    this.hash.update(this.isEmpty ? spell(step) : `\n${spell(step)}`);
    this.isEmpty = false;
  }

  get value(): string {
    return this.hash.copy().digest('hex').slice(0, 16);
  }
}
