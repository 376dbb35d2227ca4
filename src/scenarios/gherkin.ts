import { AstBuilder, compile, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import type * as messages from '@cucumber/messages';
import { messageOf, throwProblems, UserError } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import type { Example, Step, Stray, WrittenScenario } from '../core/scenario.js';
import { checkIdOf, checkIn } from './checks.js';
import type { CompiledFlow } from './flows/compile.js';
import { outlineFaults } from './outlines.js';
import { PathHash } from './path-hash.js';
import { Descriptions } from './stray-steps.js';

/** Gherkin, and where it came from. */
export interface GherkinSource {
  /** The file that the user wrote, relative to the project folder. */
  file: string;
  text: string;
  /** The file that holds `text`: `file` itself, or a generated one. */
  path: string;
  /** The user's line for a line of `text`. */
  lineOf(gherkinLine: number): number;
  /** Set when `text` was compiled from a flow. */
  flow?: CompiledFlow;
}

const TOKEN_NAMES: Record<string, string> = {
  FeatureLine: '"Feature:"',
  BackgroundLine: '"Background:"',
  RuleLine: '"Rule:"',
  ScenarioLine: '"Scenario:"',
  ExamplesLine: '"Examples:"',
  StepLine: 'a step',
  TableRow: 'a table row',
  TagLine: 'tags',
  DocStringSeparator: 'a doc string mark (""")',
};

/** Puts the parser's list of token names into words. */
export function describeParseError(message: string): string {
  // It looks like any other space, so the line that the message quotes would seem right.
  const hint = /got '\S+\u00a0/.test(message)
    ? '. A no-break space follows its first word. Use a plain space.'
    : '';
  const worded = message
    .replace(/^\(-?\d+:-?\d+\): /, '')
    .replace(/expected: ((?:#\w+(?:, )?)+?)(?=, got|$)/, (_, tokens: string) => {
      const names = tokens.split(', ').flatMap((token) => TOKEN_NAMES[token.slice(1)] ?? []);
      return `expected ${new Intl.ListFormat('en', { type: 'disjunction' }).format(names)}`;
    });
  return worded + hint;
}

function parse(source: GherkinSource, newId: () => string): messages.GherkinDocument {
  try {
    return new Parser(new AstBuilder(newId), new GherkinClassicTokenMatcher()).parse(source.text);
  } catch (thrown) {
    type Located = Error & { location?: messages.Location; errors?: Located[] };
    const errors = (thrown as Located).errors ?? [];
    const problems = (errors.length > 0 ? errors : [thrown as Located]).map(
      (error) =>
        `${source.file}:${source.lineOf(error.location?.line ?? 1)} not valid Gherkin: ${describeParseError(messageOf(error))}`,
    );
    throw new UserError(problems.join('\n'));
  }
}

function filledIn(text: string, example: Example): string {
  return Object.entries(example).reduce(
    (result, [column, value]) => result.split(`<${column}>`).join(value),
    text,
  );
}

/**
 * Pickles keep only the ids of their nodes. Keywords, lines and example rows are found through
 * these.
 */
function indexNodes(feature: messages.Feature, descriptions: Descriptions | undefined) {
  const steps = new Map<string, { keyword: string; line: number; inBackground: boolean }>();
  const places = new Map<
    string,
    { line: number; enclosing: number[]; strays: Stray[]; example?: Example }
  >();
  const visit = (
    children: readonly messages.FeatureChild[],
    enclosing: number[],
    outerStrays: Stray[],
  ) => {
    const sharedStrays = [...outerStrays];
    for (const { background, scenario, rule } of children) {
      if (background) sharedStrays.push(...(descriptions?.straysIn(background) ?? []));
      if (rule)
        visit(
          rule.children,
          [...enclosing, rule.location.line],
          [...sharedStrays, ...(descriptions?.straysIn(rule) ?? [])],
        );
      for (const { id, keyword, location } of (background ?? scenario)?.steps ?? []) {
        steps.set(id, {
          keyword: keyword.trim(),
          line: location.line,
          inBackground: background !== undefined,
        });
      }
      if (!scenario) continue;
      const ownLines = [
        ...enclosing,
        scenario.location.line,
        ...scenario.steps.map((step) => step.location.line),
      ];
      const strays = [...sharedStrays, ...(descriptions?.straysIn(scenario) ?? [])];
      places.set(scenario.id, { line: scenario.location.line, enclosing: ownLines, strays });
      for (const { tableHeader, tableBody, location } of scenario.examples) {
        for (const row of tableBody) {
          const cells = row.cells.map((cell, index) => [
            tableHeader?.cells[index]?.value ?? '',
            cell.value,
          ]);
          const lines = [...ownLines, location.line, row.location.line];
          const example: Example = Object.fromEntries(cells);
          const filled = strays.map((stray) =>
            stray.text.includes('<') ? { ...stray, text: filledIn(stray.text, example) } : stray,
          );
          places.set(row.id, {
            line: row.location.line,
            enclosing: lines,
            strays: filled,
            example,
          });
        }
      }
    }
  };
  visit(feature.children, [feature.location.line], descriptions?.straysIn(feature) ?? []);
  return { steps, places };
}

function stepsOf(
  pickle: messages.Pickle,
  nodes: ReturnType<typeof indexNodes>,
  source: GherkinSource,
) {
  const background = new PathHash();
  const own = new PathHash();
  const steps = pickle.steps.map(({ text, argument, astNodeIds }): Step => {
    const {
      keyword = '*',
      line = 1,
      inBackground = false,
    } = nodes.steps.get(astNodeIds[0] ?? '') ?? {};
    const table = argument?.dataTable?.rows.map((row) => row.cells.map((cell) => cell.value));
    const path = inBackground ? background : own;
    path.add({ keyword, text, docString: argument?.docString?.content, table });
    return {
      keyword,
      text,
      line: source.lineOf(line),
      checkId: checkIdOf(text),
      pathHash: path.value,
      background: inBackground || background.isEmpty ? '' : background.value,
      check: checkIn(text),
      ...source.flow?.lines[line - 1]?.step,
    };
  });
  return { steps, stepsHash: shortHash(`${background.value} ${own.value}`) };
}

/** One scenario for each pickle, as Cucumber will run them. */
export function scenariosIn(source: GherkinSource): WrittenScenario[] {
  let ids = 0;
  const newId = () => String(ids++);
  const document = parse(source, newId);
  if (!document.feature) return [];
  const descriptions = source.flow ? undefined : new Descriptions(document.feature, source.text);
  const faults = [...(descriptions?.faults() ?? []), ...outlineFaults(document.feature)];
  throwProblems(
    faults.map(({ line, problem }) => `${source.file}:${source.lineOf(line)} ${problem}`),
  );
  const feature = document.feature.name;
  const nodes = indexNodes(document.feature, descriptions);
  const namesakes = new Map<string, number>();
  return compile(document, source.file, newId).map((pickle) => {
    const {
      line = 1,
      enclosing = [],
      strays = [],
      example = null,
    } = nodes.places.get(pickle.astNodeIds.at(-1) ?? '') ?? {};
    const exampleKey = example ? shortHash(JSON.stringify(Object.entries(example).sort())) : '';
    const name = `${source.file}\n${pickle.name}\n${exampleKey}`;
    namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
    const tags = [...new Set(pickle.tags.map((tag) => tag.name))];
    // The tag nearest the scenario comes last, and wins.
    const roleTag = pickle.tags.findLast((tag) => tag.name.startsWith('@as-'));
    return {
      key: shortHash(`${name}\n${namesakes.get(name)}`),
      file: source.file,
      line: source.lineOf(line),
      selectors: enclosing.map(source.lineOf),
      feature,
      name: pickle.name,
      tags,
      role: roleTag?.name.slice('@as-'.length) || 'unknown',
      example,
      exampleKey,
      ...stepsOf(pickle, nodes, source),
      strays,
      gherkin: { path: source.path, line },
      ...(source.flow && { flow: { baseUrl: source.flow.baseUrl } }),
    };
  });
}
