import { globSync } from 'tinyglobby';

const FOLDERS = ['support', 'steps'];
const IGNORE = ['**/*.d.{ts,mts,cts}', '**/*.{test,spec}.*', '**/node_modules/**'];

/** The project's own code, in the order in which it is loaded. */
export function stepFiles(projectDir: string): string[] {
  return FOLDERS.flatMap((folder) =>
    globSync(`${folder}/**/*.{ts,mts,cts,js,mjs,cjs}`, { cwd: projectDir, ignore: IGNORE }).sort(),
  );
}
