import picomatch from 'picomatch';

/**
 * `file` is relative to the repository root. A glob with no `/` matches a file's name in any
 * folder.
 */
export function matchesGlob(glob: string, file: string): boolean {
  return picomatch(glob, { dot: true, basename: !glob.includes('/') })(file);
}
