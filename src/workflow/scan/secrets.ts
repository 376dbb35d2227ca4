import path from 'node:path';
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { isTestFile } from './file-kinds.js';
import { lineAt, type ScanFinding, type Severity } from './finding.js';
import { findSecretUses } from './secret-uses.js';
import { isPlaceholder, looksGenerated, looksLikePassword } from './secret-values.js';

// It searches all its earlier marks at each new one, so a scan's time would grow with the square of
// its files.
secretLintProfiler.mark = () => {};

/** A finding, and where in the text its secret stands. */
interface Secret extends Pick<ScanFinding, 'severity' | 'rule' | 'message'> {
  start: number;
  end: number;
}

const REMEDY = 'Read it from the environment, and replace it if it was ever committed.';

/**
 * The preset less its filter: one `secretlint-disable` comment would hide every secret below it,
 * also a later one.
 */
const SECRETLINT_RULES = rules
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => ({ id: rule.meta.id, rule }));

/**
 * Keys with a form of their own that secretlint's preset leaves out. Google's are often meant to be
 * public.
 */
const KEY_FORMS: [name: string, form: RegExp, severity: Severity][] = [
  ['AWS access key id', /(?<![\w+/])A[KS]IA[A-Z0-9]{16}(?![\w+/])/g, 'high'],
  ['Stripe live key', /\b[sr]k_live_[A-Za-z0-9]{20,}/g, 'critical'],
  ['Google API key', /(?<![\w+/])AIza[\w-]{35}(?![\w+/-])/g, 'medium'],
];

const SECRET_NAME =
  /(?<name>(?:api|access|secret|private|signing|encryption|master|auth|license)[-_]?key(?:[-_]?base)?|secret|token|pass(?:word|wd|phrase)|(?<=_)(?:pass|pwd))/;
const QUOTED =
  /["'\]]{0,2}[ \t]*(?::[ \t]*string[ \t]*)?(?:[:=]|:=|=>|\|\||\?\?|[!=]==?)\s{0,20}(?<quote>["'`])(?<value>[^\s"'`]{6,500})\k<quote>/;
const BARE = /[ \t]*[:=][ \t]*(?<value>[^\s"'`#]{6,500})[ \t]*(?:#.*)?$/;
const QUOTED_ASSIGNMENT = new RegExp(SECRET_NAME.source + QUOTED.source, 'gid');
const BARE_ASSIGNMENT = new RegExp(SECRET_NAME.source + BARE.source, 'gimd');
const SETTINGS_FILE =
  /(^|\/)(\.env[^/]*|\.npmrc|Dockerfile)$|\.(env|ya?ml|ini|properties|conf|cfg|sh)$/i;
const DOCUMENT =
  /\.(mdx?|markdown|rst|txt|d\.ts)$|[._-](example|sample|template)(\.\w+)?$|(^|\/)(docs?|examples?|demos?|locales?)\//i;
const NO_SECRET_NAME =
  /(public|publishable|page|next|continuation|csrf|xsrf|cancel\w*)[-_]?(api[-_]?)?$/i;
const URL_CREDENTIALS = /:\/\/[^:/@\s]*:([^@\s]*)@([^/:\s"'`]*)/;
const NO_REAL_HOST =
  /^(localhost|127\.|0\.0\.0\.0|\[|[^.]*$)|(^|\.)(example|test|invalid|local)(\.|$)/i;

/** Tests, documents and comments are full of values that only look like secrets. */
function isIllustration(file: string, text: string, at: number): boolean {
  const lineStart = text.lastIndexOf('\n', at) + 1;
  return (
    isTestFile(file) ||
    DOCUMENT.test(file) ||
    /^\s*(\/\/|\/?\*|#)/.test(text.slice(lineStart, lineStart + 200))
  );
}

function secretlintSeverity(
  file: string,
  text: string,
  [start, end]: readonly number[],
  ruleId: string,
): Severity {
  const found = text.slice(start, end);
  if (/basicauth|connection-string/.test(ruleId)) {
    const [, password = '', host = ''] =
      URL_CREDENTIALS.exec(text.slice(start, (end ?? 0) + 200)) ?? [];
    const isReal = !isPlaceholder(password) && !/^(pass(word)?|secret|pwd)\d*$/i.test(password);
    if (!isReal || NO_REAL_HOST.test(host))
      return looksLikePassword(password) && isReal ? 'medium' : 'low';
    return isIllustration(file, text, start ?? 0) && !looksGenerated(password) ? 'medium' : 'high';
  }
  if (/privatekey/.test(ruleId))
    return isTestFile(file) || DOCUMENT.test(file) ? 'medium' : 'critical';
  if (/x{8}|example|\$\{/i.test(found)) return 'low';
  const lead = text.slice(Math.max(0, (start ?? 0) - 20), start);
  return /(\be\.g\.|\bfor example|\bsuch as|\blike)\W{0,4}$/i.test(lead) ? 'medium' : 'critical';
}

async function bySecretlint(file: string, content: string): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { filePath: file, content, ext: path.extname(file), contentType: 'text' },
    options: { config: { rules: SECRETLINT_RULES }, noPhysicFilePath: true },
  });
  return messages.map(({ message, range, ruleId }) => ({
    start: range[0],
    end: range[1],
    severity: secretlintSeverity(file, content, range, ruleId),
    rule: 'secret',
    // Its messages read "found <kind>: <secret>".
    message: `Found: ${/^found ([^:]+):/.exec(message)?.[1] ?? 'a secret'}. ${REMEDY}`,
  }));
}

function byForm(text: string): Secret[] {
  return KEY_FORMS.flatMap(([name, form, severity]) =>
    [...text.matchAll(form)]
      .filter(([key]) => !/example|x{8}/i.test(key))
      .map(({ 0: key, index }) => ({
        start: index,
        end: index + key.length,
        severity,
        rule: 'secret',
        message: `Found: ${name}. ${REMEDY}`,
      })),
  );
}

function byAssignment(file: string, text: string): Secret[] {
  const matches = [
    ...text.matchAll(QUOTED_ASSIGNMENT),
    ...(SETTINGS_FILE.test(file) ? text.matchAll(BARE_ASSIGNMENT) : []),
  ];
  return matches.flatMap((match) => {
    const { name = '', value = '' } = match.groups ?? {};
    const [start = 0, end = 0] = match.indices?.groups?.value ?? [];
    if (
      isPlaceholder(value) ||
      NO_SECRET_NAME.test(text.slice(Math.max(0, match.index - 20), match.index))
    )
      return [];
    const isPassword = /^p(ass|wd)/i.test(name);
    const isSure = looksGenerated(value) || (isPassword && looksLikePassword(value));
    if (!isSure && !(looksLikePassword(value) && !/token/i.test(name))) return [];
    const severity = isIllustration(file, text, start)
      ? isSure
        ? 'medium'
        : 'low'
      : isSure
        ? 'high'
        : 'medium';
    const message = `A ${isPassword ? 'password' : 'key or token'} is written into the file. ${REMEDY}`;
    return { start, end, severity, rule: 'hard-coded-secret', message };
  });
}

function byUse(file: string, text: string): Secret[] {
  return findSecretUses(text).map(({ start, end, what }) => ({
    start,
    end,
    severity: isIllustration(file, text, start) ? 'low' : 'high',
    rule: 'hard-coded-secret',
    message: `${what} is written into the file. ${REMEDY}`,
  }));
}

/** Each secret once, under the most specific rule that knows it. */
export async function locateSecrets(file: string, text: string): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const found of [
    ...(await bySecretlint(file, text)),
    ...byForm(text),
    ...byUse(file, text),
    ...byAssignment(file, text),
  ]) {
    if (!secrets.some(({ start, end }) => start < found.end && found.start < end))
      secrets.push(found);
  }
  return secrets;
}

export async function findSecrets(file: string, text: string): Promise<ScanFinding[]> {
  const secrets = await locateSecrets(file, text);
  return secrets.map(({ start, severity, rule, message }) => ({
    file,
    line: lineAt(text, start),
    severity,
    rule,
    message,
  }));
}
