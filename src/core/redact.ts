import type { Env } from './host.js';
import { secretFinder } from './secret-spellings.js';

export type Redact = (text: string) => string;

const SECRET_NAME =
  /PASSWORD|PASSWD|PASSPHRASE|SECRET|CREDENTIALS?$|(^|_)(TOKEN|PASS|PW|KEY|APIKEY|PIN)$|._PWD$/i;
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

/** Long, and with letters and digits in turn, as no word, date or slug has them. */
export const TOKEN = /(?=(?:[a-z\d]*?(?:\d[a-z]|[a-z]\d)){3})[a-z\d]{20,}/i;
const TOKEN_NAME = /TOKEN|JWT|BEARER|CSRF|XSRF|(^|_)(AUTH|AUTHORIZATION|SESSION|OTP)(_ID)?$/i;

/**
 * Whether a value that a scenario keeps is a secret, by one of its `names` or by its look. An id is
 * not.
 */
export function isKeptSecret(value: string, names: readonly string[]): boolean {
  const words = names.map((name) => name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/\W+/g, '_'));
  if (value.length < MIN_LENGTH || SWITCH_VALUE.test(value)) return false;
  if (words.some((name) => SECRET_NAME.test(name) || TOKEN_NAME.test(name))) return true;
  return TOKEN.test(value) && !/[\s/]/.test(value) && !words.some((name) => /(^|_)id$/i.test(name));
}

/**
 * The value that was typed into a password field, if it is a variable's. Such a variable can have
 * any name.
 */
export function asTypedSecret(typed: string, env: Env): string | undefined {
  return typed.length >= MIN_LENGTH && Object.values(env).includes(typed) ? typed : undefined;
}

/** A secret that is added to the list later is redacted too. */
export function redactor(secrets: readonly string[]): Redact {
  let built: { count: number; replace: ReturnType<typeof secretFinder> } | undefined;
  return (text) => {
    if (secrets.length === 0) return text;
    if (built?.count !== secrets.length)
      built = { count: secrets.length, replace: secretFinder(secrets, '[redacted]') };
    return built.replace(text);
  };
}

/** Redacts every string in a JSON value, except under the keys that hold names and addresses. */
export function redactValues<T>(
  value: T,
  redact: Redact,
  keep: ReadonlySet<string> = new Set(),
): T {
  if (typeof value === 'string') return redact(value) as T;
  if (Array.isArray(value)) return value.map((item) => redactValues(item, redact, keep)) as T;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      keep.has(key) ? item : redactValues(item, redact, keep),
    ]),
  ) as T;
}
