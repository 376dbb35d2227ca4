// Cucumber picks a definition by a step's text alone. A flow must keep its meaning whatever steps
// the project defines, so its steps reach Cucumber with an invisible mark, which only the library
// answers to. No file or hash holds the mark.
const MARK = '\u2060';

export function withFlowMark(stepText: string): string {
  return stepText + MARK;
}

export function hasFlowMark(stepText: string): boolean {
  return stepText.endsWith(MARK);
}

export function withoutFlowMark(stepText: string): string {
  return hasFlowMark(stepText) ? stepText.slice(0, -1) : stepText;
}
