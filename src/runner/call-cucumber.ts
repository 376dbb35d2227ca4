// One call of Cucumber, in this process.
import path from 'node:path';
import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import {
  type IRunEnvironment,
  type ISupportCodeLibrary,
  loadConfiguration,
  loadSupport,
  runCucumber,
} from '@cucumber/cucumber/api';
import type { Envelope } from '@cucumber/messages';
import type { Env } from '../core/host.js';
import type { ConcurrencyLimits } from '../run/schedule.js';
import { builtFile } from '../system/package-info.js';
import { sideBySide } from './side-by-side.js';

const ENTRY = builtFile('runner/support-entry');
export const SILENT_FORMATTER = pathToFileURL(builtFile('runner/silent-formatter')).href;
const PLUGIN = pathToFileURL(builtFile('runner/pickle-plugin')).href;

export interface CucumberCall {
  paths: string[];
  /** `path:line` of each scenario. */
  order: string[];
  /** For the path of each compiled flow, which of its steps are the library's. */
  flows: Record<string, boolean[]>;
  retry: number;
  worldParameters: object;
  /** How many workers Cucumber itself starts. */
  parallel: number;
  limits?: ConcurrencyLimits;
}

export interface LoadedSupport {
  environment: IRunEnvironment;
  support: ISupportCodeLibrary;
}

/**
 * Cucumber reads every path as a glob, with no way to escape. `?` matches the odd character itself.
 */
export function asGlob(file: string): string {
  return file.replaceAll(path.sep, '/').replace(/[*[\]{}()!@+]/g, '?');
}

/** Loads our hooks and the project's steps. Nothing that Cucumber would print is shown. */
export async function loadSupportCode(cwd: string, env: Env): Promise<LoadedSupport> {
  const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
  const environment = { cwd, env, stdout: silent, stderr: silent };
  const paths = [asGlob(ENTRY)];
  const sources = {
    paths,
    defaultDialect: 'en',
    names: [],
    tagExpression: '',
    order: 'defined' as const,
  };
  return {
    environment,
    support: await loadSupport({ sources, support: { importPaths: paths } }, environment),
  };
}

/** Promises whether Cucumber saw no failure. */
export async function callCucumber(
  { environment, support }: LoadedSupport,
  { paths, order, flows, retry, worldParameters, parallel, limits }: CucumberCall,
  onEnvelope: (envelope: Envelope) => void,
): Promise<boolean> {
  const provided = {
    paths: paths.map(asGlob),
    retry,
    worldParameters: worldParameters as never,
    parallel,
  };
  const { runConfiguration } = await loadConfiguration({ file: false, provided }, environment);
  const formats = {
    ...runConfiguration.formats,
    stdout: SILENT_FORMATTER,
    publish: false as const,
  };
  const plugins = { specifiers: [PLUGIN], options: { order, flows } };
  const run = () =>
    runCucumber(
      { ...runConfiguration, formats, support, plugins },
      environment,
      onEnvelope as never,
    );
  const { success } = await (limits ? sideBySide(limits, run) : run());
  return success;
}
