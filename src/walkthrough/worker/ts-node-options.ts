/** ts-node needs settings that fit Node, which a project's own tsconfig (for a bundler, say) often lacks. */
export function tsNodeOptions(projectDir: string, typescriptMajor: number) {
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
