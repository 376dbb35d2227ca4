import path from 'node:path';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, { host, stdout, stderr }) => {
  command
    .description('put the package in ~/.claude-cabinet/verify/, beside other versions, for `init` to pin')
    .argument('[tarball]', 'one that `npm pack` made; default: the copy that is running')
    .action(async (tarball: string | undefined) => {
      const { install } = await import('../../setup/install-folder.js');
      const { version, file, replaced } = await install(tarball && path.resolve(host.cwd, tarball), host.env);
      if (replaced) {
        stderr.warn(
          `It replaces a different build of ${version}. In each project that pins it, run: npm install -D "${file}"`,
        );
      }
      stdout.text(`${version} is now the current version: ${file}`, { lead: '✓ ', paintLead: stdout.c.green });
    });
};
