import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';

const ADMIN = { CABINET_VERIFY_ADMIN_USERNAME: 'ana', CABINET_VERIFY_ADMIN_PASSWORD: 'hunter-two' };
const form = (action, button) =>
  `<form method="post" action="${action}"><input name="who"><input name="pw" type="password"><button>${button}</button></form>`;

const WAY_OUT = '<nav hidden><a href="/logout">Log out</a></nav>';
const LINKS = '<a href="/a">Orders</a> <a href="/b">Stock</a> <button>Ana</button>';
const NAV = '<a href="/">Home</a> <a href="/news">News</a>';
const OFFER = '<a href="/door">Log in</a>';

/**
 * By user, the page that answers the form. With `stays` it also takes the form's place, and with
 * `isEverywhere` the home page's. With `isIn`, the home page no longer offers to sign in.
 */
const ACCEPTED = {
  ana: { page: '<button>Abmelden</button>', stays: true },
  menu: { page: LINKS, stays: true },
  avatar: { page: '<button>Ana</button>', isIn: true },
  voucher: { page: `${LINKS}${WAY_OUT}<input name="code">`, stays: true },
};
const REFUSED = {
  form: { page: form('/session', 'Log in') },
  words: { page: '<p>Das hat leider nicht geklappt.</p>' },
  layout: { page: `${LINKS}${WAY_OUT}<p>Wrong password</p>` },
  locked: { page: '<h1>Konto gesperrt</h1>', stays: true },
  banned: { page: '<a href="/help">Hilfe</a>', isEverywhere: true },
  lockedwithmenu: { page: `${LINKS}${OFFER}<h1>Locked</h1>`, stays: true },
  code: { page: `<input name="code">${WAY_OUT}`, stays: true },
  digits: { page: `${'<input maxlength="1">'.repeat(6)}${WAY_OUT}`, stays: true },
  push: { page: 'Look at your phone. <a href="/logout">Cancel</a>', stays: true },
};

/** Its home page has a form to sign up, and a link to the one to sign in. */
async function shop() {
  const project = await projectWith({ 'flows/a.yaml': 'steps:\n  - signIn: admin\n' });
  const serve = (pageFor) => (request, response) => {
    const user = { ...ACCEPTED, ...REFUSED }[request.headers.cookie?.replace('visit=', '')];
    response.writeHead(200, { 'content-type': 'text/html' }).end(pageFor(user ?? {}));
  };
  project.routes['/'] = serve(({ isIn, isEverywhere, page }) =>
    isEverywhere ? page : NAV + (isIn ? '' : form('/join', 'Join') + OFFER),
  );
  project.routes['/door'] = serve(({ stays, page }) => (stays ? page : form('/session', 'Log in')));
  project.routes['/orders'] = serve(({ page }) => page);
  project.routes['/session'] = async (request, response) => {
    const sent = new URLSearchParams((await request.toArray()).join(''));
    const who = sent.get('pw') === 'hunter-two' ? sent.get('who') : 'form';
    response.writeHead(303, { location: '/orders', 'set-cookie': `visit=${who}` }).end();
  };
  return project;
}

/** Runs one scenario for each user. */
async function signInAs(roles) {
  const project = await shop();
  project.write({
    'flows/a.yaml': `steps:\n  - signIn: <who>\n  - assert: { url: /orders }\nexamples: [${roles.map((who) => `{ who: ${who} }`)}]`,
  });
  const env = Object.fromEntries(
    roles.flatMap((role) => [
      [`CABINET_VERIFY_${role.toUpperCase()}_EMAIL`, role],
      [`CABINET_VERIFY_${role.toUpperCase()}_PASSWORD`, 'hunter-two'],
    ]),
  );
  return { project, run: await project.run({ env, args: ['--workers', '4'] }) };
}

test("with no handler, a role signs in through the app's form, and never through the one to sign up", async () => {
  const { project, run } = await signInAs(Object.keys(ACCEPTED));
  expect(run.exitCode, run.output).toBe(0);
  expect(project.requests.filter((one) => one.includes('/join'))).toEqual([]);
});

test('a sign-in fails however the app refuses it', async () => {
  const { run } = await signInAs(Object.keys(REFUSED));
  const reasons = run.rows.map(({ example, notes }) => [
    example.who,
    /was sent, but the app ([^.,]+)/.exec(notes)?.[1],
  ]);
  expect(Object.fromEntries(reasons), run.output).toEqual({
    form: 'still asks for a password or a code',
    words: 'still asks to sign in',
    layout: 'still asks to sign in',
    locked: 'shows no way to sign out',
    banned: 'shows no way to sign out',
    lockedwithmenu: 'shows no way to sign out',
    code: 'still asks for a password or a code',
    digits: 'still asks for a password or a code',
    push: 'shows no way to sign out',
  });
  expect(run.output).not.toContain('hunter-two');
});

test('a password is not typed in at another origin, and discover needs one for a role', async () => {
  const [project, other] = [await shop(), await shop()];
  project.routes['/door'] = (_, response) =>
    response.writeHead(302, { location: `${other.url}/door` }).end();
  const run = await project.run({ env: ADMIN });
  expect(run.exitCode).toBe(1);
  expect(run.output).toMatch(/no\s+sign-in\s+form\s+was\s+found/);
  expect(other.requests.filter((one) => one.includes('/session'))).toEqual([]);

  const found = await project.call(['discover', '--role', 'admin']);
  expect([found.exitCode, found.stderr]).toEqual([
    2,
    expect.stringContaining('CABINET_VERIFY_ADMIN_PASSWORD'),
  ]);
});
