import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { findProjectDir } from '../../src/config/project-dir.js';
import { factLines } from '../../src/core/fact.js';
import { findingLines } from '../../src/core/finding.js';
import { stepFiles } from '../../src/runner/step-files.js';
import { BIN, cleanEnv, REPO, start, startOnPty, until } from './command.js';
import { startWarm } from './warm.js';

const TYPES = {
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.csv': 'text/csv',
};
const HOME = '<!doctype html><title>Shop</title><h1>Welcome</h1><button>Buy</button>';

const GIT_SETTINGS = `[user]\nname = Tester\nemail = tester@example.com
[commit]\ngpgsign = false\n[core]\nautocrlf = false\n[maintenance]\nauto = false\n`;

/**
 * A config that halves the cost of a question, since no copy of its page is drawn. It is not for a
 * test that looks for leaks, or for what a capture leaves behind in the page.
 */
export const NO_COPIES = { carryOver: false };

export const SMOKE = { CABINET_VERIFY_AUTO_SKIP_HUMAN: '1' };

/** A feature with one scenario for each entry: `feature({ Home: ['When I navigate to "/"'] })`. */
export function feature(scenarios, tags = '@free') {
  const blocks = Object.entries(scenarios).map(
    ([name, steps]) => `  Scenario: ${name}\n${steps.map((step) => `    ${step}\n`).join('')}`,
  );
  return `${tags}\nFeature: Test\n\n${blocks.join('\n')}`;
}

/** A steps file with the usual imports. Save it as `.mjs`, which loads fastest. */
export function steps(code) {
  return `import fs from 'node:fs';
import { After, AfterAll, Before, BeforeAll, setDefaultTimeout, Then, When } from '@cucumber/cucumber';
import * as cv from 'cabinet-verify';
${code}`;
}

/** A question's facts and findings as lines of text, less the changed text. */
export const detailsOf = ({ facts, findings }) => [
  ...facts.flatMap(factLines),
  ...findings.flatMap((found) => (found.kind === 'text-change' ? [] : findingLines(found))),
];

/** True once for each command, whichever worker asks. That call gets a process, as a user's does. */
function isFirstCall([name, next]) {
  const command = /^(report|tasks|hooks|flow|workflow)$/.test(name) ? `${name} ${next}` : name;
  const mark = path.join(
    process.env.TEST_SCRATCH,
    'called',
    Buffer.from(`${command}.`).toString('hex'),
  );
  return fs.mkdirSync(mark, { recursive: true }) !== undefined;
}

/** A user's project in a temporary folder, driven through the real command. */
export class Project {
  env = {};
  url = '';
  /** Paths that the app was asked for. */
  requests = [];
  /** Handlers by path, for what a static file cannot do. */
  routes = {};

  constructor(readonly dir) {}

  path(file) {
    return path.join(this.dir, file);
  }

  /** Objects are written as JSON. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(
        this.path(file),
        typeof content === 'string' || Buffer.isBuffer(content)
          ? content
          : JSON.stringify(content, null, 2),
      );
    }
  }

  edit(file, from, to) {
    if (!this.read(file).includes(from)) throw new Error(`${file} does not contain ${from}`);
    this.write({ [file]: this.read(file).replace(from, () => to) });
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  readJson(file) {
    return JSON.parse(this.read(file));
  }

  readLines(file) {
    return this.read(file)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  has(file) {
    return fs.existsSync(this.path(file));
  }

  list(folder) {
    return this.has(folder) ? fs.readdirSync(this.path(folder)).sort() : [];
  }

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.dir,
      env: cleanEnv(),
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  commit(message = 'change') {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }

  ledgers() {
    return this.list('reports')
      .filter((file) => file.endsWith('.jsonl'))
      .map((file) => `reports/${file}`);
  }

  /** The verdict rows of the given ledger files, or of all. */
  rows(ledgers = this.ledgers()) {
    return ledgers.flatMap((file) => this.readLines(file)).filter((line) => !line.kind);
  }

  /** Starts `cabinet-verify <args>` with no terminal. */
  start(args, { env = {}, cwd = '.', input = undefined } = {}) {
    return start(process.execPath, [BIN, ...args], {
      cwd: this.path(cwd),
      env: cleanEnv({ ...this.env, ...env }),
      input,
    });
  }

  /**
   * Starts a command in a warm process, unless `isReal` or something about it needs a process of
   * its own.
   */
  launch(args, { isReal = false, ...options } = {}) {
    const env = { ...this.env, ...options.env };
    const cwd = this.path(options.cwd ?? '.');
    // tsx cannot be unloaded, and Node, Playwright and the browser read these variables as they start.
    const loadsTsx =
      ['run', 'masks'].includes(args[0]) &&
      stepFiles(findProjectDir(cwd)).some((file) => !file.endsWith('.mjs'));
    const needsOwn =
      loadsTsx ||
      Object.keys(env).some((name) =>
        /^(NODE_|TZ$|LANG|LC_|FONTCONFIG|TMPDIR|PLAYWRIGHT_)/.test(name),
      );
    if (
      isFirstCall(args) ||
      isReal ||
      needsOwn ||
      args[0] === 'record' ||
      process.env.REAL_PROCESSES
    )
      return this.start(args, options);
    return startWarm(args, { cwd, env: cleanEnv(env), input: options.input });
  }

  /** Runs a command to its end, and answers no question. */
  call(args, options = {}) {
    return this.launch(args, options).done;
  }

  startOnPty(args, { env = {}, columns = 100 } = {}) {
    return startOnPty([process.execPath, BIN, ...args], {
      cwd: this.dir,
      env: cleanEnv({ ...this.env, ...env }),
      columns,
    });
  }

  /**
   * Runs a command to its end, answering through the handshake files. `answers` is a list, or a
   * function of the question; an answer is a verdict string or a response object. The result also
   * has the `questions` and the new `rows`.
   */
  async cli(args, { answers = [], ...options } = {}) {
    const before = this.ledgers();
    const running = this.launch(args, options);
    const questions = [];
    const isNew = (question) =>
      question &&
      (question.id !== questions.at(-1)?.id || question.error !== questions.at(-1).error);
    for (;;) {
      const question = await until(
        () => running.hasEnded() || (isNew(this.pending()) && this.pending()),
        () => running.seen.output,
      );
      if (question === true) break;
      const answer =
        typeof answers === 'function' ? await answers(question) : answers[questions.length];
      if (answer === undefined)
        throw new Error(`Unexpected question: ${JSON.stringify(question)}\n${running.seen.output}`);
      questions.push(question);
      if (answer !== null)
        this.respond(typeof answer === 'string' ? { id: question.id, verdict: answer } : answer);
    }
    return Object.assign(await running.done, {
      questions,
      rows: this.rows(this.ledgers().filter((file) => !before.includes(file))),
    });
  }

  run({ args = [], ...options } = {}) {
    return this.cli(['run', ...args], options);
  }

  /** `report status --json`, which also works while a question is pending. */
  async status() {
    return (await this.call(['report', 'status', '--json'])).json;
  }

  async labels() {
    return (await this.status()).scenarios.map((scenario) => scenario.status);
  }

  pending() {
    try {
      return this.readJson('.verdict-pending.json');
    } catch {
      return undefined;
    }
  }

  /** Waits for a pending question that passes the test. */
  question(test = () => true) {
    return until(() => [this.pending()].find((question) => question && test(question)));
  }

  respond(response) {
    this.write({ '.verdict-response.json': response });
  }

  /** Serves the project's site/ folder as its app: `/cart` is site/cart.html. */
  async serve() {
    const server = http.createServer((request, response) => {
      const { pathname } = new URL(request.url, 'http://app');
      this.requests.push(pathname);
      if (this.routes[pathname]) return this.routes[pathname](request, response);
      const file = `site${pathname === '/' ? '/index' : pathname}${path.extname(pathname) ? '' : '.html'}`;
      const body = this.has(file)
        ? fs.readFileSync(this.path(file))
        : pathname === '/'
          ? HOME
          : undefined;
      response
        .writeHead(body ? 200 : 404, {
          'content-type': TYPES[path.extname(file)] ?? 'text/html; charset=utf-8',
        })
        .end(body);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close().closeAllConnections());
    this.url = `http://127.0.0.1:${server.address().port}`;
    this.env.CABINET_VERIFY_DEV_URL = this.url;
  }
}

export function scratchDir(name = 'project') {
  return fs.mkdtempSync(path.join(process.env.TEST_SCRATCH, `${name}-`));
}

/** Makes this checkout's packages importable from a folder, as an install would. */
export function linkPackages(dir) {
  fs.mkdirSync(path.join(dir, 'node_modules'), { recursive: true });
  fs.symlinkSync(REPO, path.join(dir, 'node_modules/cabinet-verify'), 'junction');
  for (const name of ['@cucumber', '@playwright', 'playwright']) {
    fs.symlinkSync(
      path.join(REPO, 'node_modules', name),
      path.join(dir, 'node_modules', name),
      'junction',
    );
  }
}

/**
 * `config` becomes the config file, `app: false` starts no app, and `git: true` commits the files
 * to a new repository.
 */
export async function projectWith(files = {}, { config = {}, app = true, git = false } = {}) {
  const project = new Project(scratchDir());
  linkPackages(project.dir);
  project.write({
    'cabinet-verify.config.json': { evidence: { quietMs: 50 }, ...config },
    ...files,
  });
  if (app) await project.serve();
  if (git) {
    if (!project.has('.gitignore')) project.write({ '.gitignore': 'node_modules\n' });
    project.git('init', '-q', '-b', 'main');
    fs.appendFileSync(project.path('.git/config'), GIT_SETTINGS);
    project.commit('start');
  }
  return project;
}
