// Everything that relies on more of Playwright than its documented API. Check this file when
// Playwright is upgraded.

import { AsyncLocalStorage } from 'node:async_hooks';
import type { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import type {
  APIRequestContext,
  APIResponse,
  BrowserContext,
  LaunchOptions,
  Page,
  Request,
} from 'playwright';
import { expectInternals } from '../system/internals.js';

/**
 * An `import` would first scan Playwright's whole bundle for export names, which doubles its load
 * time.
 */
export function loadPlaywright(): typeof import('playwright') {
  return createRequire(import.meta.url)('playwright');
}

/**
 * Playwright's test runner refuses to load beside another copy of itself, which a project's steps
 * may have imported. We use only `expect`, and it must be the one that fits our pages.
 */
export async function loadExpect(): Promise<typeof import('playwright/test').expect> {
  const marked = process as { __pw_initiator__?: string };
  const theirs = marked.__pw_initiator__;
  marked.__pw_initiator__ = undefined;
  try {
    return (await import('playwright/test')).expect;
  } finally {
    marked.__pw_initiator__ = theirs;
  }
}

/**
 * Has the listeners and route handlers of a context and of its pages run as part of the calling
 * scenario. An error that one of them throws can then be told from those of other scenarios in this
 * process.
 */
export function keepListenersInScenario(context: BrowserContext): void {
  const inScenario = AsyncLocalStorage.snapshot();
  // Handed back to Playwright, an error would have left the scenario's context by the time that
  // Node reports it.
  const throwInScenario = (error: unknown) => void Promise.reject(error);
  const keep = (source: object) => {
    expectInternals('Playwright', source, ['emit', '_onRoute']);
    const emitter = source as {
      emit(...args: unknown[]): boolean;
      _onRoute(route: unknown): Promise<void>;
    };
    const onRoute = emitter._onRoute.bind(emitter);
    emitter._onRoute = (route) => inScenario(() => onRoute(route).catch(throwInScenario));
    const emit = emitter.emit.bind(emitter);
    emitter.emit = (...args) =>
      inScenario(() => {
        try {
          return emit(...args);
        } catch (error) {
          throwInScenario(error);
          return true;
        }
      });
  };
  keep(context);
  context.on('page', keep);
}

interface CallWrapper {
  _wrapApiCall?<T>(work: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

/**
 * Keeps the calls that `work` makes out of Playwright's reports and traces, where each would be a
 * step with a stack trace of its own. The results are the same in a Playwright that cannot do this.
 */
export async function unreported<T>(
  owner: Page | BrowserContext,
  work: () => Promise<T>,
): Promise<T> {
  const wrapper = owner as CallWrapper;
  if (!wrapper._wrapApiCall) return work();
  // The promise is passed out unopened, since Playwright would rewrite an error of ours.
  const { result } = await wrapper._wrapApiCall(async () => ({ result: work() }), {
    internal: true,
  });
  return result;
}

export type ApiFetch = (
  options: Parameters<APIRequestContext['fetch']>[1] & { url?: string; request?: Request },
) => Promise<APIResponse>;

/** Wraps the one method behind all of `context.request`, `page.request` and `route.fetch`. */
export function wrapApiFetch(context: BrowserContext, wrap: (send: ApiFetch) => ApiFetch): void {
  expectInternals('Playwright', context.request, ['_innerFetch']);
  const client = context.request as unknown as { _innerFetch: ApiFetch };
  client._innerFetch = wrap(client._innerFetch.bind(client));
}

interface WebSocketClient extends EventEmitter {
  send(message: string | Buffer): void;
  close(code?: number, reason?: string): void;
  terminate(): void;
}

/**
 * Node 20 has no WebSocket client, and later ones' takes no headers. Playwright bundles the `ws`
 * package.
 */
export function openWebSocket(url: string, protocols: string[], options: object): WebSocketClient {
  const fromPlaywright = createRequire(createRequire(import.meta.url).resolve('playwright'));
  const bundled = fromPlaywright('playwright-core/lib/utilsBundle');
  expectInternals('Playwright', bundled, ['ws']);
  return new bundled.ws(url, protocols, options);
}

/**
 * Playwright keeps its headless shell beside its full Chromium, and can install either without the
 * other.
 */
export function hasOwnShell(fullChromium: string): boolean {
  const [, folder, revision] = /^(.*[\\/])chromium-(\d+)[\\/]/.exec(fullChromium) ?? [];
  return folder !== undefined && fs.existsSync(`${folder}chromium_headless_shell-${revision}`);
}

/**
 * Tells `playwright run-server` how to launch. It takes a path and arguments only if it was started
 * with --unsafe.
 */
export function remoteLaunchHeaders(options: LaunchOptions): Record<string, string> {
  return { 'x-playwright-launch-options': JSON.stringify(options) };
}

/**
 * The Chromium argument that holds GIFs and other animated images on their first frame. It replaces
 * the one that Playwright gives a headless browser, so it repeats those settings: a mouse that can
 * hover.
 */
export function stillImagesArgument(headless: boolean): string {
  const mouse =
    'primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,';
  return `--blink-settings=${headless ? mouse : ''}imageAnimationPolicy=2`;
}
