// What can be wrong with a page, what allows it, and how it is reported.
import type { Config } from '../../config/schema.js';
import { CONFIG_FILE } from '../../core/project-paths.js';
import type { Redact } from '../../core/redact.js';

export type FaultSettings = Pick<Config, 'uncaughtErrors' | 'failedLoads'>;

export interface Fault {
  /** The section of the config file that can allow it. */
  setting: keyof FaultSettings;
  /** How its sentence starts, such as "A script did not load:". */
  what: string;
  /** What an `allow` is compared with, such as `GET /app.js (HTTP 404)`. */
  text: string;
}

const MOST_SHOWN = 10;
const LONGEST_SHOWN = 300;

/** `inScenario` holds the texts of the scenario's own `allow` steps. */
export function isAllowed(
  { setting, text }: Fault,
  settings: FaultSettings,
  inScenario: readonly string[],
  redact: Redact,
): boolean {
  const { fail, allow } = settings[setting];
  // The line that a failure suggests has its secrets redacted.
  return (
    !fail ||
    [...allow, ...inScenario].some((part) => text.includes(part) || redact(text).includes(part))
  );
}

const ADVICE = 'Fix the app. Or, if this is expected, make this the first step:';

/** A failure's notes, for a reader who cannot change the app. */
export const withoutAdvice = (notes: string): string => notes.split(`\n${ADVICE}`)[0] ?? '';

/** Says what is broken, and gives the lines that would allow it. */
export function describeFaults(
  faults: readonly Fault[],
  { settings, isFlow, redact }: { settings: FaultSettings; isFlow: boolean; redact: Redact },
): string {
  const cut = faults.map((fault) => ({
    ...fault,
    text: redact(fault.text).split('\n')[0]?.slice(0, LONGEST_SHOWN),
  }));
  const distinct = [...new Map(cut.map((fault) => [fault.text, fault])).values()];
  const shown = distinct.slice(0, MOST_SHOWN);
  // In a step, `${NAME}` would be read as a variable.
  const quoted = shown.map(({ text }) =>
    JSON.stringify(text).replace(/\$(?=\{[A-Za-z_]\w*\})/g, '$$$$'),
  );
  const step = isFlow
    ? `- allow: ${quoted.length > 1 ? `[${quoted.join(', ')}]` : quoted[0]}`
    : `Given I allow the error ${quoted.join(' and ')}`;
  const sections = [...new Set(shown.map(({ setting }) => setting))].map((setting) => {
    const added = shown.filter((fault) => fault.setting === setting).map(({ text }) => text);
    const allow = [...settings[setting].allow, ...added].map((text) => JSON.stringify(text));
    return `  "${setting}": { "allow": [${allow.join(', ')}] }`;
  });
  return [
    ...shown.map(({ what, text }) => `${what} ${text}`),
    ...(distinct.length > shown.length ? [`And ${distinct.length - shown.length} more.`] : []),
    ADVICE,
    `  ${step}`,
    `To allow it in every scenario, put this in ${CONFIG_FILE}:`,
    sections.join(',\n'),
  ].join('\n');
}
