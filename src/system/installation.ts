// What a package manager may have left undone.
import { createRequire } from 'node:module';
import { errorCode } from '../core/errors.js';

export const CUCUMBER = {
  name: '@cucumber/cucumber',
  range: Number.parseInt(process.versions.node, 10) < 22 ? '^12.9.0' : '^12.9 || ^13',
};

export const USE_NODE_MODULES = 'yarn config set nodeLinker node-modules';

/** Under Yarn's Plug'n'Play our files stay in an archive, where Cucumber cannot find them. */
export const isPlugAndPlay = 'pnp' in process.versions;

/** Yarn installs no peer dependency by itself, and nor does npm with --legacy-peer-deps. */
function hasCucumber(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve(`${CUCUMBER.name}/package.json`));
  } catch (error) {
    if (errorCode(error) === 'MODULE_NOT_FOUND') return false;
    throw error;
  }
}

/** Why walkthroughs cannot run with this installation, and what to do. */
export function installationProblem(): string | undefined {
  if (isPlugAndPlay)
    return `cabinet-verify cannot run under Yarn's Plug'n'Play. Run:\n  ${USE_NODE_MODULES}\n  yarn install`;
  if (hasCucumber()) return undefined;
  return `${CUCUMBER.name} is not installed. Run \`cabinet-verify init\` and then your package manager's install, or add it yourself: npm install -D "${CUCUMBER.name}@${CUCUMBER.range}"`;
}
