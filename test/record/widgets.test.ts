// Fields and widgets that need more than their value. `record` exits 0 only if the replay ends on
// the person's screen, which shows all that was entered.
import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';
import { personWho, stepsOf } from './support.js';

const FORM = `<!doctype html><title>Order</title>
<label>Name <input id="who"></label>
<label>Price <input id="price"></label>
<label>Town <input id="town"></label><div style="position: relative"><div id="towns" style="position: absolute"></div></div>
<p><label>Note <input id="note"></label> <label>Day <input id="day" readonly></label>
<span id="days" hidden><span>Monday</span> <span>Friday</span></span></p>
<label>Groups <select id="groups" multiple><option>Admins<option>Editors</select></label>
<p id="chosen"></p><p id="clock"></p>
<script>
  let cents = '';
  document.addEventListener('keydown', (event) => {
    if (event.target === town && event.key === 'ArrowDown') town.value = towns.firstChild?.textContent ?? 'none';
    if (event.target === town && event.key === 'ArrowDown') towns.replaceChildren();
    if (event.target !== price) return;
    event.preventDefault();
    cents = event.key === 'Backspace' ? cents.slice(0, -1) : cents + (/^\\d$/.exec(event.key) ?? '');
    price.value = 'No. 1: $' + (cents / 100).toFixed(2);
  });
  let timer;
  document.addEventListener('keyup', ({ target, key }) => {
    if (target !== town || key.length > 1) return;
    clearTimeout(timer);
    timer = setTimeout(() => (towns.innerHTML = '<div>' + town.value + 'ton</div>'), 400);
  });
  day.onfocus = () => (days.hidden = false);
  days.onclick = ({ target }) => ([day.value, days.hidden] = [target.textContent, true]);
  groups.ondblclick = ({ target }) => chosen.append(target.textContent) || target.remove();
</script>`;

const record = async (page, journey) => {
  const project = await projectWith({ 'site/index.html': page, ...personWho(journey) });
  const result = await project.cli(['record']);
  return { ...result, steps: stepsOf(project.read('flows/recording.yaml')) };
};

test('a masked field, suggestions, a calendar that Tab opens and a double click on an option', async () => {
  const { exitCode, output, steps } = await record(
    FORM,
    `async (me) => {
      await me.enter('#who', 'Ana');
      await me.click('#price');
      await me.type('1257x');
      await me.press('Backspace');
      await me.type('0');
      await me.enter('#town', 'Bos');
      await me.sees('text=Boston');
      await me.press('ArrowDown');
      await me.enter('#note', 'soon');
      await me.press('Tab');
      await me.click('text=Friday');
      await me.click('text=Editors', { clickCount: 2 });
    }`,
  );
  expect(steps.slice(1), output).toEqual([
    'fill: { label: Name, value: Ana }',
    'fill: { label: Price, value: "1250", keyByKey: true }',
    'fill: { label: Town, value: Bos, keyByKey: true }',
    'waitFor: { text: Boston }',
    'press: { label: Town, key: ArrowDown }',
    'fill: { label: Note, value: soon }',
    'press: { label: Note, key: Tab }',
    'click: { text: Friday }',
    'doubleClick: { role: option, name: Editors }',
  ]);
  expect([exitCode, output.includes('The flow holds.')], output).toEqual([0, true]);
});

test('a replay that ends on another screen says how, less a clock, a mask and a password', async () => {
  const { exitCode, output } = await record(
    `<!doctype html><label>Key <input type="password"></label><p id="clock"></p><p id="lot"></p>
    <button onclick="said.textContent = (event.shiftKey ? 'All of ' : 'One of ') + document.querySelector('input').value">Take</button>
    <p id="said"></p><script>setInterval(() => (clock.textContent = 'Now ' + Date.now()), 100); lot.textContent = 'Lot ' + Math.random()</script>`,
    `async (me) => {
      await me.enter('input', 'hunter-22');
      await me.pick('Mask', '#lot');
      await me.page.keyboard.down('Shift');
      await me.click('text=Take');
      await me.page.keyboard.up('Shift');
    }`,
  );
  expect(output).toContain(
    "  Only on yours:\n    All of [redacted]\n  Only on the replay's:\n    One of [redacted]\nA time",
  );
  expect([exitCode, output.includes('The flow holds')]).toEqual([3, false]);
});
