// A Cucumber plugin that runs exactly the scenarios that we chose, in our order.
import type { GherkinDocument, Pickle } from '@cucumber/messages';
import { pickleLine } from './pickle-line.js';

interface Filterable {
  gherkinDocument: GherkinDocument;
  pickle: Pickle;
}

interface PluginContext {
  /** `path:line` of each scenario. */
  options: { order: string[] };
  transform(event: string, transformer: (pickles: Filterable[]) => Filterable[]): void;
}

export default {
  type: 'plugin',
  coordinator({ options, transform }: PluginContext): void {
    transform('pickles:order', (pickles) => {
      const placeOf = ({ gherkinDocument, pickle }: Filterable) =>
        `${pickle.uri.replaceAll('\\', '/')}:${pickleLine(gherkinDocument, pickle)}`;
      const byPlace = new Map(pickles.map((found) => [placeOf(found), found]));
      return options.order.flatMap((place) => byPlace.get(place) ?? []);
    });
  },
};
