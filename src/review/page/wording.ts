export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const TONES: Record<string, string> = { P: 'good', N: 'good', I: 'bad' };

/** The CSS class that colours a choice. */
export function toneOf(choice: string): string {
  return TONES[choice] ?? 'quiet';
}
