import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'dotenv';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { LIMITS } from '../core/limits.js';
import { readUserText } from '../system/user-text.js';
import { httpUrl } from './values.js';

const URL_FORM = 'a URL such as http://localhost:3000, in which any login is percent-encoded';
const FROM_ENV_FILE = 'CABINET_VERIFY_FROM_ENV_FILE';

/**
 * Adds `.env.local` to `env`, where steps and the app can read it. Variables that are already set
 * win.
 */
export function applyEnvFile(projectDir: string, env: Env): void {
  const file = path.join(projectDir, '.env.local');
  if (!fs.existsSync(file)) return;
  const added = Object.entries(readEnvFile(file)).filter(([name]) => !env[name]);
  Object.assign(env, Object.fromEntries(added));
  if (added.length > 0)
    env[FROM_ENV_FILE] = [...namesFromEnvFile(env), ...added.map(([name]) => name)].join();
}

export function readEnvFile(file: string): Record<string, string> {
  return parse(readUserText(file, path.basename(file)));
}

/** The variables that `.env.local` added, in this process or in the one that started it. */
export function namesFromEnvFile(env: Env): string[] {
  return env[FROM_ENV_FILE]?.split(',') ?? [];
}

/**
 * Typed readers for variables. An empty variable counts as unset; any other value must make sense.
 */
export function variables(env: Env) {
  const read =
    <T>(expected: string, convert: (value: string) => T | undefined) =>
    (name: string): T | undefined => {
      const value = env[name]?.trim();
      if (!value) return undefined;
      const converted = convert(value);
      if (converted !== undefined) return converted;
      const shown = value.replace(/:(?!\/\/).*@/s, ':[redacted]@');
      throw new UserError(
        `${name} is "${shown}", but must be ${expected}. Fix it in the environment or in .env.local.`,
      );
    };
  return {
    text: read('text', String),
    flag: read('1 or 0 (or true, yes, false, no)', (value) => {
      if (/^(1|true|yes)$/i.test(value)) return true;
      return /^(0|false|no)$/i.test(value) ? false : undefined;
    }),
    milliseconds: read('a whole number of milliseconds', (value) =>
      /^\d+$/.test(value) ? Math.min(Number(value), LIMITS.timerMs) : undefined,
    ),
    pair: read('two numbers such as 1100,750', (value) => {
      const match = /^(-?\d+)\s*[,x]\s*(-?\d+)$/.exec(value);
      return match ? ([Number(match[1]), Number(match[2])] as const) : undefined;
    }),
    url: read(URL_FORM, (value) => httpUrl.safeParse(value).data),
  };
}

export function credentialVariables(role: string): { email: string; password: string } {
  const prefix = `CABINET_VERIFY_${role.toUpperCase().replaceAll('-', '_')}`;
  return { email: `${prefix}_EMAIL`, password: `${prefix}_PASSWORD` };
}
