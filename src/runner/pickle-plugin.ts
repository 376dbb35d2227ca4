// A Cucumber plugin that runs exactly the scenarios that we chose, in our order.
import type { GherkinDocument, Pickle } from '@cucumber/messages';
import { withFlowMark } from './flow-mark.js';
import { pickleLine } from './pickle-line.js';

interface Filterable {
  gherkinDocument: GherkinDocument;
  pickle: Pickle;
}

interface PluginContext {
  /**
   * `path:line` of each scenario, and for the path of each compiled flow, which of its steps are
   * the library's.
   */
  options: { order: string[]; flows: Record<string, boolean[]> };
  transform(event: string, transformer: (pickles: Filterable[]) => Filterable[]): void;
}

export default {
  type: 'plugin',
  coordinator({ options, transform }: PluginContext): void {
    transform('pickles:order', (pickles) => {
      const pathOf = (pickle: Pickle) => pickle.uri.replaceAll('\\', '/');
      const placeOf = ({ gherkinDocument, pickle }: Filterable) =>
        `${pathOf(pickle)}:${pickleLine(gherkinDocument, pickle)}`;
      for (const { pickle } of pickles) {
        const isLibraryStep = options.flows[pathOf(pickle)];
        for (const [at, step] of pickle.steps.entries())
          if (isLibraryStep?.[at]) step.text = withFlowMark(step.text);
      }
      const byPlace = new Map(pickles.map((found) => [placeOf(found), found]));
      return options.order.flatMap((place) => byPlace.get(place) ?? []);
    });
  },
};
