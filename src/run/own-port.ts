// Moves the app to a port of this checkout's own, for when another checkout's server has the usual
// one.
import path from 'node:path';
import type { Settings } from '../config/settings.js';
import { shortHash } from '../core/hash.js';
import { uncoloured } from '../core/text.js';
import { readJsonIfValid } from '../system/files.js';

/** Below the ranges from which systems pick the ports of outgoing connections. */
const [FIRST_PORT, PORT_COUNT] = [20_000, 10_000];
const PORTS_TRIED = 20;

/** Dev servers that take `--port`, where the last one given wins. Most others read `PORT`. */
const TAKES_PORT_FLAG =
  /(?:^|&& ?)(?:\w+=\S+ |npx |cross-env )*(?:vite|astro|next|nux[it]|ng|ember|gatsby|parcel|wrangler|webpack(?:-dev-server)?|vue-cli-service|react-router|storybook)(?: [^&|;]*)?$/;
const RUNS_SCRIPT = /^(?:cd (\S+) && )?(npm|pnpm|yarn|bun) (?:run )?([\w:.-]+)( -.*)?$/;

/** The same for a folder each time, so that a page which shows its own address stays unchanged. */
export function ownPorts(projectDir: string): number[] {
  const start = Number.parseInt(shortHash(projectDir, 8), 16);
  return Array.from(
    { length: PORTS_TRIED },
    (_, step) => FIRST_PORT + ((start + step) % PORT_COUNT),
  );
}

export function withPort(url: string, port: number): string {
  return url.replace(/^(\w+:\/\/(?:[^/]*@)?(?:\[[^\]]*\]|[^/:?#]*))(?::\d+)?/, `$1:${port}`);
}

/** The `webServer` command, told to listen on another port. */
export function commandOnPort(
  command: string,
  from: number,
  to: number,
  projectDir: string,
): string {
  const replaced = command.replace(
    new RegExp(`(?<=[\\s=:]|-p)${from}(?![\\w.-])`, 'g'),
    String(to),
  );
  if (replaced !== command) return replaced;
  const [, folder = '.', manager, name = '', flags = ''] = RUNS_SCRIPT.exec(command) ?? [];
  const manifest = readJsonIfValid(path.resolve(projectDir, folder, 'package.json'));
  const script = (manifest as { scripts?: Record<string, unknown> } | undefined)?.scripts?.[name];
  if (!TAKES_PORT_FLAG.test(String(script ?? command).trim())) return command;
  return `${command}${manager === 'npm' && !flags.includes(' -- ') ? ' --' : ''} --port ${to}`;
}

/** A dev server that finds its port taken often takes the next free one, and prints it. */
export function nextPortsIn(output: string, usual: number): number[] {
  const printed = [...uncoloured(output).matchAll(/https?:\/\/(?:\[[^\]]*\]|[\w.-]+):(\d+)/g)];
  return [...new Set(printed.map(([, port]) => Number(port)))].filter(
    (port) => port > usual && port <= usual + PORTS_TRIED,
  );
}

export function settingsOnPort(settings: Settings, port: number): Settings {
  const { baseUrl } = settings;
  return Object.freeze({
    ...settings,
    baseUrl: baseUrl && withPort(baseUrl, port),
    usualUrl: baseUrl,
  });
}
