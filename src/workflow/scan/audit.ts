import path from 'node:path';
import * as z from 'zod';
import { decodeText } from '../../core/encoding.js';
import { orUndefined } from '../../core/errors.js';
import type { Env } from '../../core/host.js';
import { portablePath } from '../../core/project-paths.js';
import { duration, oneLine } from '../../core/text.js';
import { readIfPresent, statIfPresent } from '../../system/files.js';
import { runCommand } from '../../system/subprocess.js';
import { lineAt, type ScanFinding, type Severity } from './finding.js';

export interface AuditOptions {
  env: Env;
  signal?: AbortSignal;
}

const TIMEOUT_MS = 60_000;
const SEVERITY: Record<string, Severity> = {
  critical: 'critical',
  high: 'high',
  moderate: 'medium',
};

const advisory = z.object({
  title: z.string(),
  severity: z.string(),
  range: z.string(),
  url: z.string().nullish(),
});
const reportSchema = z.object({
  vulnerabilities: z.record(
    z.string(),
    // A name under `via` is a dependency, which has an entry of its own.
    z.object({ via: z.array(z.union([z.string(), advisory])), nodes: z.array(z.string()) }),
  ),
  metadata: z.object({}),
});
const failureSchema = z.object({
  message: z.string().optional(),
  error: z.object({ summary: z.string() }).optional(),
});

export function lockFileIn(folder: string): string | undefined {
  return ['npm-shrinkwrap.json', 'package-lock.json']
    .map((name) => path.join(folder, name))
    .find(statIfPresent);
}

/**
 * The findings for the packages of one folder, or why there is no telling. Findings name files from
 * `root`.
 */
export async function audit(
  root: string,
  folder: string,
  options: AuditOptions,
): Promise<ScanFinding[] | { failed: string }> {
  const lockFile = lockFileIn(folder);
  if (!lockFile) return { failed: 'there is no package-lock.json' };
  const npm = { ...options, cwd: folder, timeoutMs: TIMEOUT_MS };
  let stdout = '';
  const onOutput = (text: string, stream: string) => {
    if (stream === 'stdout') stdout += text;
  };
  const result = await runCommand(
    'npm audit --json --audit=true --fetch-retries=0 --no-update-notifier',
    {
      ...npm,
      onOutput,
    },
  );
  if (result.timedOut) return { failed: `it gave no answer in ${duration(TIMEOUT_MS)}` };
  const json: unknown = orUndefined(() => JSON.parse(stdout));
  const report = reportSchema.safeParse(json).data;
  if (!report) {
    const failure = failureSchema.safeParse(json).data;
    const reason =
      failure?.message || failure?.error?.summary || result.output.trim() || 'npm gave no report';
    return {
      failed: oneLine(reason)
        .replace(/\/\/[^/@\s]*@/g, '//')
        .slice(0, 200),
    };
  }
  const vulnerable = Object.entries(report.vulnerabilities);
  // Offline, npm asks nobody and reports no vulnerabilities.
  if (
    vulnerable.length === 0 &&
    /^true$/m.test((await runCommand('npm config get offline', npm)).output)
  ) {
    return { failed: 'npm is set to work offline' };
  }
  const lock = decodeText(readIfPresent(lockFile) ?? Buffer.alloc(0));
  return vulnerable.flatMap(([name, { via, nodes }]) =>
    via
      .filter((cause) => typeof cause !== 'string')
      .map(({ title, severity, range, url }) => ({
        file: portablePath(root, lockFile),
        line: lineAt(lock, lock.indexOf(`"${nodes[0]}"`)),
        severity: SEVERITY[severity] ?? 'low',
        rule: 'dependency',
        message: oneLine(`${name} ${range}: ${title}${url ? ` (${url})` : ''}`),
      })),
  );
}
