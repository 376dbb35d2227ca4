export const PACKAGE_NAME = 'cabinet-verify';

const VERSION = String.raw`\d+\.\d+\.\d+(?:-[\w.-]+)?`;

/** Strict, because a version becomes a folder's name. */
export function isVersion(text: string): boolean {
  return new RegExp(`^${VERSION}$`).test(text);
}

export function isBefore(version: string, [major, minor]: [number, number]): boolean {
  const [ownMajor = 0, ownMinor = 0] = version.split('.').map((part) => Number.parseInt(part, 10));
  return ownMajor < major || (ownMajor === major && ownMinor < minor);
}

/** 0.2 has no `cabinet-verify` command, so nothing that `init` writes would run on it. */
export function isTooOld(version: string): boolean {
  return isBefore(version, [0, 3]);
}

/**
 * The version that a dependency's text names: in a tarball's name, a git tag, or a range that stays
 * close to it.
 */
export function versionInSpec(spec: string): string | undefined {
  const patterns = [
    new RegExp(`-(${VERSION})\\.(?:tgz|tar\\.gz)$`),
    /#(?:semver:[~^]?|v)?(\d+\.\d+(?:\.\d+)?)$/,
    /^[~^=]?v?(\d+\.\d+(?:\.\d+)?)(?:\.x|-[\w.-]+)?$/,
  ];
  return patterns.map((pattern) => pattern.exec(spec.trim())?.[1]).find(Boolean);
}
