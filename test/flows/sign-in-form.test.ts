import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';

const ADMIN = { CABINET_VERIFY_ADMIN_USERNAME: 'ana', CABINET_VERIFY_ADMIN_PASSWORD: 'hunter-two' };
const form = (action, button) =>
  `<form method="post" action="${action}"><input name="who"><input name="pw" type="password"><button>${button}</button></form>`;

/** A menu that the app sends to everyone, and shows only to those who are signed in. */
const MENU = '<nav hidden><a href="/logout">Log out</a></nav>';

/** Where the app sends each of these users. */
const REFUSALS = { form: '/door', home: '/front', words: '/sorry', code: '/code', mute: '/blank' };

/** Its home page has a form to sign up, and a link to the one to sign in. */
async function shop() {
  const project = await projectWith({
    'site/index.html': `${form('/join', 'Create account')}<a href="/door">Log in</a>`,
    'site/door.html': form('/session', 'Log in') + MENU,
    'site/sorry.html': `<p>Das hat leider nicht geklappt.</p>${MENU}`,
    'site/code.html': '<input name="code">',
    'site/front.html': '<a href="/door">Log in</a>',
    'site/blank.html': '<h1>Shop</h1>',
    'site/orders.html': `<h1>Orders</h1>${MENU}<button>Abmelden</button>`,
    'flows/a.yaml': 'steps:\n  - signIn: admin\n  - assert: { url: /orders }\n',
  });
  project.routes['/session'] = async (request, response) => {
    const sent = new URLSearchParams((await request.toArray()).join(''));
    const isRight = sent.get('who') === 'ana' && sent.get('pw') === 'hunter-two';
    const location = isRight ? '/orders' : REFUSALS[sent.get('who')];
    const cookie = location === '/blank' ? {} : { 'set-cookie': `visit=${sent.get('who')}` };
    response.writeHead(303, { location, ...cookie }).end();
  };
  return project;
}

test("with no handler, a role signs in through the app's form, and never through the one to sign up", async () => {
  const project = await shop();
  const run = await project.run({ env: ADMIN });
  expect(run.exitCode, run.output).toBe(0);
  expect(project.requests.filter((one) => one.includes('/join'))).toEqual([]);
});

test('an app with no way to sign out counts as signed in once its form is gone', async () => {
  const project = await shop();
  project.write({ 'site/orders.html': '<h1>Orders</h1>' });
  project.routes['/door'] = ({ headers }, response) =>
    headers.cookie === 'visit=ana'
      ? response.writeHead(302, { location: '/blank' }).end()
      : response.writeHead(200, { 'content-type': 'text/html' }).end(form('/session', 'Log in'));
  const run = await project.run({ env: ADMIN });
  expect(run.exitCode, run.output).toBe(0);
});

test('a sign-in fails however the app refuses it', async () => {
  const project = await shop();
  const roles = Object.keys(REFUSALS);
  project.write({
    'flows/a.yaml': `steps:\n  - signIn: <who>\n  - assert: body\nexamples: [${roles.map((who) => `{ who: ${who} }`)}]`,
  });
  const env = Object.fromEntries(
    roles.flatMap((role) => [
      [`CABINET_VERIFY_${role.toUpperCase()}_EMAIL`, role],
      [`CABINET_VERIFY_${role.toUpperCase()}_PASSWORD`, 'guess-77'],
    ]),
  );
  const run = await project.run({ env, args: ['--workers', '3'] });
  const failures = run.rows.filter(({ verdict }) => verdict === 'auto:fail');
  expect(
    failures.map(({ notes }) => /was sent, but ([^.]+)/.exec(notes)?.[1]).sort(),
    run.output,
  ).toEqual([
    'the app offers no way to sign out, and still asks to sign in',
    'the app offers no way to sign out, and still asks to sign in',
    'the app still asks for a password or a code',
    'the app still asks for a password or a code',
    'the app stored no session',
  ]);
  expect(run.output).not.toContain('guess-77');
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
