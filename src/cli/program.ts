import { Command, CommanderError } from 'commander';
import type { Settings } from '../config/settings.js';
import { explain } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { hostOf } from '../core/host.js';
import { redactor, secretsIn } from '../core/redact.js';
import { packageVersion } from '../system/package-info.js';
import { watchProcess, withoutEarlySuccess, withWholeOutput } from '../system/process-events.js';
import { Terminal } from '../system/terminal.js';
import { COMMANDS } from './command-list.js';
import type { Context, DefineCommand } from './context.js';

const redact = (text: string) => redactor(secretsIn(process.env))(text);

/** What a command has told so far. */
interface Told {
  hasJson: boolean;
  error?: string;
}

function createContext(told: Told): Context {
  const host = hostOf(process);
  const stderr = new Terminal(host.stderr, host.env);
  let settings: Settings | undefined;
  let interrupt: AbortSignal | undefined;
  return {
    host,
    stdout: new Terminal(host.stdout, host.env),
    stderr,
    async settings() {
      settings ??= (await import('../config/settings.js')).loadSettings(host);
      return settings;
    },
    interrupt() {
      interrupt ??= watchProcess(process);
      return interrupt;
    },
    json(value) {
      told.hasJson = true;
      host.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
    },
    error(message) {
      told.error ??= message;
      stderr.text(message, { paint: stderr.c.red });
    },
    exitCode: EXIT.passed,
  };
}

async function runCommand(args: string[], context: Context, told: Told): Promise<number> {
  const program = new Command('cabinet-verify')
    .description('Walk through an app in a real browser, and record every check and verdict.')
    .version(packageVersion())
    .commandsGroup('Help:')
    .helpCommand('help [command]', "show a command's arguments and options")
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const [wanted, ...rest] = args[0] === 'help' ? args.slice(1) : args;
  // Commander's own `help` knows no subcommands, and does not say when a name is unknown.
  const isKnown = COMMANDS.some(({ name }) => name === wanted);
  const words =
    args[0] === 'help' && wanted ? [wanted, ...(isKnown ? [...rest, '--help'] : [])] : args;
  for (const { name, group, summary } of COMMANDS) {
    const command = program.command(name).description(summary).helpGroup(group);
    if (name !== wanted) continue;
    // The bundler makes a chunk of each file that this could name.
    const { define }: { define: DefineCommand } = await import(`./commands/${name}.ts`);
    define(command, context);
  }
  try {
    await program.parseAsync(words, { from: 'user' });
    return context.exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    told.error = redact(error.message.replace(/^error: /, ''));
    return error.exitCode === 0 ? EXIT.passed : EXIT.couldNotRun;
  }
}

/** From the arguments themselves, since they may be what is wrong. */
function asksForJson(args: string[]): boolean {
  return args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).includes('--json');
}

/** Runs the command that the arguments name, and gives its exit code. */
export async function runProgram(args: string[]): Promise<number> {
  const told: Told = { hasJson: false };
  const context = createContext(told);
  const work = () => withWholeOutput(process, () => runCommand(args, context, told));
  const exitCode = await withoutEarlySuccess(process, work).catch((error) => {
    const message =
      explain(error) ??
      `cabinet-verify has hit a bug of its own. Please report it with this:\n${error?.stack ?? error}`;
    context.error(redact(message));
    return EXIT.couldNotRun;
  });
  if (exitCode !== EXIT.passed && !told.hasJson && asksForJson(args))
    context.json({
      error: told.error ?? 'The command did not succeed. Standard error says why.',
      exitCode,
    });
  return exitCode;
}
