// Node evaluates a module once. Each command of a warm process must load the support code and the
// project's steps anew.
import { pathToFileURL } from 'node:url';

let state;

export function initialize({ commandNumber, scratch }) {
  state = { commandNumber, projects: pathToFileURL(scratch).href };
}

export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context);
  const { url } = resolved;
  const isPerCommand =
    url.startsWith(state.projects) || url.endsWith('/dist/runner/support-entry.js');
  return isPerCommand
    ? { ...resolved, url: `${url}?command=${Atomics.load(state.commandNumber, 0)}` }
    : resolved;
}
