// What a person might do on two real apps. Each journey ends on an assert, so that its replay
// proves where it led.
const signIn = async (me) => {
  await me.click('#email');
  await me.type('ana@example.com');
  await me.press('Tab');
  await me.type('open-sesame');
  await me.press('Enter');
  await me.sees('.dashboard');
};

const addItem = async (me, name) => {
  await me.click('text=Add an item');
  await me.enter('[name=name]', name);
};

const demo = {
  async 'sign in by keyboard'(me) {
    await signIn(me);
    await me.pick('Assert', '.greeting');
  },
  async 'a wrong password, then the right one'(me) {
    await me.enter('#email', 'ana@example.com');
    await me.enter('#password', 'not-this-one');
    await me.click('#submit');
    await me.pick('Assert', '.error');
    await signIn(me);
    await me.pick('Assert', 'h1');
  },
  async 'search, with a typo that is mended'(me) {
    await signIn(me);
    await me.click('[name=q]');
    await me.type('ricw');
    await me.press('Backspace');
    await me.type('e');
    await me.press('Enter');
    await me.page.waitForURL(/q=rice/);
    await me.pick('Assert', 'tbody th');
    await me.ask('Is the list clear?', '.card');
  },
  async 'add an item'(me) {
    await signIn(me);
    await addItem(me, 'Crème "fraîche": 30% #1');
    await me.press('Tab', 'ArrowDown', 'ArrowDown', 'Tab');
    await me.type('12');
    await me.enter('[name=price]', '2.50');
    await me.click('text=Save');
    await me.pick('Assert', '.notice');
  },
  async 'a form that is refused'(me) {
    await signIn(me);
    await me.click('text=Add an item');
    await me.click('text=Save');
    await me.pick('Assert', '.error');
    await me.ask('Is the error helpful?');
  },
  async 'download the list'(me) {
    await signIn(me);
    await Promise.all([me.page.waitForEvent('download'), me.click('text=Download CSV')]);
    await me.pick('Assert', 'h1');
  },
  async 'go back'(me) {
    await signIn(me);
    await addItem(me, 'Salt');
    await me.page.goBack();
    await me.pick('Assert', 'text=Olive oil');
  },
  async 'type an address, and reload'(me) {
    await signIn(me);
    await me.page.goto(new URL('/items?q=zzz', me.page.url()).href);
    await me.page.reload();
    await me.pick('Assert', '.muted');
  },
  async 'sign out'(me) {
    await signIn(me);
    await me.click('text=Sign out');
    await me.pick('Assert', 'text=Welcome back');
  },
  async 'idle clicks, and an undo'(me) {
    await signIn(me);
    await me.click('h1');
    await me.click('td.price', { clickCount: 2 });
    await me.click('[name=q]');
    await me.pick('Assert', 'h1');
    await me.bar('Undo');
    await me.pick('Assert', 'tr:has-text("Wild honey") .badge');
  },
  async 'mask the greeting'(me) {
    await signIn(me);
    await me.pick('Mask', '.greeting');
    await me.ask('Is the pantry tidy?');
    await me.pick('Assert', 'tr:has-text("Rye flour") .price');
  },
  async 'two items, then home by the logo'(me) {
    await signIn(me);
    for (const name of ['Salt', 'Sea salt']) {
      await addItem(me, name);
      await me.press('Enter');
      await me.sees('.notice');
    }
    await me.click('.logo');
    await me.pick('Assert', 'th:text-is("Salt")');
  },
};

const file = (name) => `.jp-DirListing-itemText:has-text("${name}")`;
const menuItem = (text) => `.lm-Menu-itemLabel:text-is("${text}")`;
const menu = (name) => `.lm-MenuBar-itemLabel:text-is("${name}")`;
const started = async (me) => {
  await me.sees(file('guide.md'));
  await me.page.locator('#jupyterlab-splash').waitFor({ state: 'hidden', timeout: 60_000 });
};

const jupyterlab = {
  async 'the About dialog'(me) {
    await started(me);
    await me.click(menu('Help'));
    await me.click(menuItem('About JupyterLab'));
    await me.ask('Is the dialog tidy?');
    await me.pick('Assert', '.jp-About-version');
    await me.click('.jp-Dialog-footer button');
  },
  async 'a new text file, from a submenu'(me) {
    await started(me);
    await me.click(menu('File'));
    await me.point(menuItem('New'), { steps: 1 });
    await me.click(menuItem('Text File'), { steps: 1 });
    await me.click('.jp-FileEditor .cm-content');
    await me.type('Count the boxes');
    await me.pick('Assert', '.jp-FileEditor .cm-line');
  },
  async 'open a file, and close its tab'(me) {
    await started(me);
    await me.click(file('guide.md'), { clickCount: 2 });
    await me.sees('.jp-FileEditor .cm-line');
    await me.click('.lm-TabBar-tab:has-text("guide.md") .lm-TabBar-tabCloseIcon');
    await me.pick('Assert', '.jp-Launcher-sectionTitle');
  },
  async 'rename from the context menu'(me) {
    await started(me);
    await me.click(file('budget.py'), { button: 'right' });
    await me.click('.lm-Menu-item[data-command="filebrowser:rename"]');
    await me.sees('.jp-DirListing-editor');
    await me.type('costs');
    await me.press('Enter');
    await me.pick('Assert', file('costs.py'));
  },
  async 'the dark theme, from the command palette'(me) {
    await started(me);
    await me.press('ControlOrMeta+Shift+C');
    await me.sees('.jp-ModalCommandPalette input');
    await me.type('theme dark');
    await me.click(
      '.lm-CommandPalette-itemLabel:has-text("JupyterLab Dark"):not(:has-text("Contrast"))',
    );
    await me.sees('body[data-jp-theme-light=false] .jp-Launcher');
    await started(me);
    await me.pick('Assert', '.jp-Launcher-sectionTitle');
  },
  async 'a notebook, and its table of contents'(me) {
    await started(me);
    await me.click(file('analysis.ipynb'), { clickCount: 2 });
    await me.sees('.jp-Notebook h2');
    await me.click('.lm-TabBar-tab[title="Table of Contents"]');
    await me.click('.jp-tocItem-content:has-text("Week 6")');
    await me.pick('Assert', '.jp-tocItem-content:has-text("Week 7")');
  },
  async 'upload a file'(me) {
    await started(me);
    const [chooser] = await Promise.all([
      me.page.waitForEvent('filechooser'),
      me.click('[title="Upload Files"]'),
    ]);
    await chooser.setFiles('about.txt');
    await me.pick('Assert', file('about.txt'));
  },
  async 'a new folder, and a file dragged into it'(me) {
    await started(me);
    await me.click('[title="New Folder"]');
    await me.sees('.jp-DirListing-editor');
    await me.type('archive');
    await me.press('Enter');
    await me.drag(file('guide.md'), file('archive'));
    await me.page.locator(file('guide.md')).waitFor({ state: 'detached' });
    await me.click(file('archive'), { clickCount: 2 });
    await me.pick('Assert', file('guide.md'));
  },
};

export const JOURNEYS = { demo, jupyterlab };
