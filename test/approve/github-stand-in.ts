// As much of GitHub as the approval loop uses, on loopback: the REST API with its paging, limits and
// errors, git over HTTP, and a separate host for artifacts.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { listen } from '../support/browser.js';
import { cleanEnv } from '../support/command.js';
import { Project, scratchDir } from '../support/project.js';

export const TOKEN = 'ghs_standin0123456789';
export const PUSH_TOKEN = 'github_pat_standin0123456789';
const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const HOME = { id: 1, default_branch: 'main', owner: { login: 'acme' } };
export const FORK = { id: 2, owner: { login: 'stranger' } };

/** `files` is `{ name: content }`. `claimedSize` lies about each file's size. */
export function zipOf(files, { claimedSize = undefined } = {}) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const [nameBytes, packed] = [Buffer.from(name), zlib.deflateRawSync(content)];
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(20, 0);
    shared.writeUInt16LE(8, 4);
    shared.writeUInt32LE(packed.length, 14);
    shared.writeUInt32LE(claimedSize ?? Buffer.byteLength(content), 18);
    shared.writeUInt16LE(nameBytes.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    bodies.push(Buffer.concat([Buffer.from('PK\x03\x04'), shared, nameBytes, packed]));
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\0'), shared, place, nameBytes]));
    offset += bodies.at(-1).length;
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  for (const at of [8, 10]) end.writeUInt16LE(directory.length, at);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...bodies, ...directory, end]);
}

/** The files below some folders of `dir`, as `zipOf` takes them. */
export function filesIn(dir, folders = ['reports', 'screenshots']) {
  const files = folders
    .filter((folder) => fs.existsSync(path.join(dir, folder)))
    .flatMap((folder) =>
      fs
        .readdirSync(path.join(dir, folder), { recursive: true })
        .map((name) => path.posix.join(folder, name.replaceAll('\\', '/'))),
    )
    .filter((file) => fs.statSync(path.join(dir, file)).isFile());
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(dir, file))]));
}

/** One repository, acme/shop, with one pull request: number 7, from the branch `look`. */
export class GitHub {
  origin = new Project(scratchDir('origin'));
  permissions = { ana: 'write', ben: 'admin', reader: 'read' };
  source = HOME;
  comments = [];
  runs = [];
  artifacts = [];
  statuses = [];
  dispatches = [];
  /** Each push's token. */
  pushes = [];
  /** What the artifact host was sent as `authorization`. */
  storageLogins = [];
  /** Sees each request first. It can give `[status, body, headers]` in place of the usual reply. */
  intercept = (_request) => undefined;
  private ids = 100;

  static async start() {
    const github = new GitHub();
    github.origin.git('init', '-q', '--bare', '-b', 'main');
    github.origin.git('config', 'user.name', 'GitHub');
    github.origin.git('config', 'user.email', 'noreply@example.com');
    github.url = (await listen((request, response) => github.serve(request, response))).url;
    github.storage = (
      await listen((request, response) => {
        github.storageLogins.push(request.headers.authorization);
        response.end(github.artifacts.find(({ id }) => request.url === `/${id}`).content);
      })
    ).url;
    return github;
  }

  get head() {
    return this.origin.git('rev-parse', 'refs/heads/look');
  }

  /** The comments that the workflow has written. */
  get said() {
    return this.comments.filter(({ user }) => user === BOT).map(({ body }) => body);
  }

  /** GitHub's trial merge of the head commit. */
  merge() {
    const { origin, head } = this;
    const parents = [origin.git('rev-parse', 'main'), head];
    if (this.merged?.parents !== parents.join()) {
      const tree = origin.git('merge-tree', '--write-tree', ...parents);
      const commit = origin.git('commit-tree', tree, '-p', parents[0], '-p', head, '-m', 'Merge');
      origin.git('update-ref', 'refs/pull/7/merge', commit);
      this.merged = { parents: parents.join(), commit };
    }
    return this.merged.commit;
  }

  comment(user, body, more = {}) {
    const [id, now] = [this.ids++, new Date().toISOString()];
    this.comments.push({
      ...{ id, node_id: `${id}`, body, created_at: now, updated_at: now, marks: [] },
      user: typeof user === 'string' ? { login: user, type: 'User' } : user,
      html_url: `${this.url}/acme/shop/pull/7#issuecomment-${id}`,
      ...more,
    });
    return this.comments.at(-1);
  }

  /** A run of the gate on the head commit. `artifacts` is `{ name: content }`. */
  addRun(conclusion, artifacts = {}, more = {}) {
    const id = this.ids++;
    for (const [name, content] of Object.entries(artifacts))
      this.artifacts.push({ id: this.ids++, run: id, name, content, expired: false });
    this.runs.push({
      ...{
        id,
        conclusion,
        event: 'pull_request',
        status: conclusion ? 'completed' : 'in_progress',
      },
      ...{ head_sha: this.head, head_branch: 'look', head_repository: this.source },
      html_url: `${this.url}/acme/shop/actions/runs/${id}`,
      run_started_at: new Date(id * 1000).toISOString(),
      ...more,
    });
    return this.runs.at(-1);
  }

  /** The variables of a job that this event starts. */
  envFor(event) {
    const payloads = {
      issue_comment: { issue: { number: 7, pull_request: {} } },
      workflow_run: { workflow_run: this.runs.at(-1) },
      workflow_dispatch: { inputs: { pull: '7' } },
    };
    const file = path.join(scratchDir('event'), 'event.json');
    fs.writeFileSync(file, JSON.stringify(payloads[event] ?? {}));
    return {
      ...{ GITHUB_ACTIONS: 'true', GITHUB_EVENT_NAME: event, GITHUB_EVENT_PATH: file },
      ...{ GITHUB_API_URL: `${this.url}/api`, GITHUB_SERVER_URL: this.url },
      ...{ GITHUB_REPOSITORY: 'acme/shop', GITHUB_TOKEN: TOKEN },
    };
  }

  /** As actions/checkout leaves it: shallow, and with no credentials. */
  checkOut(commit = 'main') {
    const machine = new Project(scratchDir('runner'));
    machine.git('init', '-q');
    machine.git('fetch', '-q', '--depth=1', `file://${this.origin.dir}`, commit);
    machine.git('checkout', '-q', 'FETCH_HEAD');
    machine.git('remote', 'add', 'origin', `${this.url}/acme/shop`);
    return machine;
  }

  private async serve(request, response) {
    const url = new URL(request.url, this.url);
    const body = await buffer(request);
    const [status, reply, headers] =
      this.intercept(`${request.method} ${url.pathname}`) ??
      (url.pathname.startsWith('/api/')
        ? this.api(request, url, body)
        : this.git(request, url, body));
    response.writeHead(status, headers);
    response.end(Buffer.isBuffer(reply) ? reply : JSON.stringify(reply));
  }

  private git({ method, headers }, url, input) {
    const [, token] = atob(headers.authorization?.replace(/^basic /i, '') ?? '').split(':');
    if (![TOKEN, PUSH_TOKEN].includes(token)) return [401];
    if (url.pathname.endsWith('/git-receive-pack')) this.pushes.push(token);
    const { stdout } = spawnSync('git', ['http-backend'], {
      input,
      maxBuffer: 2 ** 30,
      env: cleanEnv({
        ...{ GIT_PROJECT_ROOT: this.origin.dir, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'token' },
        ...{ REQUEST_METHOD: method, QUERY_STRING: url.search.slice(1) },
        PATH_INFO: url.pathname.replace('/acme/shop', ''),
        CONTENT_TYPE: headers['content-type'],
        HTTP_CONTENT_ENCODING: headers['content-encoding'],
        GIT_PROTOCOL: headers['git-protocol'],
      }),
    });
    const end = stdout.indexOf('\r\n\r\n');
    const type = /content-type: (.*)/i.exec(stdout.toString('latin1', 0, end))?.[1];
    return [200, stdout.subarray(end + 4), { 'content-type': type }];
  }

  private pull() {
    this.merge();
    const head = { sha: this.head, ref: 'look', repo: this.source };
    return { number: 7, state: 'open', mergeable: true, head, base: { repo: HOME } };
  }

  private api({ method, headers }, { pathname, searchParams: query }, bytes) {
    if (headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: 'Bad credentials' }];
    const body = bytes.length > 0 ? JSON.parse(bytes) : {};
    if ([...(body.body ?? '')].length > 65_536) return [422, { message: 'Body is too long' }];
    const size = Math.min(100, Number(query.get('per_page') ?? 30));
    const paged = (items) =>
      items.slice((Number(query.get('page') ?? 1) - 1) * size).slice(0, size);
    const commentOf = (id) => this.comments.find((comment) => comment.id === Number(id));
    const routes = {
      'POST /api/graphql': () => [
        200,
        { data: { node: { lastEditedAt: commentOf(body.variables.id).lastEditedAt ?? null } } },
      ],
      'GET pulls/7': () => [200, this.pull()],
      'GET pulls': () => [
        200,
        paged(query.get('head') === `${this.source.owner.login}:look` ? [this.pull()] : []),
      ],
      'GET issues/7/comments': () => [
        200,
        paged(this.comments).map(({ marks, ...rest }) => ({
          ...rest,
          reactions: { total_count: marks.length },
        })),
      ],
      'POST issues/7/comments': () => [201, this.comment(BOT, body.body)],
      'PATCH issues/comments/(\\d+)': (id) => [200, Object.assign(commentOf(id), body)],
      'GET issues/comments/(\\d+)/reactions': (id) => [
        200,
        paged(commentOf(id).marks.map((mark) => (mark.user ? mark : { content: mark, user: BOT }))),
      ],
      'POST issues/comments/(\\d+)/reactions': (id) => {
        commentOf(id).marks = [...new Set([...commentOf(id).marks, body.content])];
        return [201, body];
      },
      'GET collaborators/([^/]+)/permission': (login) =>
        this.permissions[login] && [200, { permission: this.permissions[login] }],
      'GET actions/workflows/verify-signoff.yml/runs': () => [
        200,
        {
          workflow_runs: paged(
            this.runs.filter((run) => run.head_sha === query.get('head_sha')).reverse(),
          ),
        },
      ],
      'GET actions/runs/(\\d+)/artifacts': (id) => {
        const own = this.artifacts.filter(({ run }) => run === Number(id));
        const listed = own.map(({ content, ...rest }) => ({
          ...rest,
          size_in_bytes: content.length,
        }));
        return [200, { artifacts: paged(listed) }];
      },
      'GET actions/artifacts/(\\d+)/zip': (id) => [302, {}, { location: `${this.storage}/${id}` }],
      'POST actions/workflows/verify-signoff.yml/dispatches': () => {
        this.dispatches.push(body);
        return [204];
      },
      'GET commits/(\\w+)/statuses': (sha) => [
        200,
        paged(this.statuses.filter((one) => one.sha === sha).reverse()),
      ],
      'POST statuses/(\\w+)': (sha) => [201, this.statuses.push({ sha, ...body })],
    };
    const request = `${method} ${pathname.replace('/api/repos/acme/shop/', '')}`;
    const [reply] = Object.entries(routes).flatMap(([route, handle]) => {
      const match = new RegExp(`^${route}$`).exec(request);
      return match ? [handle(match[1])] : [];
    });
    return reply ?? [404, { message: 'Not Found' }];
  }
}
