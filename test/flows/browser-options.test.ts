import { execFileSync } from 'node:child_process';
import https from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { feature, projectWith, steps } from '../support/project.js';
import { flow } from './support.js';

const CONFIG = 'cabinet-verify.config.json';
const FACTS = `<!doctype html><meta name="viewport" content="width=device-width"><p></p><script>
  const is = (query) => matchMedia(query).matches;
  navigator.geolocation.getCurrentPosition(async ({ coords }) => document.querySelector('p').append([
    navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, is('(prefers-color-scheme: dark)'),
    is('(prefers-reduced-motion)'), coords.latitude, navigator.userAgent, localStorage.seen, await (await fetch('/team')).text(),
  ].join(' ')));
</script>`;

/** A server with a self-signed certificate, behind basic auth. */
async function staging(project) {
  const args =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem';
  execFileSync('openssl', args.split(' '), { cwd: project.dir, stdio: 'ignore' });
  const server = https.createServer(
    { key: project.read('key.pem'), cert: project.read('cert.pem') },
    ({ headers, url }, response) => {
      if (headers.authorization !== `Basic ${btoa('qa:open sesame')}`)
        return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(url === '/team' ? headers['x-team'] : FACTS);
    },
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}`;
}

test('a staging server is reached, and preflight names each setting that it needs', async () => {
  const shown = 'de-DE Asia/Tokyo true true 52 Tester yes tea';
  const project = await projectWith(
    {
      'flows/a.yaml': flow(
        'navigate: /',
        `assert: { selector: p, equals: ${shown} }`,
        'request: /team',
      ),
      'flows/b.yaml': flow(
        'navigate: /',
        'assert: { selector: p, equals: open sesame, timeout: 100 }',
      ),
      'seed.cjs': `const fs = require('fs');
        fs.appendFileSync('seeded', 'once');
        const origins = [{ origin: new URL(process.env.CABINET_VERIFY_DEV_URL).origin, localStorage: [{ name: 'seen', value: 'yes' }] }];
        fs.writeFileSync('state.json', JSON.stringify({ origins }));`,
    },
    { app: false },
  );
  const url = await staging(project);
  const configure = (context, more = {}) =>
    project.write({ [CONFIG]: { baseUrl: url, browser: { context }, ...more } });
  const refusal = async (command, env = {}) => (await project.cli([command], { env })).stderr;
  configure({});
  expect(await refusal('preflight')).toContain('set browser.context.ignoreHTTPSErrors');
  configure({ ignoreHTTPSErrors: true });
  expect(await refusal('run')).toContain('HTTP 401. Set browser.context.httpCredentials');

  const context = {
    ignoreHTTPSErrors: true,
    locale: 'de-DE',
    timezoneId: 'Asia/Tokyo',
    colorScheme: 'dark',
    reducedMotion: 'reduce',
    permissions: ['geolocation'],
    geolocation: { latitude: 52, longitude: 13 },
    userAgent: 'Tester',
    extraHTTPHeaders: { 'X-Team': 'tea' },
    storageState: 'state.json',
  };
  const withLogin = { ...context, httpCredentials: { username: 'qa', password: '${WORD}' } };
  const env = { WORD: 'open sesame' };
  configure(withLogin);
  expect(await refusal('run')).toMatch(
    /config.json:\d+:\d+ browser.context.httpCredentials.password: the variable WORD is not set/,
  );
  expect(await refusal('preflight', { WORD: 'wrong' })).toContain('It refused the login');
  expect(await refusal('run', env)).toContain('there is no file state.json');
  configure(withLogin, {
    setup: {
      command: 'node -e "console.log(`no database`); process.exit(4)"'.replaceAll('`', "'"),
    },
  });
  expect(await refusal('run', env)).toMatch(/failed \(exit code 4\).*\nno database/s);

  configure(withLogin, { setup: { command: 'node seed.cjs' } });
  const run = await project.run({ args: ['--workers', '2'], env });
  expect(run.rows.map((row) => `${row.scenarioFile} ${row.verdict}`).sort()).toEqual([
    'flows/a.yaml auto:pass',
    'flows/b.yaml auto:fail',
  ]);
  expect(run.output).toContain('Expected: "[redacted]"');
  expect(project.read('seeded')).toBe('once');

  configure(context, { baseUrl: url.replace('//', '//qa:open%20sesame@') });
  const byUrl = await project.run({ args: ['a'] });
  expect(byUrl.exitCode, byUrl.output).toBe(0);
});

test('a mistake in an option or a variant gives its line and a remedy', async () => {
  const project = await projectWith({ 'flows/a.yaml': flow('navigate: /') });
  const refusal = async (config, ...args) => {
    project.write({ [CONFIG]: config });
    const run = await project.run({ args });
    expect(run.exitCode).toBe(2);
    return run.stderr;
  };
  const wrong = await refusal({
    browser: { context: { timezone: 'UTC', locale: 'en_US', colorScheme: 'night' } },
    variants: { a: { timezoneId: 'Mars' } },
  });
  for (const text of [
    /:4:7 unknown key .*"timezoneId"/,
    /:5:7 .*such as en-GB/,
    /:6:7 .*light or dark/,
    /:11:7 .*Europe\/Berlin/,
  ])
    expect(wrong).toMatch(text);
  const context = {
    timezoneId: 'europe/berlin',
    permissions: ['location'],
    extraHTTPHeaders: { 'X Team': 'a', 'X-Shop': '€' },
    httpCredentials: { username: 'qa', password: 'a', origin: 'staging' },
    proxy: { server: 'not a url' },
    storageState: { cookies: [{ name: 'a', value: 'b' }] },
  };
  const unfit = await refusal({
    baseUrl: 'http://qa:${WORD}@localhost',
    locale: 'de',
    setup: 'a',
    browser: { context },
  });
  for (const text of [
    /:2:3 baseUrl: this takes no variable.*httpCredentials/,
    /:3:3 unknown key "locale". It belongs under "browser.context"/,
    /:4:3 setup: .*The keys here are: command/,
    /:7:7 \S+timezoneId: .*Europe\/Berlin/,
    /:9:9 \S+permissions.0: .*geolocation/,
    /:12:9 .*name of a header/,
    /:13:9 .*Latin-1/,
    /:18:9 \S+origin: expected an origin/,
    /:21:9 \S+server: expected an address/,
    /storageState.*a url, or a domain and a path/,
  ])
    expect(unfit).toMatch(text);
  project.write({ '.env.local': 'THEME=night', 'other.json': { name: 'shop' } });
  expect(await refusal({ variants: { a: { colorScheme: '${THEME}' } } })).toMatch(
    /:4:7 variants.a.colorScheme: expected light or dark.*Correct its variable/,
  );
  expect(await refusal({ browser: { context: { storageState: 'other.json' } } })).toMatch(
    /other.json:1:1 .*cookies/,
  );
  const bare = await project.cli(['preflight'], {
    env: { CABINET_VERIFY_DEV_URL: 'http://qa:open/sesame@localhost' },
  });
  expect(bare.stderr).toMatch(/"http:\/\/qa:\[redacted\]@localhost".*percent-encoded/);

  const variants = { phone: { device: 'iPhone15' } };
  expect(await refusal({ variants })).toMatch(
    /:4:7 variants.phone.device: .*Did you mean "iPhone 15"/,
  );
  expect(await refusal({ variants }, '--variant', 'fone')).toContain('there is no variant "fone"');
  project.write({ 'flows/a.yaml': `variants: [phone]\n${flow('navigate: /')}` });
  expect(await refusal({})).toContain(
    'flows/a.yaml:1 there is no variant "phone". Add it under "variants"',
  );
});

test('each variant has its own verdicts, and a pass on one clears no I on another', async () => {
  const project = await projectWith(
    {
      'site/index.html': `<meta name="viewport" content="width=device-width"><p></p>
        <script>document.querySelector('p').append(innerWidth, matchMedia('(prefers-color-scheme: dark)').matches)</script>`,
      'flows/home.yaml': `variants: [desktop, dark]\n${flow('navigate: /', 'ask: Fine?')}`,
      'features/phone.feature': feature(
        { Narrow: ['When I navigate to "/"', 'Then verify "1" that "p" contains "393false"'] },
        '@variant-phone',
      ),
    },
    {
      config: {
        skipFreshPasses: true,
        variants: { desktop: {}, phone: { device: 'iPhone 15' }, dark: { colorScheme: 'dark' } },
      },
    },
  );
  const first = await project.run({ answers: ['P', 'I too dim'] });
  expect(first.rows.map((row) => `${row.example.variant} ${row.verdict}`)).toEqual([
    'phone auto:pass',
    'desktop human:P',
    'dark human:I',
  ]);
  expect(first.questions[1].scenario.name).toBe('home (variant: dark)');
  expect((await project.run({ args: ['--variant', 'desktop'] })).rows).toMatchObject([
    { by: 'reuse' },
  ]);

  project.edit('flows/home.yaml', 'navigate: /', 'navigate: /?again');
  expect((await project.run({ args: ['--variant', 'desktop'], answers: ['P'] })).exitCode).toBe(0);
  expect((await project.labels()).at(-1)).toBe('has-issues');
  const fixed = await project.run({ args: ['--failed'], answers: ['P'] });
  expect(fixed.rows).toMatchObject([
    { example: { variant: 'dark' }, replaces: [first.rows[2].id] },
  ]);
});

test('a shared sign-in carries session storage, until the user signs out', async () => {
  const signedIn = [
    'signIn: admin',
    'assert: { contains: ana }',
    'click: button',
    'reload',
    'assert: { contains: nobody }',
  ];
  const project = await projectWith(
    {
      'site/index.html':
        '<button onclick="sessionStorage.clear()">Out</button><script>document.write(sessionStorage.user ?? "nobody")</script>',
      '.env.local':
        'CABINET_VERIFY_ADMIN_EMAIL=a@example.com\nCABINET_VERIFY_ADMIN_PASSWORD=hunter-two',
      'flows/a.yaml': flow(...signedIn),
      'flows/b.yaml': flow(...signedIn),
      'support/in.mjs': steps(`cv.setSignInHandler(async ({ page }) => {
        fs.appendFileSync('sign-ins', 'once');
        await page.goto('/');
        await page.evaluate('sessionStorage.user = "ana"');
        await page.reload();
      });`),
    },
    { config: { reuseSignIn: true } },
  );
  const run = await project.run();
  expect(run.exitCode, run.output).toBe(0);
  expect(project.read('sign-ins')).toBe('once');
});

test('blank credentials are an error while there is a sign-in handler, and no error without one', async () => {
  const project = await projectWith({
    'flows/a.yaml': flow('signIn: user', 'assert: h1'),
    'support/auth.mjs': steps(`cv.setSignInHandler(() => { throw new Error('not written yet') })`),
  });
  expect(await project.run()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Cannot sign in'),
  });
  project.write({ '.env.local': 'CABINET_VERIFY_USER_EMAIL=\nCABINET_VERIFY_USER_PASSWORD=\n' });
  expect(await project.run()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/remove\s+the\s+call\s+to\s+setSignInHandler/),
  });
  project.write({ 'support/auth.mjs': '' });
  const run = await project.run();
  expect(run.exitCode, run.output).toBe(0);
});
