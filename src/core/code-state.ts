/** The code that a verdict was given on. */
export interface CodeState {
  /** The full commit id, or `unknown`. */
  gitSha: string;
  /** Hash of the work tree's content. Outside git it covers only the project's glue and settings. */
  fingerprint: string;
  inGit: boolean;
  /** Nothing but our own output differs from the commit. */
  clean: boolean;
}
