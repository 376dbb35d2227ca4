import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hasPty, until } from '../support/command.js';
import { projectWith } from '../support/project.js';
import { personWho, stepsOf } from './support.js';

const SHOP = `<!doctype html><title>Shop</title>
<style>nav ul { display: none; position: absolute; margin: 0 } nav:hover ul { display: block } nav { width: 120px }
  .column { display: inline-block; width: 150px; height: 70px; border: 1px solid } #fancy { position: absolute; opacity: 0; width: 1px; height: 1px }</style>
<nav><a href="#account">Account</a><ul><li><a href="#orders">Orders</a></ul></nav>
<p>Some words to click idly.</p>
<table><tr><td>Tea<td><button onclick="say(confirm('Sure?') ? 'Tea removed' : 'Kept')">Remove</button>
  <tr><td>Rice<td><button onclick="say('Rice is ' + prompt('Why?'))">Remove</button></table>
<label><input type="checkbox"> Gift wrap</label> <input type="checkbox" id="fancy"><label for="fancy">Express</label>
<label>Size <select><option value="s">Small<option value="l">Large</select></label>
<input placeholder="Coupon" id="mui-4711" class="css-1x2y3z">
<button data-testid="cart" onclick="say('Cart')"><svg width="10" height="10"></svg></button>
<button onclick="photo.click()">Add a photo</button><input id="photo" type="file" hidden onchange="say(this.files[0].name)">
<a href="/receipt" target="_blank">Receipt</a> <button onclick="ask.showModal()">Help</button>
<div><div class="column"><div draggable="true">Card one</div></div>
  <div class="column" aria-label="Done" ondragover="event.preventDefault()" ondrop="say('Dropped')"></div></div>
<iframe title="Pay" src="/pay" height="60"></iframe><output></output><time class="clock">12:00</time>
<dialog id="ask"><h2>Need help?</h2><button onclick="ask.close()">Close</button></dialog>
<script>const say = (text) => document.querySelector('output').append(text + '. ')</script>`;
const SITE = {
  'site/index.html': SHOP,
  'site/pay.html': '<!doctype html><label>Card <input></label>',
  'site/receipt.html': '<!doctype html><h1>Thank you</h1>',
};

const recording = (journey, files = {}) =>
  projectWith({ ...SITE, ...personWho(journey), ...files });

test('every kind of deed becomes the step that a careful person would write, and the flow holds', async () => {
  const project = await recording(
    `async (me) => {
      await me.click('p');
      await me.point('text=Account');
      await me.click('text=Orders');
      me.page.once('dialog', (dialog) => dialog.accept());
      await me.click('tr:has-text("Tea") button');
      me.page.once('dialog', (dialog) => dialog.accept('old'));
      await me.click('tr:has-text("Rice") button');
      await me.click('text=Gift wrap', { x: 0.9 });
      await me.click('text=Express');
      await me.press('Tab', 'ArrowDown', 'Tab');
      await me.type('$' + '{TEN}: 10%');
      await me.click('[data-testid=cart]');
      const [chooser] = await Promise.all([me.page.waitForEvent('filechooser'), me.click('text=Add a photo')]);
      await chooser.setFiles('elsewhere/tea.txt');
      await me.drag('text=Card one', '[aria-label=Done]');
      await me.enter(me.page.frameLocator('iframe').locator('input'), '4242');
      await me.pick('Assert', 'output');
      await me.click('text=Help');
      await me.pick('Mask', 'h2');
      await me.ask('Is it: clear?', 'dialog button');
      await me.click('text=Close');
      const first = me.page;
      [me.page] = await Promise.all([first.waitForEvent('popup'), me.click('text=Receipt')]);
      await me.pick('Assert', 'h1');
      me.page = first;
      await me.pick('Assert', 'select');
    }`,
    { 'elsewhere/tea.txt': 'Tea', 'fixtures/tea.txt': 'Another file' },
  );
  const { exitCode, output } = await project.cli(['record', 'Shop tour']);
  expect(stepsOf(project.read('flows/shop-tour.yaml')), output).toEqual([
    'navigate: /',
    'hover: { role: link, name: Account }',
    'click: { role: link, name: Orders }',
    'dialog: accept',
    'click: { role: button, name: Remove, within: { role: row, name: Tea } }',
    'dialog: { answer: accept, value: old }',
    'click: { role: button, name: Remove, within: { role: row, name: Rice } }',
    'check: { label: Gift wrap }',
    'check: { text: Express }',
    'select: { label: Size, value: Large }',
    'fill: { placeholder: Coupon, value: "$${TEN}: 10%" }',
    'click: { testId: cart }',
    expect.stringMatching(
      /^upload: { role: button, name: Add a photo, file: fixtures\/\w{8}\/tea.txt }$/,
    ),
    'drag: { from: { text: Card one }, to: { label: Done } }',
    String.raw`fill: { label: Card, frame: "iframe[title=\"Pay\"]", value: "4242" }`,
    'assert: { role: status, contains: Tea removed. Rice is old. Cart. tea.txt. Dropped. }',
    'click: { role: button, name: Help }',
    'ask: { question: "Is it: clear?", selector: "#ask button", mask: h2 }',
    'click: { role: button, name: Close }',
    'click: { role: link, name: Receipt }',
    'tab: new',
    'assert: { role: heading, name: Thank you }',
    'tab: previous',
    'assert: { label: Size, value: l }',
  ]);
  expect([exitCode, project.read('fixtures/tea.txt')], output).toEqual([0, 'Another file']);
  expect(output).toContain('The flow holds.');
});

test('a password reaches no file, wherever it shows, and the bar works under a strict policy', async () => {
  const project = await recording(`async (me) => {
    await me.enter('[type=password]', 'p@ss w0rd!');
    await me.press('Enter');
    await me.pick('Assert', 'h1');
    await me.page.goto(me.page.url() + '&again');
  }`);
  project.routes['/'] = ({ url }, response) =>
    response
      .writeHead(200, {
        'content-type': 'text/html',
        'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'",
      })
      .end(
        url.includes('?')
          ? `<h1 id="said">Got ${new URL(url, project.url).searchParams.get('p')}</h1>`
          : '<form><input type="password" name="p" aria-label="Key"></form>',
      );
  const { exitCode, output } = await project.cli(['record']);
  expect(stepsOf(project.read('flows/recording.yaml')), output).toEqual([
    'navigate: /',
    'fill: { label: Key, value: "${APP_PASSWORD}" }',
    'press: { label: Key, key: Enter }',
    'assert: { role: heading, name: "Got ${APP_PASSWORD}" }',
    'navigate: "/?p=${APP_PASSWORD}&again"',
  ]);
  expect([exitCode, output.includes('set APP_PASSWORD in .env.local')]).toEqual([0, true]);
  const written = fs
    .readdirSync(project.dir, { recursive: true, withFileTypes: true })
    .filter(
      (entry) =>
        entry.isFile() && entry.name !== 'person.mts' && !entry.parentPath.includes('node_modules'),
    );
  for (const { parentPath, name } of written)
    expect(fs.readFileSync(`${parentPath}/${name}`, 'latin1') + output, name).not.toContain('w0rd');
});

test('--append goes on from the end of a signed-in flow, and keeps the rest of its file', async () => {
  const before =
    '\ufeff# Ours\r\nsteps:\r\n    - signIn: user # first\r\n    - navigate: /   # home\r\n# the end\r\ntags: [shop]\r\n';
  const project = await recording(
    `async (me) => { await me.pick('Assert', 'time'); await me.page.close(); return 'ended' }`,
    {
      'flows/tour.yaml': before,
      'support/sign-in.mjs': `import { setSignInHandler } from 'cabinet-verify'; setSignInHandler(({ page }) => page.goto('/receipt'));`,
      '.env.local': 'CABINET_VERIFY_USER_EMAIL=ana\nCABINET_VERIFY_USER_PASSWORD=open-sesame\n',
    },
  );
  const { exitCode, output } = await project.cli(['record', 'tour', '--append']);
  expect(project.read('flows/tour.yaml'), output).toBe(
    before.replace('# home', '# home\r\n    - assert: { text: "12:00" }'),
  );
  expect([exitCode, project.requests.filter((route) => route === '/receipt').length]).toEqual([
    0, 2,
  ]);
});

test('Ctrl-C keeps what was recorded, and a replay that fails says so', async () => {
  const project = await recording(
    `async (me) => { await me.click('text=Gift wrap'); return process.env.STAY }`,
  );
  const running = project.start(['record', 'a', '--role', 'guest'], { env: { STAY: 'ended' } });
  await until(() => project.has('flows/a.yaml') && project.read('flows/a.yaml').includes('check:'));
  running.child.kill('SIGINT');
  expect((await running.done).exitCode).toBe(130);
  expect(project.read('flows/a.yaml')).toBe(
    'name: A\nsteps:\n  - signIn: guest\n  - check: { label: Gift wrap }\n',
  );

  project.env.CABINET_VERIFY_STEP_TIMEOUT_MS = '5000';
  const again = project.start(['record', 'b']);
  await again.sees('Replaying');
  project.write({ 'site/index.html': '<h1>Sold out</h1>' });
  const { exitCode, output } = await again.done;
  expect([exitCode, output.includes('does not hold yet'), project.has('flows/b.yaml')]).toEqual([
    1,
    true,
    true,
  ]);
});

test('a flow is never overwritten unasked, nor lost to a recording that does not begin', async () => {
  const mine = 'steps: [{ navigate: / }]\n';
  const project = await projectWith({ 'flows/mine.yaml': mine });
  const refusals = [
    [['mine'], 'flows/mine.yaml exists, and stays as it is. Add --append'],
    [['other', '--append'], 'There is no flow "other"'],
    [['new', '/missing'], 'no flow was changed'],
  ];
  for (const [args, message] of refusals)
    expect((await project.cli(['record', ...args])).output).toContain(message);
  if (hasPty) {
    const asking = project.startOnPty(['record', 'mine', '/missing']);
    await asking.sees('Replace it?');
    asking.type('y');
    expect((await asking.done).output).toContain('HTTP 404');
  }
  expect([project.list('flows'), project.read('flows/mine.yaml')]).toEqual([['mine.yaml'], mine]);
});

test('a recording in which nothing is done is incomplete, and leaves no flow', async () => {
  const project = await recording('async () => {}');
  const { exitCode, output } = await project.cli(['record']);
  expect([exitCode, project.list('flows')], output).toEqual([3, []]);
});
