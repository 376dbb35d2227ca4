import { pathToFileURL } from 'node:url';

export const visit = 'When I navigate to "/"';
export const STACK_TRACE = /^\s+at .*:\d+:\d+/m;

/** Runs a module before the command, in its process. */
export function preload(project, code) {
  project.write({ 'preload.mjs': code });
  return { NODE_OPTIONS: `--import ${pathToFileURL(project.path('preload.mjs'))}` };
}
