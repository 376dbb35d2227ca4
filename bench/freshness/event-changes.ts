import type { Fixture } from './fixture.js';

const ACTIONS = `const blob = (text, type) => URL.createObjectURL(new Blob([text], { type }));
  window.toast = (text, role, ms) => {
    const box = Object.assign(document.createElement('div'), { textContent: text, role });
    box.style.cssText = 'position: fixed; bottom: 40px; right: 40px; z-index: 9999; background: white; padding: 8px';
    document.body.append(box); setTimeout(() => box.remove(), ms) };
  window.save = (name, text) => Object.assign(document.createElement('a'), { href: blob(text, 'text/csv'), download: name }).click();
  window.tab = (html) => void open(blob(html, 'text/html'));
  window.onSave = {
    message: () => toast('Saved', 'status', 400),
    file: () => save('totals.csv', 'item,total\\ntea,4.50\\n'),
    receipt: () => tab('<h1>Receipt</h1>'),
  }`;

/** Changes to what happens on the way. The page looks the same by the time of the question. */
export const EVENTS: Fixture = {
  prepare: ACTIONS,
  act: 'for (const effect of Object.values(onSave)) effect()',
  changes: () => ({
    'toast: other words': `onSave.message = () => toast('Not saved', 'status', 400)`,
    'toast: gone': 'delete onSave.message',
    'toast: an error for 50 ms': `onSave.more = () => toast('Could not sync', 'alert', 50)`,
    alert: `onSave.more = () => alert('Payment failed')`,
    confirm: `onSave.more = () => confirm('Discard all?')`,
    'error in a timer': 'onSave.more = () => setTimeout(() => null.total)',
    'rejected promise': `onSave.more = () => void Promise.reject(new Error('No stock'))`,
    'download: one figure': `onSave.file = () => save('totals.csv', 'item,total\\ntea,4.60\\n')`,
    'download: its name': `onSave.file = () => save('undefined.csv', 'item,total\\ntea,4.50\\n')`,
    'download: gone': 'delete onSave.file',
    'tab: an error': `onSave.receipt = () => tab('<h1>Error 500</h1>')`,
    'tab: a colour': `onSave.receipt = () => tab('<h1 style="color: #228">Receipt</h1>')`,
    'tab: gone': 'delete onSave.receipt',
  }),
};
