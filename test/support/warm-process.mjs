// A process that runs one cabinet-verify command after another, through the built command's own
// entry point. Node, Cucumber, Playwright and the browser then start once, and not for each
// command.

import { createRequire, register } from 'node:module';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { runCommandLine } from '../../dist/cli/main.js';

const require = createRequire(import.meta.url);
const REGISTRY = Symbol.for('cabinet-verify.registry');
/** What a finished command may leave behind without affecting the next. */
const HARMLESS =
  /^(PipeWrap|CloseReq|FSReq|SimpleShutdownWrap|SimpleWriteWrap|TCPSocketWrap|Immediate)/;

const commandNumber = new Int32Array(new SharedArrayBuffer(4));
register('./warm-hooks.mjs', import.meta.url, {
  data: { commandNumber, scratch: process.env.TEST_SCRATCH },
});

const { console: plainConsole } = globalThis;
const threads = [];
process.on('disconnect', () => process.exit());

/** The browser that commands share, and the listeners with which Playwright ends it on exit. */
let shared;
let isBrowserShared = false;

function shareBrowser() {
  isBrowserShared = true;
  const { chromium } = require('playwright');
  const launch = chromium.launch.bind(chromium);
  chromium.launch = async (options) => {
    const setup = JSON.stringify(options);
    if (shared?.setup === setup && shared.browser.isConnected()) return shared.browser;
    await shared?.close();
    const earlier = process.listeners('exit');
    const browser = await launch(options);
    const onExit = process.listeners('exit').filter((listener) => !earlier.includes(listener));
    shared = { setup, browser, onExit, close: browser.close.bind(browser) };
    browser.close = () => Promise.all(browser.contexts().map((context) => context.close()));
    return browser;
  };
}

/** Gives a function that removes the listeners which were added since. */
function noteListeners(emitter) {
  const listeners = () =>
    emitter.eventNames().flatMap((name) => emitter.listeners(name).map((one) => [name, one]));
  const known = new Set(listeners().map(([, listener]) => listener));
  return () => {
    for (const [name, listener] of listeners())
      if (!known.has(listener) && !shared?.onExit.includes(listener)) emitter.off(name, listener);
  };
}

function enter({ cwd, env, input }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  const stdin = new PassThrough().end(input && Buffer.from(input));
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });
  Atomics.add(commandNumber, 0, 1);
}

/** Forgets what a run registered. Promises whether the process is fit for another command. */
async function leave() {
  globalThis.console = plainConsole;
  const registry = globalThis[REGISTRY];
  registry?.checks.clear();
  if (registry?.attached) delete require('@cucumber/cucumber').supportCodeLibraryBuilder.finalize;
  for (const field of ['signIn', 'attached', 'run']) delete registry?.[field];
  await Promise.all(threads.splice(0).map((thread) => thread.terminate()));
  const isIdle = () => {
    const busy = process.getActiveResourcesInfo().filter((name) => !HARMLESS.test(name));
    return busy.length <= (shared?.browser.isConnected() ? 1 : 0);
  };
  // What was closed a moment ago is still listed.
  for (let turns = 0; turns < 5 && !isIdle(); turns++) await nextTurn();
  return isIdle();
}

// Node announces the hooks' own thread in the next turn, and that one must live on.
await nextTurn();

process.on('message', async ({ args, end, ...surroundings }) => {
  enter(surroundings);
  if (['run', 'masks'].includes(args[0]) && !isBrowserShared) shareBrowser();
  const restorers = [process, process.stdout, process.stderr].map(noteListeners);
  process.on('worker', (thread) => threads.push(thread));
  const exitCode = await runCommandLine(args);
  for (const restore of restorers) restore();
  const isReusable = await leave();
  for (const stream of [process.stdout, process.stderr]) stream.write(end);
  process.send({ exitCode, isReusable });
});
