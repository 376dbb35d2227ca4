import { PACKAGE_ROOT } from '../../system/package-info.js';

/** Gives an error the project's own frames of `stack`, so that Playwright shows the line that asked. */
export function thrownFrom<T>(stack: string | undefined, error: T): T {
  const ours = `${PACKAGE_ROOT.replaceAll('\\', '/')}/dist/`;
  const frames = (stack ?? '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line) && !line.replaceAll('\\', '/').includes(ours));
  if (error instanceof Error)
    error.stack = [`${error.name}: ${error.message}`, ...frames].join('\n');
  return error;
}
