// The recorder's code in each frame. esbuild bundles it, and it is installed before the page's own
// scripts.
import { type BarState, SHOW } from '../protocol.js';
import { Bar } from './bar.js';
import { watchBrowser } from './browser-events.js';
import { watchFields } from './fields.js';
import { watchKeyboard } from './keyboard.js';
import { report, shared, watchStart } from './link.js';
import { showOutline, watchPicks } from './picker.js';
import { watchPointer } from './pointer.js';
import { watchReveals } from './reveals.js';
import { watchTyping } from './typing.js';

// In this order: the bar and the picker keep their events from all that follows.
const bar = window === top ? new Bar() : undefined;
watchPicks();
watchStart();
// Typing is reported before the key or the click that follows it.
watchTyping();
watchReveals();
watchPointer();
watchKeyboard();
watchFields();
watchBrowser();

function show(state: BarState | undefined): void {
  if (!state) return;
  shared.state = state;
  bar?.show(state);
  showOutline();
}

Object.defineProperty(window, SHOW, { value: show, configurable: true });
void report({ kind: 'hello' }).then(show);
