import { createRequire } from 'node:module';
import path from 'node:path';

/**
 * ts-node needs settings that fit Node, which a project's own tsconfig (for a bundler, say) often
 * lacks.
 */
function tsNodeOptions(projectDir: string, typescriptMajor: number) {
  return {
    cwd: projectDir,
    skipProject: true,
    transpileOnly: true,
    experimentalResolver: true,
    experimentalSpecifierResolution: 'node' as const,
    compilerOptions: {
      module: 'NodeNext',
      moduleResolution: 'NodeNext',
      target: 'ES2022',
      esModuleInterop: true,
      ...(typescriptMajor >= 6 ? { ignoreDeprecations: '6.0' } : {}),
    },
  };
}

/** Registers the project's own ts-node on this thread. */
export function startTsNode(projectDir: string, typescriptMajor: number) {
  const tsNode = createRequire(path.join(projectDir, 'package.json'))('ts-node');
  // From Node 22 on, its start gets a deprecation warning that no user can act on.
  const { noDeprecation } = process;
  Reflect.set(process, 'noDeprecation', true);
  try {
    return { tsNode, service: tsNode.register(tsNodeOptions(projectDir, typescriptMajor)) };
  } finally {
    Reflect.set(process, 'noDeprecation', noDeprecation);
  }
}
