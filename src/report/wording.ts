// Words that the HTML report and the review page share.
import path from 'node:path';
import { repositoryRoot } from '../system/git.js';

/** The repository's name, since the project folder is often just `e2e`. */
export function projectName(projectDir: string): string {
  return path.basename(repositoryRoot(projectDir) ?? projectDir);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Splits the usual "slug: question?" so that the question can stand alone. */
export function splitSlug(description: string): { slug?: string; text: string } {
  const [, slug, text = ''] = /^([a-z0-9]+(?:-[a-z0-9]+)*): +(\S.*)$/s.exec(description) ?? [];
  // A first word such as "iPhone" or "app.js" is a name, and stays as it is.
  return slug ? { slug, text: text.replace(/^\p{Ll}+ /u, capitalised) } : { text: description };
}
