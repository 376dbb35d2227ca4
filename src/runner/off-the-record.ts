// For commands that run walkthroughs only to look at the app. What they do must reach neither the
// ledger nor the status of any check.
import { yamlLine } from '../browser/naming/written.js';
import type { Settings } from '../config/settings.js';
import { projectPaths } from '../core/project-paths.js';

/** The settings of a smoke run that writes all its files into `folder`. */
export function offTheRecord(settings: Settings, folder: string): Settings {
  const { reports, screenshots, traces, downloads, progress } = projectPaths(folder);
  return {
    ...settings,
    paths: { ...settings.paths, reports, screenshots, traces, downloads, progress },
    smoke: true,
    skipFreshPasses: false,
    pauseOnFail: false,
    headless: true,
  };
}

/** Text from an app as a value in a flow, where `${NAME}` would read a variable. */
export function literal(text: string): string {
  return yamlLine(text.replace(/\$\{[A-Za-z_]\w*\}/g, '$$$&'));
}
