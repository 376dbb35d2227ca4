// Starts a throwaway JupyterLab on PORT (default 8871), with no login and nothing that calls out.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { environmentFor } from './environment.js';
import { seed } from './seed.js';

const programs = path.join(
  environmentFor(process.env.JUPYTERLAB_VERSION ?? '4.4.10'),
  process.platform === 'win32' ? 'Scripts' : 'bin',
);
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'jupyterlab-'));
const served = path.join(home, 'notes');
const settings = path.join(home, 'settings');
seed(served);

// Autosave would rewrite the notebook after two minutes, under every other scenario that has it
// open.
const documentSettings = path.join(settings, '@jupyterlab/docmanager-extension');
fs.mkdirSync(documentSettings, { recursive: true });
fs.writeFileSync(
  path.join(documentSettings, 'plugin.jupyterlab-settings'),
  JSON.stringify({ autosave: false }),
);

const flags = {
  'ServerApp.ip': '127.0.0.1',
  'ServerApp.port': process.env.PORT ?? 8871,
  'ServerApp.port_retries': 0,
  'ServerApp.root_dir': served,
  'ServerApp.log_level': 'WARN',
  'IdentityProvider.token': '',
  'LabApp.user_settings_dir': settings,
  'LabApp.news_url': 'None',
  'LabApp.extension_manager': 'readonly',
  'LabApp.check_for_updates_class': 'jupyterlab.NeverCheckForUpdate',
};
const server = spawn(
  path.join(programs, 'jupyter-lab'),
  [
    '--no-browser',
    '--allow-root',
    ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
  ],
  {
    stdio: 'inherit',
    env: {
      ...process.env,
      HOME: home,
      USERPROFILE: home,
      PATH: programs + path.delimiter + process.env.PATH,
    },
  },
);
server.on('exit', (code) => {
  fs.rmSync(home, { recursive: true, force: true });
  process.exit(code ?? 0);
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill());
