import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/**
 * The conda environment that holds this release of JupyterLab. micromamba makes it at the first
 * use.
 */
export function environmentFor(version: string): string {
  const folder = path.join(os.tmpdir(), `cabinet-verify-jupyterlab-${version}`);
  const ready = path.join(folder, 'ready');
  if (fs.existsSync(ready)) return folder;
  fs.rmSync(folder, { recursive: true, force: true });
  const packages = [`jupyterlab=${version}`, 'python=3.12'];
  execFileSync(
    'micromamba',
    ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages],
    {
      stdio: 'inherit',
    },
  );
  fs.writeFileSync(ready, '');
  return folder;
}
