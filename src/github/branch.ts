// The pull request's branch, through git's plumbing alone. It is never checked out, so none of its
// hooks, filters, links or scripts can take effect.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { OUTPUTS, portablePath } from '../core/project-paths.js';
import { listIfPresent, readIfPresent, writeAtomic } from '../system/files.js';
import { git, gitBytes, gitRecords, tryGit } from '../system/git.js';
import { BOT } from './names.js';
import type { Pull } from './repository.js';

/** A crafted tree can hold any name, `..` too. Ours need only these letters. */
const OWN_FILE = new RegExp(String.raw`^${OUTPUTS.signoffs}(/\w[\w.-]*)+$`);

export interface Checkout {
  /** The root of the default branch's work tree, whose `origin` is the repository. */
  root: string;
  /** The project folder's path in the repository, with a closing slash, or else empty. */
  prefix: string;
  serverUrl: string;
  token: string;
}

/** In variables, so that the token is in no command line and no file. */
function signedIn({ serverUrl, token }: Checkout): Env {
  const login = Buffer.from(`x-access-token:${token}`).toString('base64');
  const key = `http.${serverUrl}/.extraheader`;
  return {
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: '2',
    // An empty value drops any header that the checkout has left behind.
    ...{ GIT_CONFIG_KEY_0: key, GIT_CONFIG_VALUE_0: '' },
    ...{ GIT_CONFIG_KEY_1: key, GIT_CONFIG_VALUE_1: `Authorization: Basic ${login}` },
  };
}

export class Branch {
  private readonly ref: string;
  /** By path from the project folder: the sign-offs as the head commit has them. */
  private readonly before = new Map<string, Buffer>();

  constructor(
    private readonly checkout: Checkout,
    private readonly pull: Pull,
  ) {
    this.ref = `refs/heads/${pull.head.ref}`;
  }

  /** Whether the branch is no longer at the head commit that GitHub named. */
  hasMoved(): boolean {
    const listed = this.remote(['ls-remote', 'origin', this.ref]).split('\n');
    return !listed.includes(`${this.pull.head.sha}\t${this.ref}`);
  }

  /** Copies the head commit's signoffs/ into `folder`. */
  copySignoffsTo(folder: string): void {
    const { root, prefix } = this.checkout;
    const { sha } = this.pull.head;
    this.fetch(sha);
    const signoffs = prefix + OUTPUTS.signoffs;
    const files = gitRecords(root, ['ls-tree', '-r', '-z', sha]).flatMap((record) => {
      const [, mode = '', id = '', file = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
      const isBelow = file.startsWith(`${signoffs}/`);
      if (`${signoffs}/`.startsWith(`${file}/`) || (isBelow && !mode.startsWith('100')))
        throw new UserError(
          `${file} on the branch is in the way: it is no plain file or folder of sign-offs.`,
        );
      const name = file.slice(prefix.length);
      return isBelow && OWN_FILE.test(name) ? { name, id } : [];
    });
    const input = files.map(({ id }) => `${id}\n`).join('');
    const blobs = gitBytes(root, ['cat-file', '--batch=%(objectsize)'], { input });
    let at = 0;
    for (const { name } of files) {
      const start = blobs.indexOf('\n', at) + 1;
      const content = blobs.subarray(start, start + Number(blobs.toString('latin1', at, start)));
      at = start + content.length + 1;
      this.before.set(name, content);
      writeAtomic(path.join(folder, name), content);
    }
  }

  /** A commit on top of the head, with the signoffs/ of `folder`. It changes nothing else. */
  commitSignoffsOf(folder: string, message: string): string {
    const { root, prefix } = this.checkout;
    const { sha } = this.pull.head;
    const signoffs = path.join(folder, OUTPUTS.signoffs);
    const now = listIfPresent(signoffs, { recursive: true })
      .map((name) => path.join(signoffs, name))
      .filter((file) => fs.statSync(file).isFile());
    const written = now.filter(
      (file) => !this.before.get(portablePath(folder, file))?.equals(fs.readFileSync(file)),
    );
    const ids = git(root, ['hash-object', '-w', '--no-filters', '--stdin-paths'], {
      input: written.map((file) => `${file}\n`).join(''),
    }).split('\n');
    const entries = [
      ...written.map((file, at) => `100644 ${ids[at]}\t${prefix}${portablePath(folder, file)}\0`),
      ...[...this.before.keys()]
        .filter((name) => !readIfPresent(path.join(folder, name)))
        .map((name) => `0 ${'0'.repeat(sha.length)}\t${prefix}${name}\0`),
    ];
    const env = {
      GIT_INDEX_FILE: path.join(folder, 'index'),
      ...{ GIT_AUTHOR_NAME: BOT.login, GIT_AUTHOR_EMAIL: BOT.email },
      ...{ GIT_COMMITTER_NAME: BOT.login, GIT_COMMITTER_EMAIL: BOT.email },
    };
    git(root, ['read-tree', sha], { env });
    git(root, ['update-index', '-z', '--index-info'], { env, input: entries.join('') });
    const tree = git(root, ['write-tree'], { env }).trim();
    return git(root, ['commit-tree', tree, '-p', sha], { env, input: message }).trim();
  }

  /**
   * False if the branch has moved. The lease also covers a branch that was set back or deleted,
   * where a plain push would succeed and bring back the dropped commits.
   */
  push(commit: string, token = this.checkout.token): boolean {
    const lease = `--force-with-lease=${this.ref}:${this.pull.head.sha}`;
    try {
      this.remote(['push', '--no-verify', lease, 'origin', `${commit}:${this.ref}`], token);
      return true;
    } catch (error) {
      if (this.hasMoved()) return false;
      throw error;
    }
  }

  /** GitHub's trial merge of the pull request, once it has made one of this commit. */
  mergeOf(commit: string): string | undefined {
    const ref = `refs/pull/${this.pull.number}/merge`;
    const [merge] = this.remote(['ls-remote', 'origin', ref]).split('\t');
    if (!merge) return undefined;
    this.fetch(merge);
    const [header = ''] = git(this.checkout.root, ['cat-file', 'commit', merge]).split('\n\n');
    return header.split('\n').includes(`parent ${commit}`) ? merge : undefined;
  }

  private fetch(commit: string): void {
    const isShallow =
      tryGit(this.checkout.root, ['rev-parse', '--is-shallow-repository']) === 'true';
    const depth = isShallow ? ['--depth=1'] : [];
    this.remote(['fetch', '--no-tags', '--no-recurse-submodules', ...depth, 'origin', commit]);
  }

  private remote(args: string[], token = this.checkout.token): string {
    return git(this.checkout.root, args, { env: signedIn({ ...this.checkout, token }) });
  }
}
