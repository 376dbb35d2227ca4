import fs from 'node:fs';
import type { Settings } from '../config/settings.js';
import { explain } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { hostOf } from '../core/host.js';
import { redactor, secretsIn } from '../core/redact.js';
import { packageVersion } from '../system/package-info.js';
import { watchProcess, withoutEarlySuccess, withWholeOutput } from '../system/process-events.js';
import { Terminal } from '../system/terminal.js';
import type { Context, DefineCommand } from './context.js';

const COMMANDS = new URL('./commands/', import.meta.url);
/** Help lists these first, in this order, and then the rest by name. */
const FIRST_IN_HELP = ['run', 'list', 'report', 'pending', 'answer'];

function commandNames(): string[] {
  const names = fs.readdirSync(COMMANDS).flatMap((file) => /^([a-z-]+)\.js$/.exec(file)?.[1] ?? []);
  return [...new Set([...FIRST_IN_HELP, ...names.sort()])];
}

function createContext(): Context {
  const host = hostOf(process);
  let settings: Settings | undefined;
  let interrupt: AbortSignal | undefined;
  return {
    host,
    stdout: new Terminal(host.stdout, host.env),
    stderr: new Terminal(host.stderr, host.env),
    async settings() {
      settings ??= (await import('../config/settings.js')).loadSettings(host);
      return settings;
    },
    interrupt() {
      interrupt ??= watchProcess(process);
      return interrupt;
    },
    json: (value) => void host.stdout.write(`${JSON.stringify(value, null, 2)}\n`),
    exitCode: EXIT.passed,
  };
}

async function runCommand(args: string[], context: Context): Promise<number> {
  const { Command, CommanderError } = await import('commander');
  const program = new Command('cabinet-verify')
    .description('Walk through an app in a real browser, and record every check and verdict.')
    .version(packageVersion())
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const names = commandNames();
  for (const name of names.includes(args[0] ?? '') ? args.slice(0, 1) : names) {
    const { define }: { define: DefineCommand } = await import(new URL(`${name}.js`, COMMANDS).href);
    define(program.command(name), context);
  }
  try {
    await program.parseAsync(args, { from: 'user' });
    return context.exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.passed : EXIT.couldNotRun;
  }
}

/** Runs the command that the arguments name, and gives its exit code. */
export function runProgram(args: string[]): Promise<number> {
  const context = createContext();
  const work = () => withWholeOutput(process, () => runCommand(args, context));
  return withoutEarlySuccess(process, work).catch((error) => {
    const message =
      explain(error) ??
      `cabinet-verify has hit a bug of its own. Please report it with this:\n${error?.stack ?? error}`;
    context.stderr.text(redactor(secretsIn(process.env))(message), { paint: context.stderr.c.red });
    return EXIT.couldNotRun;
  });
}
