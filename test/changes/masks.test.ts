import { expect, test } from 'vitest';
import { freePort } from '../support/command.js';
import { projectWith } from '../support/project.js';

const FLOW =
  'steps:\n  - navigate: /\n  - ask: { id: home, question: Is it tidy? }\n  - navigate: /still\n  - ask: Is this?';

test('masks names what differs between two runs, proposes the narrowest masks, and writes them when told to', async () => {
  const project = await projectWith({
    'flows/home.yaml': FLOW,
    'site/still.html': '<h1>Still</h1><ul><li>Tea</ul>',
  });
  let visits = 0;
  project.routes['/'] = (_, response) => {
    visits++;
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<h1>Shop</h1>
      <p class="note">Open daily</p><p class="note tip">Tip number ${visits}</p>
      <ul id="order"><li>Tea<li id="r${visits}x">Order ${visits * 37}</ul>`);
  };
  const config = project.read('cabinet-verify.config.json');

  const shown = await project.cli(['masks']);
  expect([shown.exitCode, shown.questions]).toEqual([0, []]);
  expect(shown.stdout).toContain('1 of 2 screens differed');
  expect(shown.stdout).toContain('text of `p.tip');
  expect(project.read('cabinet-verify.config.json')).toBe(config);
  expect(await project.labels()).toEqual(['unverdicted']);

  const masks = ['.tip', '#order > li:nth-of-type(2)'];
  expect((await project.cli(['masks', '--write', '--json'])).json).toMatchObject({
    screens: 2,
    masks,
    written: true,
  });
  expect(project.readJson('cabinet-verify.config.json').evidence).toEqual({
    quietMs: 50,
    mask: masks,
  });
  expect((await project.cli(['masks'])).stdout).toContain(
    'Nothing differs between the two runs, on 2 screens.',
  );
});

test('masks proposes none for a whole page that differs, and says what to do', async () => {
  const project = await projectWith({
    'flows/home.yaml': 'steps:\n  - navigate: /\n  - ask: Is it tidy?',
  });
  let visits = 0;
  project.routes['/'] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<main style="height: 95vh">Visit ${++visits}</main>`);
  const { json } = await project.cli(['masks', '--write', '--json']);
  expect(json).toMatchObject({ masks: [], written: false });
  expect(json.differing[0].remarks).toEqual([expect.stringContaining('would hide too much')]);
});

test('masks restarts the app and signs in again, and masks nothing that its first run made', async () => {
  const project = await projectWith(
    {
      'app.mjs': `import fs from 'node:fs';
      import http from 'node:http';
      let [orders, signedIn] = [[], 0];
      if (fs.existsSync('keeps-data')) orders = JSON.parse(fs.readFileSync('orders.json'));
      http.createServer((request, response) => {
        if (request.url === '/login') signedIn = Date.now();
        if (request.url === '/order') fs.writeFileSync('orders.json', JSON.stringify((orders = [...orders, 'Tea'])));
        response.writeHead(200, { 'content-type': 'text/html' }).end(\`<p id="since">Since \${signedIn}</p>
          <p id="count">\${orders.length} orders</p><ul>\${orders.map((name) => '<li>' + name).join('')}</ul>\`);
      }).listen(process.argv[2], '127.0.0.1');`,
      'flows/order.yaml': 'steps:\n  - signIn: user\n  - navigate: /order\n  - ask: Is it listed?',
      'support/sign-in.mjs': `import { setSignInHandler } from 'cabinet-verify';
      setSignInHandler(({ page }) => (console.log('signing in'), page.goto('/login')));`,
      '.env.local': 'CABINET_VERIFY_USER_EMAIL=ana\nCABINET_VERIFY_USER_PASSWORD=open-sesame\n',
    },
    { app: false },
  );
  const port = await freePort();
  project.write({
    'cabinet-verify.config.json': {
      baseUrl: `http://127.0.0.1:${port}`,
      webServer: { command: `node app.mjs ${port}` },
      reuseSignIn: true,
      evidence: { quietMs: 50 },
    },
  });
  const reset = await project.cli(['masks', '--json']);
  expect([reset.json.masks, project.readJson('orders.json')], reset.output).toEqual([
    ['#since'],
    ['Tea'],
  ]);
  expect(reset.stderr.match(/signing in|ended during/g)).toEqual(['signing in', 'signing in']);

  project.write({ 'keeps-data': '' });
  const { masks, differing } = (await project.cli(['masks', '--json'])).json;
  expect([masks, differing[0].remarks[0]]).toEqual([
    [],
    expect.stringContaining('which the first may have made'),
  ]);
});
