export type Env = Record<string, string | undefined>;

/**
 * What the product needs from its process. Entry points pass it in, so that nothing else reads
 * `process`.
 */
export interface Host {
  cwd: string;
  env: Env;
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
}

export function hostOf(process: NodeJS.Process): Host {
  return {
    cwd: process.cwd(),
    env: process.env,
    // Opening stdin has side effects, so only those who read it do.
    get stdin() {
      return process.stdin;
    },
    stdout: process.stdout,
    stderr: process.stderr,
  };
}

export function isGitHubActions(env: Env): boolean {
  return env.GITHUB_ACTIONS === 'true';
}
