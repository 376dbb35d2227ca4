// What the arguments of `playwright test` say about the run. An unknown one counts as a filter.

/** These take a value, and leave the choice of tests alone. */
const SETTINGS =
  /^(?:-[cj]|--(?:add-reporter|config|global-timeout|last-failed-file|max-failures|output|repeat-each|reporter|retries|shard|timeout|trace|tsconfig|update-source-method|workers))$/;
const SWITCHES =
  /^(?:-x|--(?:fail-on-flaky-tests|forbid-only|fully-parallel|headed|ignore-snapshots|pass-with-no-tests|quiet))$/;

export interface CommandLine {
  config?: string;
  tsconfig?: string;
  shard?: { index: number; total: number };
  /** The arguments that may leave tests out, apart from `--shard`. */
  filters: string[];
}

export function readCommandLine(args: readonly string[]): CommandLine {
  const values = new Map<string, string | undefined>();
  const filters: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    const [, name = '', value] = /^(--[^=]+|-\w)(?:=?(.+))?$/s.exec(arg) ?? [];
    if (SETTINGS.test(name)) values.set(name, value ?? args[++at]);
    else if (!SWITCHES.test(arg)) filters.push(arg);
  }
  const [index, total] = values.get('--shard')?.split('/').map(Number) ?? [];
  return {
    config: values.get('--config') ?? values.get('-c'),
    tsconfig: values.get('--tsconfig'),
    shard: index && total ? { index, total } : undefined,
    filters,
  };
}
