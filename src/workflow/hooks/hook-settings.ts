import path from 'node:path';
import { workTreeRoot } from '../../config/project-dir.js';
import type { WorkflowConfig } from '../../config/workflow.js';
import { CONFIG_FILE, portablePath } from '../../core/project-paths.js';
import { readJsonIfValid, statIfPresent } from '../../system/files.js';
import { PACKAGE_ROOT } from '../../system/package-info.js';
import type { Conversation } from './conversation.js';
import { stateFolder, writeState } from './state.js';

const CACHE = 'settings.json';

/** The little that a hook must know to tell that it has nothing to do. */
interface HookSettings extends WorkflowConfig {
  /** The globs that have after-edit commands. */
  editGlobs: string[];
}

interface Cached {
  /** The files that it was read from, relative to the project folder. */
  sources: string[];
  stamp: string;
  settings: HookSettings;
}

/** Covers our own package.json too, since another version may have other defaults. */
function stampOf(projectDir: string, sources: readonly string[]): string {
  const files = [
    path.join(PACKAGE_ROOT, 'package.json'),
    ...sources.map((file) => path.resolve(projectDir, file)),
  ];
  return files
    .map(statIfPresent)
    .map((stats) => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`)
    .join();
}

async function readAfresh(projectDir: string): Promise<Cached> {
  const [{ readConfig }, { readGateConfig, WORKFLOW_CONFIG_FILE }] = await Promise.all([
    import('../../config/settings.js'),
    import('../../config/gate-config.js'),
  ]);
  const sources = [
    CONFIG_FILE,
    portablePath(projectDir, path.join(workTreeRoot(projectDir), WORKFLOW_CONFIG_FILE)),
  ];
  // Taken first: a file that changes while it is read must not be cached under its new content.
  const stamp = stampOf(projectDir, sources);
  const { workflow } = readConfig(projectDir);
  const { enabled, commands } = readGateConfig(projectDir).validation.afterFileEdit;
  return {
    sources,
    stamp,
    settings: { ...workflow, editGlobs: enabled ? Object.keys(commands) : [] },
  };
}

/** The settings for a turn that is under way: its enforcement is what it began with. */
export async function turnSettings(
  projectDir: string,
  conversation: Conversation | undefined,
): Promise<HookSettings> {
  const settings = await hookSettings(projectDir);
  return { ...settings, enforcement: conversation?.enforcement ?? settings.enforcement };
}

/** Checks the config files when they have changed, and otherwise loads no validator. */
export async function hookSettings(projectDir: string): Promise<HookSettings> {
  const cached = readJsonIfValid(path.join(stateFolder(projectDir), CACHE)) as
    | Partial<Cached>
    | null
    | undefined;
  if (
    cached?.settings &&
    Array.isArray(cached.sources) &&
    cached.stamp === stampOf(projectDir, cached.sources)
  ) {
    return cached.settings;
  }
  const fresh = await readAfresh(projectDir);
  try {
    writeState(projectDir, CACHE, fresh);
  } catch {
    // Without the cache, the next hook is only slower.
  }
  return fresh.settings;
}
