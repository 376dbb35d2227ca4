import { type Entry, isRow, type PlannedScenario, type ScenarioEnd } from '../core/entries.js';
import { titleOf } from '../core/scenario.js';
import { plural } from '../core/text.js';
import type { Terminal } from '../system/terminal.js';
import { showRow } from './row-view.js';

/**
 * Shows a run as it goes. Workers' lines interleave, so a scenario is named again whenever the
 * lines return to it.
 */
export class LiveView {
  private planned = new Map<string, PlannedScenario>();
  private readonly headings = new Map<string, string>();
  private showing = '';

  constructor(
    private readonly terminal: Terminal,
    private readonly subtitle: () => string,
  ) {}

  entry(entry: Entry): void {
    const { terminal } = this;
    if (isRow(entry)) {
      this.turnTo(entry.scenario);
      showRow(terminal, entry);
    } else if (entry.kind === 'run-start') {
      this.planned = new Map(entry.scenarios?.map((scenario) => [scenario.key, scenario]));
      const shard = entry.shard && `shard ${entry.shard.index} of ${entry.shard.total}`;
      terminal.text(
        ['cabinet-verify', plural(this.planned.size, 'scenario'), shard, this.subtitle()]
          .filter(Boolean)
          .join(' · '),
        { paint: terminal.c.bold },
      );
    } else if (entry.kind === 'scenario-start') {
      const scenario = this.planned.get(entry.scenario) ?? {
        name: entry.scenarioTitle,
        file: entry.scenarioFile,
        line: 0,
      };
      const count = `${this.headings.size + 1}${this.planned.size > 0 ? ` of ${this.planned.size}` : ''}`;
      const heading = this.headings.get(entry.scenario) ?? `[${count}] ${titleOf(scenario)}`;
      const place = `${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`;
      this.headings.set(entry.scenario, heading);
      this.showing = entry.scenario;
      terminal.line();
      const paint = (line: string) =>
        line.endsWith(place)
          ? terminal.c.bold(line.slice(0, -place.length)) + terminal.c.dim(place)
          : terminal.c.bold(line);
      terminal.text(`${heading}${entry.attempt > 1 ? `, attempt ${entry.attempt}` : ''} ${place}`, {
        paint,
      });
    } else if (entry.kind === 'scenario-end') this.showEnd(entry);
  }

  remark({
    scenario,
    kind,
    text,
  }: {
    scenario: string;
    kind: 'step' | 'note';
    text: string;
  }): void {
    const { c } = this.terminal;
    this.turnTo(scenario);
    this.terminal.text(
      text.slice(0, 1000),
      kind === 'step' ? { lead: '  ▸ ', paint: c.cyan } : { lead: '  · ', paint: c.dim },
    );
  }

  private showEnd({ scenario, result, notReached }: ScenarioEnd): void {
    const text =
      result === 'skipped'
        ? 'skipped'
        : notReached.length > 0
          ? `not reached: ${notReached.join(', ')}`
          : undefined;
    if (!text) return;
    this.turnTo(scenario);
    this.terminal.text(text, { lead: '  - ', paint: this.terminal.c.dim });
  }

  private turnTo(scenario: string): void {
    const heading = this.headings.get(scenario);
    if (heading && scenario !== this.showing)
      this.terminal.text(`${heading}, continued`, { paint: this.terminal.c.dim });
    this.showing = scenario;
  }
}
