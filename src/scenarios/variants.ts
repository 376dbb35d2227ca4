// A variant of a scenario is one more example row of it. So it has its own key, title and verdicts,
// as any row has.
import { throwProblems } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import { CONFIG_FILE, OUTPUTS } from '../core/project-paths.js';
import { type WrittenScenario, withVariant } from '../core/scenario.js';
import { didYouMean } from '../core/suggest.js';
import { VARIANT_TAG } from './flows/compile.js';
import type { GherkinSource } from './gherkin.js';

export function unknownVariant(name: string, variants: readonly string[]): string {
  const known =
    variants.length > 0
      ? ` The variants are: ${variants.join(', ')}.`
      : ` Add it under "variants" in ${CONFIG_FILE}.`;
  return `there is no variant "${name}".${didYouMean(name, variants) || known}`;
}

/** Cucumber runs each scenario of a file once, so each variant gets a copy of the file. */
function pathIn(variant: string, { file, path }: GherkinSource): string {
  return `${OUTPUTS.state}/compiled/${shortHash(`${file}\n${variant}`, 8)}/${path.split('/').at(-1)}`;
}

/**
 * A file's scenarios, each in every variant that it runs in, and the Gherkin that they are run
 * from.
 */
export function inVariants(
  source: GherkinSource,
  written: WrittenScenario[],
  variants: readonly string[],
): { scenarios: WrittenScenario[]; sources: GherkinSource[] } {
  // With no variants, a tag that looks like ours is the project's own.
  if (variants.length === 0 && !source.flow?.namesVariants)
    return { scenarios: written, sources: [source] };
  const namedBy = ({ tags }: WrittenScenario) =>
    tags.filter((tag) => tag.startsWith(VARIANT_TAG)).map((tag) => tag.slice(VARIANT_TAG.length));
  throwProblems(
    written.flatMap((scenario) =>
      namedBy(scenario)
        .filter((name) => !variants.includes(name))
        .map((name) => `${scenario.file}:${scenario.line} ${unknownVariant(name, variants)}`),
    ),
  );
  const scenarios = written.flatMap((scenario) => {
    const named = namedBy(scenario);
    return variants
      .filter((name) => named.length === 0 || named.includes(name))
      .map((name) => ({
        ...withVariant(scenario, name),
        gherkin: { ...scenario.gherkin, path: pathIn(name, source) },
      }));
  });
  return {
    scenarios,
    sources: variants.map((name) => ({ ...source, path: pathIn(name, source) })),
  };
}
