// Runs commands in warm processes (see warm-process.mjs). `REAL_PROCESSES=1` starts a new process
// for each instead.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { cleanEnv } from './command.js';
import { V8_FLAGS } from './v8-flags.js';

/**
 * Those of this test worker that are between two commands. The last one has the browser, if any
 * has.
 */
const idle = [];

function warmProcess() {
  const child = fork(path.join(import.meta.dirname, 'warm-process.mjs'), {
    env: cleanEnv(),
    execArgv: V8_FLAGS,
    silent: true,
  });
  child.stdout.setEncoding('utf8');
  child.stderr.setEncoding('utf8');
  child.on('exit', () => idle.includes(child) && idle.splice(idle.indexOf(child), 1));
  return child;
}

/** Like `start` for the cabinet-verify command, with `done`, `seen` and `hasEnded` alone. */
export function startWarm(args, { cwd, env, input }) {
  const child = idle.pop() ?? warmProcess();
  const end = randomUUID();
  const seen = { stdout: '', stderr: '', output: '' };
  let ended = false;
  const read = (stream) =>
    new Promise((resolve) => {
      const onData = (text) => {
        seen[stream] += text;
        seen.output += text;
        if (!seen[stream].includes(end)) return;
        for (const name of [stream, 'output']) seen[name] = seen[name].replace(end, '');
        child[stream].off('data', onData);
        resolve();
      };
      child[stream].on('data', onData);
    });
  const finished = Promise.all([
    new Promise((resolve) => child.once('message', resolve)),
    read('stdout'),
    read('stderr'),
  ]);
  const done = new Promise((resolve) => {
    const finish = (exitCode, signal) => {
      ended = true;
      child.off('close', finish);
      resolve(
        Object.defineProperty({ exitCode, signal, ...seen }, 'json', {
          get: () => JSON.parse(seen.stdout),
        }),
      );
    };
    // A step may end the process, and its exit code is then the command's.
    child.on('close', finish);
    void finished.then(([{ exitCode, isReusable }]) => {
      if (isReusable) idle.push(child);
      else child.disconnect();
      finish(exitCode, null);
    });
  });
  onTestFinished(() => void (ended || child.kill('SIGKILL')));
  child.send({
    args,
    cwd,
    env,
    input: input === undefined ? undefined : [...Buffer.from(input)],
    end,
  });
  return { done, seen, hasEnded: () => ended };
}
