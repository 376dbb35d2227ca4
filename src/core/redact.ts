import type { Env } from './host.js';
import { escapeRegExp } from './text.js';

export type Redact = (text: string) => string;

const SECRET_NAME = /PASSWORD|PASSWD|PASSPHRASE|SECRET|CREDENTIALS?$|(^|_)(TOKEN|PASS|KEY|APIKEY|PIN)$|._PWD$/i;
const ROLE_PASSWORD = /^CABINET_VERIFY_.+_PASSWORD$/;
const SWITCH_VALUE = /^(true|false|none|null)$/i;
const URL_PASSWORD = /^[a-z][\w+.-]*:\/\/[^/:@\s]*:([^/\s]+)@/i;
/** Shorter values would match ordinary words and numbers. */
const MIN_LENGTH = 4;

/** The values of variables that are named like secrets, and passwords inside URLs. */
export function secretsIn(env: Env): string[] {
  return Object.entries(env).flatMap(([name, value]) => {
    if (!value) return [];
    if (ROLE_PASSWORD.test(name)) return [value];
    const secret = SECRET_NAME.test(name) ? value : URL_PASSWORD.exec(value)?.[1];
    return secret && secret.length >= MIN_LENGTH && !SWITCH_VALUE.test(secret) ? [secret] : [];
  });
}

/** The ways in which error messages, URLs and pages spell a value. */
function spellings(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const form = new URLSearchParams({ v: secret }).toString().slice(2);
  const html = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const singleQuoted = secret.replaceAll('\\', '\\\\').replaceAll("'", "\\'");
  return [secret, json, form, html, singleQuoted, encodeURIComponent(secret), encodeURI(secret)];
}

export function redactor(secrets: readonly string[]): Redact {
  if (secrets.length === 0) return (text) => text;
  const alternatives = [...new Set(secrets.flatMap(spellings))]
    .sort((a, b) => b.length - a.length)
    .map((spelling) => {
      const literal = escapeRegExp(spelling);
      return spelling.length < MIN_LENGTH ? `(?<!\\w)${literal}(?!\\w)` : literal;
    });
  // The marker matches itself, so that redacting twice changes nothing.
  const pattern = new RegExp(['\\[redacted\\]', ...alternatives].join('|'), 'g');
  return (text) => text.replace(pattern, '[redacted]');
}

/** Redacts every string in a JSON value, except under the keys that hold names and addresses. */
export function redactValues<T>(value: T, redact: Redact, keep: ReadonlySet<string> = new Set()): T {
  if (typeof value === 'string') return redact(value) as T;
  if (Array.isArray(value)) return value.map((item) => redactValues(item, redact, keep)) as T;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, keep.has(key) ? item : redactValues(item, redact, keep)]),
  ) as T;
}
