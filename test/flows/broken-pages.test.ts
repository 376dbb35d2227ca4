import { expect, test } from 'vitest';
import { listen } from '../support/browser.js';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';
import { flow } from './support.js';

const ENV = { ...SMOKE, CABINET_VERIFY_SCREENSHOT_ON_FAILURE: '0' };
const HTML = { 'content-type': 'text/html' };
/** A policy counts only in the head, so one that `html` starts with goes before the heading. */
const page = (html) => `<!doctype html>${html.replace(/^(<meta [^>]*>)?/, '$1<h1>Shop</h1>')}`;
const policy = (rules) => `<meta http-equiv="Content-Security-Policy" content="${rules}">`;

/**
 * Each case is a page and the steps after it has opened. Its flow and its page are named after it.
 */
async function projectOf(cases, files = {}) {
  const project = await projectWith(
    {
      'site/throws.html': page('<script>missing()</script>'),
      'site/imports.js': 'import "./gone.js"',
      'site/imports-page.js': 'import "./fallback"',
      'site/imports.css': '@import "gone.css";',
      'site/list.csv': 'a,b',
      ...files,
    },
    { config: { evidence: { quietMs: 200 } } },
  );
  for (const [name, [html, ...lines]] of Object.entries(cases))
    project.write({
      [`site/${name}.html`]: page(html),
      [`flows/${name}.yaml`]: flow(`navigate: /${name}`, ...lines),
    });
  Object.assign(project.routes, {
    '/error': (_, response) => response.writeHead(500, HTML).end(page('Sorry')),
    '/empty': (_, response) => response.writeHead(503).end(),
    '/cut': (request) => request.socket.destroy(),
    '/moved': (_, response) => response.writeHead(302, { location: '/error' }).end(),
    '/fallback': (_, response) => response.writeHead(200, HTML).end(page('Home')),
    '/mislabelled': (_, response) => response.writeHead(200, HTML).end('document.title = "ran"'),
    '/plain': (_, response) =>
      response.writeHead(200, { 'content-type': 'text/plain' }).end('export {}'),
    '/nothing': (_, response) => response.writeHead(204).end(),
    '/never': () => {},
    '/slow': (_, response) => setTimeout(() => response.end('{}'), 300),
  });
  return project;
}

const failuresOf = ({ rows }) =>
  Object.fromEntries(
    rows
      .filter(({ verdict }) => verdict === 'auto:fail')
      .map((row) => [row.scenarioTitle, row.notes]),
  );
const button = (code) => `<button onclick="${code}">Go</button>`;
const CLICK = 'click: button';

test('a broken page fails its scenario in a smoke run, and the lines in the message allow it', async () => {
  const cases = {
    link: ['<a href="/error">Go</a>', 'click: a'],
    post: [
      '<form method="post" action="/error"><button>Go</button></form>',
      CLICK,
      'assert: h1',
      'ask: Fine?',
    ],
    enter: ['<form action="/moved"><input></form>', 'press: { key: Enter, selector: input }'],
    timer: [button("setTimeout(() => location = '/error', 300)"), CLICK],
    opened: ['', 'navigate: /missing', 'ask: Fine?'],
    bodiless: ['', 'navigate: /empty'],
    unanswered: ['<a href="/cut">Go</a>', 'click: a'],
    frame: ['<iframe src="/error"></iframe>'],
    tab: ['<a href="/error" target="_blank">Go</a>', 'click: a'],
    thrown: ['<script>throw new Error(`no "${"$"}{stock}"\\nat all`)</script>', 'assert: h1'],
    rejected: [button("fetch('/slow').then(() => null.price)"), CLICK],
    framed: ['<iframe src="/throws"></iframe>'],
    popup: [button("window.open('/throws')"), CLICK],
    script: ['<script src="/gone.js?token=hush"></script>'],
    sheet: ['<link rel="stylesheet" href="/gone.css">'],
    imported: ['<link rel="stylesheet" href="/imports.css">'],
    module: ['<script type="module" src="/imports.js"></script>'],
    lazy: [button("import('/gone.js').catch(() => {})"), CLICK],
    classicAsPage: ['<script src="/fallback"></script>'],
    moduleAsPage: ['<script type="module" src="/imports-page.js"></script>'],
    lazyAsPage: [button("import('/fallback').catch(() => {})"), CLICK],
    sheetAsPage: ['<link rel="stylesheet" href="/fallback">'],
    wrongType: ['<script type="module" src="/plain"></script>'],
    wrongSheet: ['<link rel="stylesheet" href="/plain">'],
    blockedScript: [`${policy("script-src 'self'")}<script>document.title = 'ran'</script>`],
    blockedHandler: [policy("script-src 'self'") + button('history.back()'), CLICK],
    blockedSheet: [`${policy("style-src 'self'")}<style>h1 { color: red }</style>`],
    blockedFrame: [`${policy("frame-src 'none'")}<iframe src="/fallback"></iframe>`],
  };
  const project = await projectOf(cases);
  const args = ['--workers', '2'];
  const run = await project.run({ args, env: ENV });
  const failures = failuresOf(run);
  const saying = (text) => expect.stringContaining(text);
  const errorPage = saying('A page did not load: GET /error (HTTP 500)');
  expect(failures, run.output).toEqual({
    link: errorPage,
    post: saying('POST /error (HTTP 500)'),
    enter: errorPage,
    timer: errorPage,
    opened: saying('GET /missing (HTTP 404)'),
    bodiless: saying('GET /empty (HTTP 503)'),
    unanswered: saying('GET /cut (net::ERR_EMPTY_RESPONSE)'),
    frame: errorPage,
    tab: errorPage,
    thrown: saying('uncaught Error: no "${stock}"'),
    rejected: saying('uncaught TypeError'),
    framed: saying('missing is not defined'),
    popup: saying('missing is not defined'),
    script: saying('A script did not load: GET /gone.js (HTTP 404)'),
    sheet: saying('A style sheet did not load: GET /gone.css (HTTP 404)'),
    imported: saying('GET /gone.css (HTTP 404)'),
    module: saying('GET /gone.js (HTTP 404)'),
    lazy: saying('GET /gone.js (HTTP 404)'),
    classicAsPage: saying('GET /fallback (answered with HTML)'),
    moduleAsPage: saying('GET /imports-page.js (refused by the browser, or an import failed)'),
    lazyAsPage: saying('GET /fallback (answered with HTML)'),
    sheetAsPage: saying('GET /fallback (answered with HTML)'),
    wrongType: saying('GET /plain (refused by the browser'),
    wrongSheet: saying('GET /plain (answered with text/plain)'),
    blockedScript: saying(
      'A script did not load: inline script of /blockedScript (blocked by the Content Security',
    ),
    blockedHandler: saying('inline event handler of /blockedHandler (blocked'),
    blockedSheet: saying(
      'A style sheet did not load: inline style sheet of /blockedSheet (blocked',
    ),
    blockedFrame: saying('A page did not load: GET /fallback (blocked'),
  });
  expect(run.exitCode).toBe(1);

  const pasted = ['opened', 'bodiless', 'thrown', 'module', 'classicAsPage', 'moduleAsPage'];
  for (const name of pasted)
    project.edit(
      `flows/${name}.yaml`,
      'steps:\n',
      `steps:\n${/^ +- allow.*\n/m.exec(failures[name])[0]}`,
    );
  project.write({ 'cabinet-verify.config.json': `{${failures.sheet.split('config.json:')[1]}}` });
  const allowed = await project.run({ args: [...args, ...pasted, 'sheet', 'script'], env: ENV });
  expect(Object.keys(failuresOf(allowed)), allowed.output).toEqual(['script']);
});

test("a download, a 204, a cancelled load, a mock and a third party's trouble fail nothing", async () => {
  const other = await listen(({ url }, response) =>
    url === '/widget.js'
      ? response.end(
          'document.head.append(Object.assign(document.createElement("style"), { textContent: "b {}" }))',
        )
      : response
          .writeHead(url === '/throws' ? 200 : 404, HTML)
          .end('<script src="/gone.js"></script><script>missing()</script>'),
  );
  const project = await projectOf({
    download: ['<a href="/list.csv">Go</a>', 'download: a'],
    noContent: ['<a href="/nothing">Go</a>', 'click: a'],
    overtaken: [button("location = '/never'; setTimeout(() => location = '/', 50)"), CLICK],
    left: [
      button("import('/never'); setTimeout(() => location = '/', 50)"),
      CLICK,
      'waitFor: { url: / }',
      CLICK,
    ],
    removed: [
      `${button("f.src = '/never'; setTimeout(() => f.remove(), 50)")}<iframe id="f"></iframe>`,
      CLICK,
    ],
    data: ['<img src="/gone.png"><script>fetch("/error"); fetch("/never")</script>'],
    label: ['<script src="/mislabelled"></script>', 'assert: { title: ran }'],
    mocked: ['<a href="/pay">Go</a>', 'mock: { url: /pay, status: 500, body: Sorry }', 'click: a'],
    tracker: [
      `<script src="${other.url}/gone.js"></script><link rel="stylesheet" href="${other.url}/gone.css">`,
    ],
    advert: [
      `<iframe src="${other.url}/gone"></iframe><iframe src="${other.url}/throws"></iframe>`,
    ],
    widget: [
      `${policy("style-src 'self'; frame-src 'none'")}<script src="${other.url}/widget.js"></script><iframe src="${other.url}/throws"></iframe>`,
    ],
    strict: [
      `${policy("default-src 'none'")}<p data-verify-mask>12:00</p><input aria-label="Name">`,
      'screenshot: strict',
      'assert: { accessible: true, ignoreRules: [document-title, html-has-lang] }',
      'ask: Fine?',
    ],
    voidLink: [`${policy("script-src 'self'")}<a href="javascript:void(0)">Go</a>`, 'click: a'],
    elsewhere: [`<a href="${other.url}/gone" target="_blank">Go</a>`, 'click: a'],
    visited: [`<a href="${other.url}/gone" target="_blank">Go</a>`, 'click: a', 'tab: new'],
  });
  const run = await project.run({ args: ['--workers', '2'], env: ENV });
  expect(failuresOf(run), run.output).toEqual({
    visited: expect.stringContaining(`${other.url}/gone (HTTP 404)`),
  });
});

test("a project's own steps and hooks are held to it too, and so is an app that has died", async () => {
  const project = await projectOf(
    {},
    {
      'features/a.feature': `${feature({
        Step: ['When I go to "/error"'],
        Allowed: ['Given I allow the error "HTTP 500"', 'When I go to "/error"'],
        Before: ['When I go to "/"'],
        After: ['When I go to "/"'],
        Teardown: ['When I go to "/"'],
        Dead: ['When I go to "/"', 'And the app dies', 'And I click "button"'],
      })}`,
      'steps/own.mjs': steps(`
        When('I go to {string}', function (route) { return this.page.goto(route) });
        When('the app dies', function () { return fetch(this.baseUrl + '/die').catch(() => {}) });
        Before(function ({ pickle }) { return pickle.name === 'Before' && this.page.goto('/throws') });
        After(function ({ pickle }) { return pickle.name === 'Teardown' && this.page.evaluate('new Promise((done) => { setTimeout(() => gone()); setTimeout(done, 50) })') });
        After(function ({ pickle }) { return pickle.name === 'After' && this.page.goto('/error') });`),
    },
  );
  const app = await listen((request, response) => {
    if (request.url === '/die') return app.close();
    if (request.url === '/error') return project.routes['/error'](request, response);
    response
      .writeHead(200, HTML)
      .end(
        request.url === '/'
          ? button("fetch('/save').catch(() => location = '/next')")
          : '<script>missing()</script>',
      );
  });
  const run = await project.run({ env: { ...ENV, CABINET_VERIFY_DEV_URL: app.url } });
  expect(failuresOf(run), run.output).toEqual({
    Step: expect.stringContaining('Given I allow the error "GET /error (HTTP 500)"'),
    Before: expect.stringContaining('missing is not defined'),
    After: expect.stringContaining('GET /error (HTTP 500)'),
    Dead: expect.stringMatching(
      /not answering: GET \/save .*\nA page did not load: GET \/next \(net::ERR_CONNECTION_REFUSED/,
    ),
  });
});

test("a click or a fill waits for the page's scripts, however they are loaded", async () => {
  const form = '<input><button>Save</button><output></output>';
  const tags = {
    blocking: '<script src="/late.js"></script>',
    async: '<script async src="/late.js"></script>',
    module: '<script type="module" src="/first.js"></script>',
    dynamic: '<script>import("/first.js")</script>',
  };
  const lines = [
    'click: a',
    'fill: { selector: input, value: tea }',
    CLICK,
    'assert: { selector: output, equals: tea }',
  ];
  const project = await projectOf(
    Object.fromEntries(
      Object.keys(tags).map((name) => [name, [`<a href="/${name}-form">Go</a>`, ...lines]]),
    ),
    {
      'site/first.js': 'import("/late.js")',
      ...Object.fromEntries(
        Object.entries(tags).map(([name, tag]) => [`site/${name}-form.html`, page(form + tag)]),
      ),
    },
  );
  const code = `const [field, save, log] = document.querySelectorAll('input, button, output');
    field.value = ''; save.onclick = () => log.append(field.value)`;
  project.routes['/late.js'] = (_, response) =>
    setTimeout(
      () => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code),
      1500,
    );
  const run = await project.run({ args: ['--workers', '2'], env: ENV });
  expect(run.exitCode, run.output).toBe(0);
});
