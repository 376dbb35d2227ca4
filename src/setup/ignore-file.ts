import { OUTPUTS } from '../core/project-paths.js';

const FOLDERS: string[] = [OUTPUTS.reports, OUTPUTS.screenshots, OUTPUTS.traces, OUTPUTS.downloads, OUTPUTS.state];
const FILES = [OUTPUTS.pending, OUTPUTS.response, OUTPUTS.progress, OUTPUTS.lastRun];

/** Anchored, so that the app's own src/reports/ stays in git. signoffs/ is meant for git. */
export const IGNORED = [
  'node_modules/',
  '.env.local',
  ...FOLDERS.map((folder) => `/${folder}/`),
  ...FILES.map((file) => `/${file}`),
];

/** The name that a line is about, whether it ignores that name or keeps it. */
export function subjectOf(line: string): string {
  return line.trim().replace(/^!?(\*\*)?\/?|\/\**$/g, '');
}

/** Adds the entries that a .gitignore says nothing about. */
export function withEntries(text: string, entries: readonly string[]): string {
  const settled = new Set(text.split('\n').map(subjectOf));
  const missing = entries.filter((entry) => !settled.has(subjectOf(entry)));
  if (missing.length === 0) return text;
  const gap = text === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return `${text}${gap}# cabinet-verify\n${missing.join('\n')}\n`;
}
