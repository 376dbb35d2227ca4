/** Offers that close finished work. They wait for no answer that the work needs. */
const SIGN_OFF =
  /\b(?:anything|something) else\b|\bany (?:other|further|more) \w+|\bwhat(?:'s| is)? next\b|\b(?:looks?|sounds?) (?:good|ok|okay|right)\b|\b(?:want|like) me to (?:also|commit|push|open)\b|\b(?:shall|should|can) i (?:also|commit|push|continue|proceed|go on)\b/i;
/** A question may be followed by the options to choose from. */
const OPTION = /^\s*(?:[-*•]|\(?\w[.)])\s/;

/** Whether the agent's last words put a question to the user that the work depends on. */
export function asksTheUser(message: string): boolean {
  const lines = message
    .slice(-4000)
    .replace(/```[\s\S]*?```|`[^`\n]*`/g, '')
    .split('\n')
    .filter((line) => line.trim());
  const ending = lines
    .slice(
      Math.max(
        0,
        lines.findLastIndex((line) => !OPTION.test(line)),
      ),
    )
    .join('\n');
  const questions = ending
    .split(/(?<=[.!?？])[*_]*\s+/)
    .filter((sentence) => /[?？][*_)]*$/.test(sentence.trim()));
  return questions.some((question) => !SIGN_OFF.test(question));
}
