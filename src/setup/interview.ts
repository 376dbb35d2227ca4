import prompts, { type PromptObject } from 'prompts';
import { httpUrl } from '../config/values.js';
import { UserError } from '../core/errors.js';
import { FALLBACK_URL } from '../core/starter.js';
import { suiteIn } from '../scenarios/playwright-suite.js';
import type { Terminal } from '../system/terminal.js';
import { findDevServers, isLocal } from './dev-server.js';
import type { Choices, ProjectKind } from './plan.js';
import type { Site } from './site.js';
import { type CiChoice, MOST_SHARDS } from './workflow.js';

/** Gives the answer to a prompt. With nobody to ask, that is `fallback`. */
export type Ask = <T>(prompt: Omit<PromptObject, 'name'>, fallback: T) => Promise<T>;

export class Cancelled extends Error {}

export const takeDefaults: Ask = async (_prompt, fallback) => fallback;

export function askAt(terminal: Terminal, stdin: NodeJS.ReadStream): Ask {
  return async (prompt) => {
    let left = false;
    // The library submits the default on Escape.
    const onState = (state: { aborted?: boolean; exited?: boolean }) => {
      left ||= Boolean(state.aborted || state.exited);
    };
    const { value } = await prompts({
      ...prompt,
      name: 'value',
      stdin,
      stdout: terminal.promptStream(),
      onState,
    });
    if (left || value === undefined) throw new Cancelled();
    return value;
  };
}

/**
 * The URL as the config keeps it, or what is wrong with it. `localhost:3000` is how people say it.
 */
function readUrl(text: string): { url: string } | { problem: string } {
  const url = text
    .trim()
    .replace(/^(?=(localhost|[\d.]+)(:\d+)?(\/|$))/, 'http://')
    .replace(/\/+$/, '');
  if (/^[^/]*\/\/[^/]*@/.test(url))
    return {
      problem:
        'A URL with a login must stay out of git. Put it in .env.local, as CABINET_VERIFY_DEV_URL.',
    };
  return httpUrl.safeParse(url).success
    ? { url }
    : { problem: `Give a URL such as ${FALLBACK_URL}.` };
}

export function checkedUrl(text: string): string {
  const read = readUrl(text);
  if ('url' in read) return read.url;
  throw new UserError(`--url: ${read.problem}`);
}

async function askAboutApp(site: Site, given: string | undefined, ask: Ask): Promise<Choices> {
  const servers = findDevServers(site);
  const initial = servers[0]?.url ?? FALLBACK_URL;
  const validate = (text: string) => {
    const read = readUrl(text);
    return 'url' in read || read.problem;
  };
  const url =
    given ??
    checkedUrl(await ask({ type: 'text', message: "The app's URL", initial, validate }, initial));
  const { port } = new URL(url);
  const server = servers.find((one) => new URL(one.url).port === port) ?? servers[0];
  if (!server || !isLocal(url)) return { url };
  const message = `Start it with \`${server.command}\` when it is not running?`;
  const starts = await ask({ type: 'confirm', message, initial: true }, true);
  return { url, devCommand: starts ? server.command : undefined };
}

async function askAboutCi(ask: Ask): Promise<CiChoice | undefined> {
  const choices = [
    { title: 'None', value: 'none' },
    { title: 'Smoke run', value: 'smoke', description: 'the automatic checks' },
    { title: 'Sign-off gate', value: 'signoff', description: 'also needs every screen signed off' },
  ];
  const kind = await ask<CiChoice['kind'] | 'none'>(
    { type: 'select', message: 'A GitHub Actions workflow', choices },
    'none',
  );
  if (kind === 'none') return undefined;
  const shards = await ask(
    { type: 'number', message: 'Machines to split it over', initial: 1, min: 1, max: MOST_SHARDS },
    1,
  );
  return { kind, shards };
}

/** Settles what the flags left open. Only a new project has anything to ask. */
export async function interview(
  site: Site,
  kind: ProjectKind,
  given: Choices,
  ask: Ask,
): Promise<Choices> {
  if (kind !== 'new') return given;
  return {
    // A suite's own config says where its app is, and how to start it.
    ...(suiteIn(site.dir) && !given.url ? {} : await askAboutApp(site, given.url, ask)),
    ci: given.ci ?? (await askAboutCi(ask)),
    skill:
      given.skill ??
      (await ask({ type: 'confirm', message: 'Add the /verify skill for Claude Code?' }, false)),
  };
}
