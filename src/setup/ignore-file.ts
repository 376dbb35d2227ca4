import { OUTPUTS } from '../core/project-paths.js';
import { IN_SHARED_FOLDERS } from '../system/own-files.js';

const FILES = [OUTPUTS.pending, OUTPUTS.response, OUTPUTS.progress, OUTPUTS.lastRun];
const REPORTS = ['junit.xml', 'report.html'].map((name) => `${OUTPUTS.reports}/${name}`);

/**
 * Our files by name, so that the app's own code in reports/ or downloads/ stays in git. signoffs/
 * is meant for git.
 */
export const IGNORED = [
  'node_modules/',
  '.env.local',
  ...[...REPORTS, ...IN_SHARED_FOLDERS, `${OUTPUTS.state}/`, ...FILES].map((entry) => `/${entry}`),
];

/** The name that a line is about, whether it ignores that name or keeps it. */
function subjectOf(line: string): string {
  return line.trim().replace(/^!?(\*\*)?\/?|\/\**$/g, '');
}

/** Adds the entries that a .gitignore says nothing about, by their name or by their folder's. */
export function withEntries(text: string, entries: readonly string[]): string {
  const settled = new Set(text.split('\n').map(subjectOf));
  const isSettled = (subject: string) =>
    settled.has(subject) || settled.has(subject.replace(/\/.*/, ''));
  const missing = entries.filter((entry) => !isSettled(subjectOf(entry)));
  if (missing.length === 0) return text;
  const gap = text === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return `${text}${gap}# cabinet-verify\n${missing.join('\n')}\n`;
}
