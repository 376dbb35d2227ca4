// Turns recorded steps into the values that a flow holds, with no secret in them.
import { shortest, written } from '../browser/naming/written.js';
import type { Env } from '../core/host.js';
import { redactValues, secretsIn } from '../core/redact.js';
import { escapeRegExp } from '../core/text.js';
import type { Step } from './journal.js';

const SLOW_START_TIMEOUT = '30s';
/** A shorter secret is taken out only where it was typed, since it would match ordinary words. */
const SHORTEST_SEARCHED = 4;

export type FlowStep = string | Record<string, unknown>;

/** The variable of each secret value. A password that no variable holds yet gets a new one. */
export function secretNames(steps: readonly Step[], env: Env): Map<string, string> {
  const names = new Map<string, string>();
  for (const [name, value] of Object.entries(env))
    if (value && secretsIn({ [name]: value }).includes(value)) names.set(value, name);
  for (const step of steps) {
    if (step.kind !== 'fill' || !step.isPassword || !step.value || names.has(step.value)) continue;
    const isFree = (name: string) => !env[name] && ![...names.values()].includes(name);
    let name = 'APP_PASSWORD';
    for (let count = 2; !isFree(name); count++) name = `APP_PASSWORD_${count}`;
    names.set(step.value, name);
  }
  return names;
}

function flowStepOf(step: Step): FlowStep {
  if (step.kind === 'navigate') return { navigate: step.url };
  if (step.kind === 'tab') return { tab: step.to };
  if (step.kind === 'dialog')
    return { dialog: step.value ? { answer: step.answer, value: step.value } : step.answer };
  if (step.kind === 'ask') {
    const { question, selector, masks } = step;
    const mask = masks.length > 1 ? masks : masks[0];
    return { ask: selector || mask ? { question, selector, mask } : question };
  }
  if (!('element' in step)) return step.kind;
  const timeout = step.isAfterSlowStart ? SLOW_START_TIMEOUT : undefined;
  const on = (keys: Record<string, unknown> = {}) =>
    Object.values({ ...keys, timeout }).every((value) => value === undefined)
      ? shortest(step.target)
      : { ...written(step.target), ...keys, timeout };
  const oneOrAll = (values: string[]) => (values.length === 1 ? values[0] : values);
  switch (step.kind) {
    case 'fill': {
      // A line break would be typed as Enter, which may send a message.
      const keyByKey = (step.keyByKey && !step.value.includes('\n')) || undefined;
      return { fill: on({ value: step.value, keyByKey }) };
    }
    case 'type':
      return {
        fill: step.wasEmpty
          ? on({ value: step.text, keyByKey: true })
          : { value: step.text, keyByKey: true },
      };
    case 'press':
      return { press: step.focus === 'field' ? on({ key: step.key }) : step.key };
    case 'select':
      return { select: on({ value: oneOrAll(step.values) }) };
    case 'upload':
      return { upload: on({ file: oneOrAll(step.files) }) };
    case 'assert':
      return { assert: on(step.claim) };
    case 'drag':
      return { drag: { from: shortest(step.target), to: shortest(step.to), timeout } };
    case 'scrollUntil':
      return { scroll: { until: shortest(step.target) } };
    default:
      return {
        [step.kind]: on({
          position: 'position' in step && step.kind !== 'download' ? step.position : undefined,
        }),
      };
  }
}

/**
 * Text that only looks like a variable is escaped, and each secret becomes its variable, wherever
 * it shows.
 */
export function flowSteps(
  steps: readonly Step[],
  secrets: ReadonlyMap<string, string>,
): FlowStep[] {
  const names = new Map<string, string>();
  for (const [secret, name] of secrets) {
    const spellings = [
      secret,
      encodeURIComponent(Buffer.from(secret).toString()),
      new URLSearchParams({ '': secret }).toString().slice(1),
    ];
    if (secret.length >= SHORTEST_SEARCHED)
      for (const spelling of spellings) names.set(spelling, name);
  }
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp([...longestFirst, String.raw`\$(?=\{[A-Za-z_]\w*\})`].join('|'), 'g');
  const clean = (text: string) =>
    text.replace(pattern, (found) => (names.has(found) ? `\${${names.get(found)}}` : '$$'));
  const ours = new Set(['kind', 'role', 'focus', 'answer', 'key']);
  return steps.map((step) => {
    const cleaned = step.kind === 'tab' ? step : redactValues(step, clean, ours);
    const name = step.kind === 'fill' && step.isPassword && secrets.get(step.value);
    return flowStepOf(name ? ({ ...cleaned, value: `\${${name}}` } as Step) : cleaned);
  });
}
