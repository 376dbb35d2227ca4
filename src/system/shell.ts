import { forEachChild, parse, type SyntaxNode } from 'unbash';

/** One program call in a shell line. */
export interface ShellCommand {
  /**
   * Its name and arguments, unquoted, without the variables set before it and without redirections.
   */
  words: string[];
  /**
   * Where each subshell or conditional around it starts, outermost first. A `cd` in one cannot be
   * counted on after it.
   */
  scopes: number[];
  /** The text of its here-document. */
  input?: string;
}

/**
 * The commands of a POSIX shell line, in the order in which they run. Faulty syntax is read as far
 * as it can be.
 */
export function commandsIn(line: string): ShellCommand[] {
  const commands: ShellCommand[] = [];
  const visit = (node: SyntaxNode, scopes: number[]) => {
    const isScope = ['Subshell', 'CommandExpansion', 'If', 'Case'].includes(node.type);
    forEachChild(node, (child) => visit(child, isScope ? [...scopes, node.pos] : scopes));
    if (node.type !== 'Command' || !node.name) return;
    const words = [node.name, ...node.args].map((word) =>
      word.type === 'Word' ? word.value : word.text,
    );
    const input = node.redirects.find((one) => one.type === 'HereDoc')?.body.text;
    commands.push({ words, scopes, input });
  };
  visit(parse(line), []);
  return commands;
}

/** Words that may stand before the name of the program that does the work. */
const WRAPPER =
  /^(?:\w+=.*|-.*|\d+[smh]?|time|env|cross-env|command|exec|sudo|nice|nohup|timeout|xargs)$/s;

/** A command's words from its real program on, as `git commit` of `sudo timeout 5 git commit`. */
export function unwrapped({ words }: ShellCommand): string[] {
  const program = words.findIndex(
    (word, at) => !WRAPPER.test(word) && !/^-[ug]$/.test(words[at - 1] ?? ''),
  );
  return words.slice(Math.max(0, program));
}
