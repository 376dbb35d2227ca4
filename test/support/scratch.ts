import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** One temporary folder for all test projects, removed at the end. */
export default function setup() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cv-test-')));
  process.env.TEST_SCRATCH = folder;
  return () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
