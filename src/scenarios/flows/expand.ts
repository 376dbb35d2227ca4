import path from 'node:path';
import { isUserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { didYouMean } from '../../core/suggest.js';
import { mapValues, namesRemembered } from './phrases.js';
import { encode, type Scope, TooLarge } from './quoting.js';
import { type Flow, type FlowStep, readFlow } from './read-flow.js';
import type { Notes } from './schema.js';
import { excerpt, type Problems, type Report } from './tree.js';
import { Mismatch } from './verbs/define.js';
import { type Phrase, toPhrase, VERBS } from './verbs/index.js';

/** How the compiler reaches files. Paths are relative to the project folder, with `/`. */
export interface FlowFiles {
  read(file: string): string;
  exists(file: string): boolean;
}

export interface ExpandedStep {
  /** With its values encoded. */
  phrase: Phrase;
  /** Its line in the flow that is run: for an included step, the line of the `include`. */
  line: number;
  /** Where an included step is written. */
  origin?: { file: string; line: number };
  id?: string;
  /** The ids of the includes that it came through, each with a `.` after it. */
  idPrefix: string;
  /** The descriptions of the includes that start here, and then its own. */
  notes: Notes[];
  takesFirstMatch: boolean;
}

type Include = Extract<FlowStep, { verb: 'include' }>;

interface Frame {
  flow: Flow;
  scope: Scope;
  /** The files that led here, this one last. */
  chain: string[];
  line?: number;
  idPrefix: string;
  timeoutMs?: number;
  role?: string;
}

const EXTENSIONS = ['', '.yaml', '.yml', '.json'];

/** Turns a flow into one list of library steps, with includes in place and parameters filled in. */
export class Expansion {
  readonly steps: ExpandedStep[] = [];
  private readonly flows = new Map<string, Flow | undefined>();
  private pendingNotes: Notes[] = [];
  private visited = 0;
  private size = 0;
  /** Steps that were left out because of a problem. */
  private faults = 0;

  constructor(
    private readonly files: FlowFiles,
    private readonly problems: Problems,
  ) {}

  load(file: string): Flow | undefined {
    if (!this.flows.has(file)) {
      const report = this.problems.in(file);
      const flow = readFlow(file, this.files.read(file), report);
      if (flow) reportRepeatedIds(flow, report);
      this.flows.set(file, flow);
    }
    return this.flows.get(file);
  }

  expand(flow: Flow): void {
    const columns = [...(flow.examples[0]?.cells.keys() ?? [])];
    const bindings = new Map(columns.map((column) => [column, `<${column}>`]));
    const limit = `past the limit of ${LIMITS.flowSteps} steps or 5 MB, with includes and examples written out. Split the flow.`;
    try {
      this.walk({
        flow,
        scope: { bindings, columns },
        chain: [flow.file],
        idPrefix: '',
        role: flow.role,
      });
      if (this.steps.length * flow.examples.length > LIMITS.flowSteps) throw new TooLarge();
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      this.problems.in(flow.file)({ line: flow.line, column: 1 }, limit);
    }
  }

  private encode(value: string, scope: Scope): string {
    const encoded = encode(value, scope);
    this.size += encoded.length;
    if (this.size > LIMITS.inputFileBytes) throw new TooLarge();
    return encoded;
  }

  private walk(frame: Frame): void {
    const report = this.problems.in(frame.flow.file);
    if (!frame.flow.isWhole) this.faults++;
    for (const step of frame.flow.steps) {
      if (++this.visited > LIMITS.flowSteps) throw new TooLarge();
      if (step.verb === 'include') this.include(step, frame, report);
      else this.add(step, frame, report);
    }
  }

  private add(step: Exclude<FlowStep, Include>, frame: Frame, report: Report): void {
    const { flow, scope, idPrefix } = frame;
    try {
      const written = toPhrase(step, frame.role);
      const taken = namesRemembered(written).find((name) => scope.bindings.has(name));
      if (taken)
        throw new Mismatch(
          `would remember "${taken}", which is a column or a parameter here. Use another name`,
        );
      const encodeValue = (value: string) => this.encode(value, scope);
      const timeoutMs = step.fields.timeout ?? frame.timeoutMs;
      this.steps.push({
        phrase:
          written.form === 'projectStep'
            ? mapValues(written, (text) => betweenQuotes(text, encodeValue))
            : { ...mapValues(written, encodeValue), timeoutMs },
        takesFirstMatch: step.isJsonForm,
        line: frame.line ?? step.at.line,
        origin: frame.line === undefined ? undefined : { file: flow.file, line: step.at.line },
        id: step.fields.id,
        idPrefix,
        notes: [...this.pendingNotes.splice(0), step.fields],
      });
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      this.faults++;
      report(step.at, `${step.verb} ${error.message}. For example: ${VERBS[step.verb].example}`);
    }
  }

  private include({ at, fields }: Include, frame: Frame, report: Report): void {
    const faultsBefore = this.faults;
    const flow = this.included(fields.flow, frame, (message) => report(at, `include: ${message}`));
    if (!flow) return void this.faults++;
    const given = Object.entries(fields.with ?? {});
    const bindings = new Map(
      given.map(([name, value]) => [name, this.encode(value ?? '', frame.scope)]),
    );
    const lacking = [...(flow.examples[0]?.cells.keys() ?? [])].filter(
      (column) => !bindings.has(column),
    );
    if (lacking.length > 0)
      report(
        at,
        `include: the examples of ${flow.file} are not used here. Give ${lacking.join(', ')} under "with".`,
      );
    const used = new Set<string>();
    this.pendingNotes.push({ ...fields, description: fields.description ?? flow.name });
    this.walk({
      flow,
      scope: { bindings, columns: frame.scope.columns, used },
      chain: [...frame.chain, flow.file],
      line: frame.line ?? at.line,
      idPrefix: frame.idPrefix + (fields.id ? `${fields.id}.` : ''),
      timeoutMs: fields.timeout ?? frame.timeoutMs,
      role: flow.role ?? frame.role,
    });
    if (this.faults > faultsBefore) return;
    // A misspelt parameter would leave `${name}` to be read from the environment.
    const referred = JSON.stringify(flow.steps).match(/(?<=\$\{)[^{}]+(?=\})/g) ?? [];
    for (const name of bindings.keys()) {
      if (used.has(name) || flow.examples[0]?.cells.has(name)) continue;
      report(
        at,
        `include: ${flow.file} never uses \${${excerpt(name)}}.${didYouMean(name, referred) || ' Remove it from "with".'}`,
      );
    }
  }

  private included(
    name: string,
    { flow, chain }: Frame,
    refuse: (message: string) => undefined,
  ): Flow | undefined {
    const written = name.trim().replaceAll('\\', '/');
    const folders = [path.posix.dirname(flow.file), 'flows', '.'];
    const file = folders
      .flatMap((folder) =>
        EXTENSIONS.map((extension) => path.posix.join(folder, written + extension)),
      )
      .find((candidate) => this.flows.has(candidate) || this.files.exists(candidate));
    if (!file)
      return refuse(
        `there is no ${excerpt(path.posix.join(folders[0] ?? '', written))}. Give its path from this file.`,
      );
    if (chain.includes(file))
      return refuse(`a cycle: ${[...chain, file].join(' > ')}. Remove one of these includes.`);
    if (chain.length > LIMITS.includeDepth)
      return refuse(`nested past the limit of ${LIMITS.includeDepth} includes. Flatten them.`);
    try {
      return this.load(file);
    } catch (error) {
      if (!isUserError(error)) throw error;
      return refuse(error.message);
    }
  }
}

/** A project's step brings its own quotes, which must stay as they are. */
function betweenQuotes(stepText: string, change: (part: string) => string): string {
  return stepText.replace(
    /(\\?["'])|(?:[^"'\\]|\\(?!["']))+/g,
    (part, quote) => quote ?? change(part),
  );
}

function reportRepeatedIds({ steps }: Flow, report: Report): void {
  const lines = new Map<string, number>();
  for (const { at, fields } of steps) {
    if (fields.id === undefined) continue;
    if (lines.has(fields.id))
      report(
        at,
        `the id "${excerpt(fields.id)}" is also on line ${lines.get(fields.id)}. Give each step its own.`,
      );
    else lines.set(fields.id, at.line);
  }
}
