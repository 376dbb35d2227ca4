import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';

const ADMIN = { CABINET_VERIFY_ADMIN_USERNAME: 'ana', CABINET_VERIFY_ADMIN_PASSWORD: 'hunter-two' };
const form = (action, button) =>
  `<form method="post" action="${action}"><input name="who"><input name="pw" type="password"><button>${button}</button></form>`;

/** Its home page has a form to sign up, and a link to the one to sign in. */
async function shop() {
  const project = await projectWith({
    'site/index.html': `${form('/join', 'Create account')}<a href="/door">Log in</a>`,
    'site/door.html': form('/session', 'Log in'),
    'site/orders.html': '<h1>Orders</h1>',
    'flows/a.yaml': 'steps:\n  - signIn: admin\n  - assert: { url: /orders }\n',
  });
  project.routes['/session'] = async (request, response) => {
    const isRight = (await request.toArray()).join('') === 'who=ana&pw=hunter-two';
    response.writeHead(303, { location: isRight ? '/orders' : '/door' }).end();
  };
  return project;
}

test("with no handler, a role signs in through the app's form, and never through the one to sign up", async () => {
  const project = await shop();
  const run = await project.run({ env: ADMIN });
  expect(run.exitCode, run.output).toBe(0);

  const refused = await project.run({
    env: { ...ADMIN, CABINET_VERIFY_ADMIN_PASSWORD: 'guess-77' },
  });
  expect(refused.exitCode).toBe(1);
  expect(refused.output).toMatch(/form\s+at\s+\/door\s+is\s+still\s+there/);
  expect(refused.output).not.toContain('guess-77');
  expect(project.requests.filter((one) => one.includes('/join'))).toEqual([]);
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
