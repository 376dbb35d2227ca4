// Module hooks that load ES modules through the project's ts-node. Node runs this file on its
// loader thread.
import type { LoadHook, ResolveHook } from 'node:module';
import { startTsNode } from './ts-node-service.js';

let hooks: { resolve: ResolveHook; load: LoadHook };

export function initialize({
  projectDir,
  typescript,
}: {
  projectDir: string;
  typescript: number;
}): void {
  const { tsNode, service } = startTsNode(projectDir, typescript);
  hooks = tsNode.createEsmHooks(service);
}

// ts-node's resolver is a copy of an old Node's, so packages are left to Node's own.
export const resolve: ResolveHook = (specifier, context, next) =>
  /^(\.|file:)/.test(specifier)
    ? hooks.resolve(specifier, context, next)
    : next(specifier, context);

export const load: LoadHook = (url, context, next) =>
  /\.[cm]?ts$/.test(url) ? hooks.load(url, context, next) : next(url, context);
