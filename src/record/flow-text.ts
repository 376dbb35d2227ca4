// Adds steps to the text of a flow, and leaves the rest of that text as it is.
import { isMap, isSeq, parseDocument } from 'yaml';
import { yamlLine } from '../browser/naming/written.js';
import { setJson } from '../config/set-json.js';
import { UserError } from '../core/errors.js';
import type { FlowStep } from './write-steps.js';

export function stepLine(step: FlowStep): string {
  if (typeof step === 'string') return step;
  const [[verb, value] = []] = Object.entries(step);
  return `${verb}: ${yamlLine(value)}`;
}

export function newFlowText(name: string, steps: readonly FlowStep[]): string {
  return `name: ${yamlLine(name)}\nsteps:\n${steps.map((step) => `  - ${stepLine(step)}\n`).join('')}`;
}

/** `text` has `\n` for each line end. */
export function withSteps(file: string, text: string, steps: readonly FlowStep[]): string {
  if (/\.json$/i.test(file))
    return steps.reduce<string>((json, step) => setJson(json, ['steps', -1], step), text);
  const { contents } = parseDocument(text, { schema: 'failsafe' });
  const list = isMap(contents)
    ? contents.items.find(({ key }) => /^steps$/i.test(String(key)))?.value
    : contents;
  const last = isSeq(list) ? list.items.at(-1) : undefined;
  if (!isSeq(list) || !last)
    throw new UserError(
      `${file} has no list of steps to go on from. Record it anew, without --append.`,
    );
  const [start] = list.range;
  const end = (last as typeof list).range[1];
  if (list.flow)
    return (
      text.slice(0, end) + steps.map((step) => `, ${yamlLine(step)}`).join('') + text.slice(end)
    );
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
  // After the whole of the last step's line, which may end in a comment.
  const lineEnd = `${text}\n`.indexOf('\n', end - 1);
  const lines = steps.map((step) => `\n${indent}- ${stepLine(step)}`).join('');
  return text.slice(0, lineEnd) + lines + text.slice(lineEnd);
}
