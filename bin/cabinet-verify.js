#!/usr/bin/env node
import module from 'node:module';

// Node 22 and later can keep compiled code, which makes the next start quicker.
module.enableCompileCache?.();

const { main } = await import('../dist/cli/main.js').catch((error) => {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  // Installed from git, by a package manager that runs no build scripts.
  console.error(
    'cabinet-verify is not built. In a clone of its repository, run `npm install` and `npm pack`, and then install that tarball here.',
  );
  // To an agent, a hook's 2 means "block".
  process.exit(process.argv[2] === 'hook' ? 1 : 2);
});

await main(process.argv.slice(2));
