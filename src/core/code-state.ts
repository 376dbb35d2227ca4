/** The code that a verdict was given on. */
export interface CodeState {
  /** The full commit id, or `unknown`. */
  gitSha: string;
  /** Hash of the work tree's content. Outside git it covers only the project folder. */
  fingerprint: string;
  inGit: boolean;
  /** Nothing but our own output differs from the commit. */
  clean: boolean;
}

/** The code of an earlier run, as far as its ledger lines tell. */
export function recordedCode(gitSha: string, fingerprint = ''): CodeState {
  return { gitSha, fingerprint, inGit: gitSha !== 'unknown', clean: false };
}
