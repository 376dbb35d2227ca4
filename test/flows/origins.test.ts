import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { probe } from '../../src/run/preflight.js';
import { listen } from '../support/browser.js';
import { projectWith, steps } from '../support/project.js';
import { flow } from './support.js';

const LOGIN = { username: 'qa', password: 'open-sesame' };
const BASIC = `Basic ${btoa('qa:open-sesame')}`;

/**
 * A server that asks every visitor to sign in at /private, redirects to `?to=`, and notes what each
 * request carried.
 */
async function witness(pages = {}) {
  const seen = [];
  const { url } = await listen(async (request, response) => {
    const { headers, method } = request;
    const { pathname, searchParams } = new URL(request.url, 'http://app');
    const body = (await request.toArray()).join('');
    seen.push({
      path: pathname,
      method,
      body,
      key: headers['x-key'],
      login: headers.authorization,
      headers,
    });
    response.setHeader('access-control-allow-origin', '*');
    if (searchParams.has('to'))
      return response
        .writeHead(Number(searchParams.get('as') ?? 302), { location: searchParams.get('to') })
        .end();
    if (pathname === '/private' && !headers.authorization)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const type = pathname.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(200, { 'content-type': type }).end(pages[pathname] ?? '');
  });
  return { url, seen, paths: () => [...new Set(seen.map(({ path }) => path))] };
}

test("a login and extra headers reach the app's origin and the trusted ones, and no other", async () => {
  const [stranger, api] = [await witness(), await witness()];
  const away = stranger.url;
  const pages = {
    '/worker.js': `Promise.all([fetch('/in-worker'), fetch('${away}/in-worker')]).then(() => postMessage(1))`,
  };
  const app = await witness(pages);
  pages['/'] =
    `<script src="${away}/private"></script><iframe src="${away}/frame"></iframe><iframe src="/frame"></iframe>
    <a href="/tab?to=${away}/tab" target="_blank">Tab</a><script type="module">
    await new Promise((done) => (new Worker('/worker.js').onmessage = done));
    for (const url of ['/private', '${away}/cors', '/out?to=${away}/redirected', '${away}/back?to=${app.url}/back', '${api.url}/api'])
      await fetch(url);
    document.title = 'done'</script><iframe src="${api.url}/private"></iframe>`;
  const project = await projectWith(
    {
      'flows/a.yaml': flow(
        'navigate: /',
        'assert: { title: done, timeout: 60s }',
        'click: a',
        'tab: new',
        'request: /step',
        `request: { url: "${away}/private", status: 401 }`,
        'step: my own code calls out',
      ),
      'steps/a.mjs': steps(`When('my own code calls out', async function () {
        await this.page.request.post('/own?as=307&to=${away}/kept', { data: 'order' });
        await this.page.request.post('${away}/own?to=${app.url}/own-back', { data: 'order' });
        await this.page.route('**/routed*', async (route) => route.fulfill({ response: await route.fetch() }));
        await this.page.goto('/routed?to=${away}/routed-away');
      });`),
    },
    { app: false },
  );
  const context = {
    httpCredentials: LOGIN,
    extraHTTPHeaders: { 'X-Key': 'all' },
    trustedOrigins: [api.url],
  };
  for (const variants of [
    {},
    { a: { extraHTTPHeaders: { 'x-key': 'a' } }, b: { extraHTTPHeaders: { 'x-key': 'b' } } },
  ]) {
    for (const server of [app, api, stranger]) server.seen.length = 0;
    project.write({
      'cabinet-verify.config.json': {
        baseUrl: app.url,
        shareProcess: true,
        browser: { context },
        variants,
      },
    });
    const run = await project.run({ args: ['--workers', '2'] });
    expect(run.exitCode, run.output).toBe(0);

    expect(stranger.seen.filter(({ key, login }) => key ?? login)).toEqual([]);
    const paths = [
      '/private',
      '/frame',
      '/in-worker',
      '/cors',
      '/redirected',
      '/back',
      '/tab',
      '/kept',
      '/own',
      '/routed-away',
    ];
    expect(stranger.paths().sort()).toEqual(paths.sort());
    expect(stranger.seen.find(({ path }) => path === '/kept')).toMatchObject({
      method: 'POST',
      body: 'order',
    });
    expect(app.seen.find(({ path }) => path === '/own-back')).toMatchObject({
      method: 'GET',
      body: '',
    });
    const keys = Object.keys(variants).length > 0 ? ['a', 'b'] : ['all'];
    const keysAt = ({ seen }, path) =>
      [...new Set(seen.filter((one) => one.path === path).map(({ key }) => key))].sort();
    for (const path of [
      '/frame',
      '/in-worker',
      '/out',
      '/back',
      '/tab',
      '/step',
      '/own',
      '/own-back',
      '/routed',
    ])
      expect(keysAt(app, path), path).toEqual(keys);
    expect(keysAt(api, '/api')).toEqual(keys);
    for (const { seen } of [app, api])
      expect(seen).toContainEqual(expect.objectContaining({ path: '/private', login: BASIC }));
  }
});

test("the app's WebSocket gets the headers and works as before, and another origin's gets none", async () => {
  const { wsServer: Server } = createRequire(import.meta.url)('playwright-core/lib/utilsBundle');
  const echoing = async (page = () => '') => {
    const { url, server } = await listen((_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'user=ana' })
        .end(page()),
    );
    new Server({ server, path: '/live' }).on('connection', (socket, { headers }) => {
      socket.send(`${headers['x-key']} ${headers.cookie} ${headers.origin === app}`);
      socket.on('message', (data, binary) =>
        binary ? socket.send(data) : socket.close(4001, `${data}`),
      );
    });
    return url;
  };
  const other = await echoing();
  const app = await echoing(
    () => `<script type="module">
      const talk = (url) => new Promise((done) => {
        const [socket, heard] = [new WebSocket(url.replace('http', 'ws'), 'chat'), []];
        socket.onopen = () => { heard.push(socket.protocol); socket.send(new Uint8Array(3e6)); socket.send('bye') };
        socket.onmessage = ({ data }) => heard.push(data.size ?? data);
        socket.onclose = ({ code, reason }) => done([...heard, code, reason].join());
      });
      document.title = (await Promise.all([origin + '/live', '${other}/live', origin + '/wrong'].map(talk))).join(' | ')</script>`,
  );
  const title =
    'chat,all user=ana true,3000000,4001,bye | chat,undefined user=ana true,3000000,4001,bye | 1006,';
  const project = await projectWith(
    { 'flows/a.yaml': flow('navigate: /', `assert: { title: "${title}", timeout: 30s }`) },
    {
      app: false,
      config: { baseUrl: app, browser: { context: { extraHTTPHeaders: { 'X-Key': 'all' } } } },
    },
  );
  const run = await project.run();
  expect(run.exitCode, run.output).toBe(0);
});

test('where headers cannot be kept to the app, the run says so and sends none', async () => {
  const { url, seen } = await witness();
  const context = { extraHTTPHeaders: { 'X-Key': 'all' } };
  const files = { 'flows/a.yaml': flow(`navigate: ${url}`) };
  const project = await projectWith(files, { app: false, config: { browser: { context } } });
  expect((await project.run()).output).toContain('there is no base URL');
  project.write({
    'cabinet-verify.config.json': { baseUrl: url, browser: { name: 'webkit', context } },
  });
  expect(await project.cli(['preflight'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('webkit would send these to every host'),
  });
  expect(seen).toEqual([]);
});

test('preflight keeps cookies over redirects, and takes the login and headers to no other origin', async () => {
  const [stranger, app] = [await witness(), await witness()];
  const gate = await listen(({ headers }, response) =>
    response
      .writeHead(headers.cookie === 'a=1; b=2' ? 200 : 302, {
        location: '/',
        'set-cookie': ['a=1; Path=/', 'b=2'],
      })
      .end(),
  );
  const loop = await listen((_, response) => response.writeHead(302, { location: '/' }).end());
  // With this option, Playwright makes the requests.
  for (const ignoreHTTPSErrors of [false, true]) {
    const context = {
      ignoreHTTPSErrors,
      httpCredentials: LOGIN,
      extraHTTPHeaders: { 'X-Key': 'all' },
    };
    stranger.seen.length = 0;
    expect(await probe(gate.url, 60_000, context)).toEqual({ answers: true });
    expect(await probe(loop.url, 60_000, context)).toMatchObject({
      answers: true,
      problem: 'HTTP 302',
    });
    const moved = `${app.url}/?to=${stranger.url}/private`;
    expect((await probe(moved, 60_000, context)).remedy).toContain(`redirected to ${stranger.url}`);
    expect(app.seen.at(-1)).toMatchObject({ key: 'all', login: BASIC });
    expect(stranger.seen).toMatchObject([{ key: undefined, login: undefined }]);
    for (const origin of [stranger.url, '*'])
      expect(await probe(moved, 60_000, { ...context, trustedOrigins: [origin] })).toEqual({
        answers: true,
      });
  }
});

test('a request fails when it is redirected elsewhere, unless it expects that status', async () => {
  const project = await projectWith({
    'site/login.html': 'Sign in',
    'flows/post.yaml': flow('request: { url: /orders?302, json: {} }'),
    'flows/kept.yaml': flow('request: { url: /orders?307, json: {}, status: 200 }'),
    'flows/get.yaml': flow('request: /orders?302'),
    'flows/lost.yaml': flow('request: { url: /items?301, json: {} }'),
    'flows/right.yaml': flow(
      'request: { url: /orders?302, json: {}, status: 302 }',
      'request: /items?301',
      'request: { url: /items?308, json: {} }',
    ),
  });
  const redirect =
    (to) =>
    ({ url }, response) => {
      const status = url.split('?')[1];
      response.writeHead(Number(status), { location: `${to}?${status}` }).end();
    };
  Object.assign(project.routes, {
    '/orders': redirect('/login'),
    '/items': redirect('/items/'),
    '/items/': (_, response) => response.end(),
  });
  const run = await project.run({ env: { CABINET_VERIFY_SCREENSHOT_ON_FAILURE: '0' } });
  expect(
    Object.fromEntries(run.rows.map((row) => [row.scenarioTitle, row.notes])),
    run.output,
  ).toEqual({
    post: expect.stringMatching(
      /gave 302, not 2xx: it was redirected to \S+\/login\. If that is meant, give 302/,
    ),
    kept: expect.stringContaining('gave 307, not 200'),
    get: expect.stringContaining('gave 302, not 2xx'),
    lost: expect.stringContaining('gave 301, not 2xx'),
  });
});
