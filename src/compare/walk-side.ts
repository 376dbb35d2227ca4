// Runs the walkthroughs of one side of a comparison, in a process that is there for that alone.
import fs from 'node:fs';
import path from 'node:path';
import { loadSettings, type Settings } from '../config/settings.js';
import type { Host } from '../core/host.js';
import { projectPaths } from '../core/project-paths.js';
import { executeRun } from '../run/execute-run.js';
import { Run } from '../run/run.js';
import { offTheRecord } from '../runner/off-the-record.js';
import { runWalkthroughs } from '../runner/run-walkthroughs.js';
import { watchProcess } from '../system/process-events.js';
import type { SideReply, SideRequest, Walked } from './side.js';

function onBase(settings: Settings, { url, copy }: NonNullable<SideRequest['base']>): Settings {
  const { config, context, baseUrl } = settings;
  // The base's set-up may have signed in to the base's app.
  const { storageState } = context;
  const ownState = copy && typeof storageState === 'string' && path.resolve(copy, storageState);
  return {
    ...settings,
    baseUrl: url,
    usualUrl: url === baseUrl ? undefined : baseUrl,
    showsBase: true,
    config: { ...config, webServer: undefined, setup: undefined },
    context: ownState && fs.existsSync(ownState) ? { ...context, storageState: ownState } : context,
  };
}

export async function walkSide(
  host: Host,
  { selection, folder, base }: SideRequest,
): Promise<SideReply> {
  const given = offTheRecord(loadSettings(host), folder);
  // The command that started this process holds the project's own lock.
  const { lock, pending, response } = projectPaths(folder);
  const own = { ...given, paths: { ...given.paths, lock, pending, response }, onlyCaptures: true };
  // Steps may read it.
  if (base) host.env.CABINET_VERIFY_DEV_URL = base.url;
  const run = await Run.open(base ? onBase(own, base) : own, host);
  process.once('disconnect', () => run.stop({ cause: 'could-not-run', message: 'Stopped.' }));
  const stepsHashes = new Map<string, string>();
  run.onEntry((entry) => {
    if (entry.kind === 'scenario-start') stepsHashes.set(entry.scenario, entry.stepsHash);
  });
  const options = { ...selection, retry: 0, loader: 'tsx', command: 'compare' } as const;
  const { results, stop } = await executeRun(run, () => runWalkthroughs(run, options), {
    interrupt: watchProcess(process),
  });
  if (stop || !results) return { error: stop?.message ?? 'The run did not begin.' };
  const walked = results.scenarios.map(
    ({ key, file, line, name, example, variant, rows }): Walked => ({
      ...{ key, file, line, name, example, variant },
      stepsHash: stepsHashes.get(key) ?? '',
      failure: rows.find(({ verdict }) => verdict === 'auto:fail')?.notes ?? undefined,
      screens: rows.flatMap(({ by, checkId, description, evidence }) =>
        by === 'smoke' && evidence ? { checkId, description, evidence } : [],
      ),
    }),
  );
  return { walked };
}
