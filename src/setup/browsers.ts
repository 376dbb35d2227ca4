import { createRequire } from 'node:module';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import { type CommandOptions, runCommand } from '../system/subprocess.js';

/**
 * Through our own copy of Playwright. Each version has its own builds, so the project's could fetch
 * one that we cannot use.
 */
export async function installBrowser(
  name: string,
  withDeps: boolean,
  options: CommandOptions,
): Promise<void> {
  const manifest = createRequire(import.meta.url).resolve('playwright/package.json');
  const command = [
    process.execPath,
    path.join(path.dirname(manifest), 'cli.js'),
    'install',
    ...(withDeps ? ['--with-deps'] : []),
    name,
  ];
  const { exitCode } = await runCommand(command, options);
  if (exitCode !== 0)
    throw new UserError(
      `Playwright could not install ${name}. Check the network, or set CABINET_VERIFY_BROWSER_PATH to a browser that you have.`,
    );
}
