import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { installBrowser } from '../../setup/browsers.js';
import { install } from '../../setup/install-folder.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  const { host, stdout, stderr } = context;
  command
    .argument('[tarball]', 'one that `npm pack` made; default: the copy that is running')
    .option('--browsers', "install the project's browser instead, with our own Playwright")
    .option('--deps', 'with --browsers: also the system libraries that it needs')
    .action(async (tarball: string | undefined, flags: { browsers?: boolean; deps?: boolean }) => {
      if (flags.browsers ? tarball : flags.deps)
        throw new UserError('Give either a tarball, or --browsers with or without --deps.');
      if (flags.browsers) {
        const { name } = (await context.settings()).config.browser;
        const onOutput = (text: string) => void host.stderr.write(text);
        return installBrowser(name, Boolean(flags.deps), {
          cwd: host.cwd,
          env: host.env,
          onOutput,
        });
      }
      const { version, file, replaced } = await install(
        tarball && path.resolve(host.cwd, tarball),
        host.env,
      );
      if (replaced) {
        stderr.warn(
          `It replaces a different build of ${version}. In each project that pins it, run: npm install -D "${file}"`,
        );
      }
      stdout.text(`${version} is now the current version: ${file}`, {
        lead: '✓ ',
        paintLead: stdout.c.green,
      });
    });
};
