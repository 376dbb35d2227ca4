const FREE = '@free and not @manual';

/** The tag filter of each script that runs walkthroughs. */
const TAGS: Record<string, string | undefined> = {
  verify: FREE,
  'verify:cheap': '(@free or @api-small) and not @manual',
  'verify:full': 'not @manual',
  'verify:manual': '@manual',
  'verify:scenario': undefined,
  'verify:demo': FREE,
};

const tagFlag = (tags: string | undefined) => (tags ? ['--tags', `"${tags}"`] : []);
const demoFlag = (name: string) => (name === 'verify:demo' ? ['--demo'] : []);

export const SCRIPTS: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(TAGS).map(([name, tags]) => [
      name,
      ['cabinet-verify run', ...demoFlag(name), ...tagFlag(tags)].join(' '),
    ]),
  ),
  preflight: 'cabinet-verify preflight',
  'report:last': 'cabinet-verify report last',
  'report:status': 'cabinet-verify report status',
  'install:browsers': 'cabinet-verify install --browsers',
};

/** A shell line's words, with their quotes, and the operators between its commands. */
const WORD = /&&|\|\||[;|&]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|[^\s"'\\;|&])+/gs;
const OPERATOR = /^(&&|\|\||[;|&])$/;
const CUCUMBER = /(^|\/)cucumber-js$|\/bin\/cucumber\.js$/;
/** What sets variables for the program after it. */
const WRAPPER = /^(cross-env|env|dotenv|env-cmd)$/;
/** What only starts Cucumber, or gives it a loader. */
const LAUNCHER = /^(node|npx|tsx|ts-node|pnpm|yarn)$/;
const CARRIED_FLAGS = /^(--tags|-t|--name|-n|--retry)$/;
/** Loading and printing are the command's own job now, and the project stays serial. */
const DROPPED_FLAGS =
  /^(--import|-i|--require|-r|--require-module|--loader|-l|--format|-f|--format-options|--parallel)$/;
const DROPPED_SWITCHES = /^(--exit|--force-exit|--publish-quiet|--strict|--backtrace|-b|--)$/;

/** cmd.exe knows only double quotes. */
function portableQuotes(word: string): string {
  return word.replace(/^'([^'"$`\\]*)'$/, '"$1"');
}

/** Cucumber's arguments as `run` takes them. Undefined if one has no counterpart. */
function runArguments(given: readonly string[]): string[] | undefined {
  const words = given.flatMap((word) => /^(--[\w-]+)=(.+)$/s.exec(word)?.slice(1) ?? word).map(portableQuotes);
  const carried: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!word.startsWith('-')) carried.push(word);
    else if (CARRIED_FLAGS.test(word)) carried.push(word, ...words.splice(0, 1));
    else if (DROPPED_FLAGS.test(word)) {
      const value = words.shift() ?? '';
      if (/^"?junit:/.test(value)) carried.push('--format', value);
    } else if (!DROPPED_SWITCHES.test(word)) return undefined;
  }
  return carried;
}

/** A script's commands as words, with each operator between them as a command of its own. */
function commandsOf(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of script.match(WORD) ?? []) {
    if (OPERATOR.test(word)) commands.push([word], []);
    else commands.at(-1)?.push(word);
  }
  return commands;
}

/** Where Cucumber's name stands in a command that starts it, or -1. */
function cucumberAt(words: readonly string[]): number {
  const program = words.find((word) => !/^\w+=/.test(word)) ?? '';
  const mayStartIt = [CUCUMBER, WRAPPER, LAUNCHER].some((pattern) => pattern.test(program));
  return mayStartIt ? words.findIndex((word) => CUCUMBER.test(word)) : -1;
}

/** One command of a script. Undefined if it starts Cucumber in a way that cannot be carried over. */
function convertCommand(name: string, words: readonly string[]): readonly string[] | undefined {
  const at = cucumberAt(words);
  if (at < 0) return words;
  const launcher = words.slice(0, at).findIndex((word) => LAUNCHER.test(word));
  const before = words.slice(0, launcher < 0 ? at : launcher).filter((word) => !word.startsWith('NODE_OPTIONS='));
  const args = runArguments(words.slice(at + 1));
  if (!args) return undefined;
  const hasTags = args.includes('--tags') || args.includes('-t');
  // Without tags of its own, such a script left the filter to Cucumber's config file, which `run` does not read.
  const defaults = [...demoFlag(name), ...(hasTags ? [] : tagFlag(TAGS[name]))];
  const isBareWrapper = before.length === 1 && before[0] === 'cross-env';
  return [...(isBareWrapper ? [] : before), 'cabinet-verify', 'run', ...defaults, ...args];
}

export function startsCucumber(script: string): boolean {
  return !script.includes('cabinet-verify/register') && commandsOf(script).some((words) => cucumberAt(words) >= 0);
}

/**
 * A 0.2 script with `cabinet-verify run` in place of `cucumber-js`. Its other commands, variables, paths and tags stay.
 * Undefined when that cannot be done without a guess.
 */
export function convertScript(name: string, script: string): string | undefined {
  const commands = commandsOf(script);
  const isFullyRead = commands.flat().join('').replace(/\s/g, '') === script.replace(/\s/g, '');
  if (!isFullyRead || /[`\n]|\$\(/.test(script)) return undefined;
  const converted = commands.map((command) => convertCommand(name, command));
  const line = converted.flat().join(' ');
  return converted.includes(undefined) || startsCucumber(line) ? undefined : line;
}
