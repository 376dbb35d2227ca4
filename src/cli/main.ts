// This file imports nothing up front: an agent's every tool call starts `hook`, and pays for
// whatever is loaded.

async function readEvent(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  if (!process.stdin.isTTY) for await (const chunk of process.stdin) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Always 0. To Claude Code a 2 means "block", and on a prompt it erases what the user typed. */
async function runHook(args: string[]): Promise<number> {
  const { answerHook } = await import('../workflow/hooks/hook.js');
  process.stdout.write(await answerHook(args, readEvent, process.env));
  return 0;
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}

/** Flags in, exit code out. */
export async function runCommandLine(args: string[]): Promise<number> {
  // A reader that has gone (`| head`) is no reason to stop.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const [command, ...rest] = args;
  const isHook = command === 'hook' && !['--help', '-h'].includes(rest.join(' '));
  const exitCode = isHook
    ? await runHook(rest)
    : await (await import('./program.js')).runProgram(args);
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  return exitCode;
}

/** It ends the process, because a project's steps may have left timers or sockets open. */
export async function main(args: string[]): Promise<never> {
  process.exit(await runCommandLine(args));
}
