import path from 'node:path';
import { portablePath } from '../core/project-paths.js';
import { FALLBACK_URL } from '../core/starter.js';
import { listIfPresent } from '../system/files.js';
import { readUserText } from '../system/user-text.js';
import { packageManagerAt, type Site } from './site.js';

const SCRIPT_NAMES = ['dev', 'start:dev', 'develop', 'serve', 'start', 'storybook'];

/** Where common dev servers listen unless they are told otherwise. */
const DEFAULT_PORTS: [command: RegExp, port: number][] = [
  [/\bvite preview\b/, 4173],
  [/\b(vite|react-router dev)\b/, 5173],
  [/\bastro\b/, 4321],
  [/\b(ng|ember) s(erve)?\b/, 4200],
  [/\bgatsby\b/, 8000],
  [/\bparcel\b/, 1234],
  [/\bwrangler\b/, 8787],
  [/\b(webpack|vue-cli-service|eleventy|http-server)\b/, 8080],
];

/** The port that Vite's or Astro's config file in `dir` spells out for the dev server. */
function configuredPort(script: string, dir: string): string | undefined {
  const tool = /\b(vite|astro)\b(?! preview)/.exec(script)?.[1];
  const file =
    tool &&
    listIfPresent(dir).find((name) => new RegExp(`^${tool}\\.config\\.[cm]?[jt]s$`).test(name));
  const text = file ? readUserText(path.join(dir, file)).replace(/^\s*\/\/.*/gm, '') : '';
  return /\bserver:\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*?\bport:\s*(\d{2,5})\b/.exec(text)?.[1];
}

export function urlServedBy(script: string, dir?: string): string {
  const named = /(?:--port[= ]|\s-p |\bPORT=)\s*(\d{2,5})\b/.exec(script)?.[1];
  const port =
    named ??
    (dir ? configuredPort(script, dir) : undefined) ??
    DEFAULT_PORTS.find(([command]) => command.test(script))?.[1];
  return port ? `http://localhost:${port}` : FALLBACK_URL;
}

export interface DevServer {
  /** For the project folder. */
  command: string;
  /** A guess. */
  url: string;
}

/** The dev scripts, the nearest and likeliest first. */
export function findDevServers(site: Site): DevServer[] {
  return site.manifests.flatMap(({ dir, scripts }) =>
    SCRIPT_NAMES.flatMap((name) => {
      const script = scripts[name];
      // A script that runs walkthroughs would start itself without end.
      if (typeof script !== 'string' || /cabinet-verify|run verify/.test(script)) return [];
      const manager = packageManagerAt(site, dir);
      // Storybook would open a tab in the user's own browser at each start.
      const flags = /\bstorybook dev[^&|;]*$/.test(script)
        ? `${manager === 'npm' ? ' --' : ''} --ci`
        : '';
      const run = `${manager} run ${name}${flags}`;
      const command = dir === site.dir ? run : `cd ${portablePath(site.dir, dir)} && ${run}`;
      return { command, url: urlServedBy(script, dir) };
    }),
  );
}

/** Only an app on this machine can be the one that a dev script starts. */
export function isLocal(url: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(url).hostname);
}
