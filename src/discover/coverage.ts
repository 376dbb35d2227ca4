// Says which screens the walkthroughs visit, from their steps alone.
import type { Scenario } from '../core/scenario.js';
import { isFullUrl } from '../core/urls.js';
import { readPhrase } from '../scenarios/flows/phrases.js';
import { decode } from '../scenarios/flows/quoting.js';
import { kindOf, routeOf } from './routes.js';
import type { Screen } from './sample.js';

/** The routes and stories that a scenario opens, waits for or asserts. */
function addressesIn({ steps }: Scenario): string[] {
  return steps.flatMap(({ text }) => {
    const phrase = readPhrase(text);
    return [...(phrase ? [phrase] : []), ...(phrase?.claims ?? [])].flatMap(({ form, values }) =>
      /^(navigate|open|story|waitForUrl|urlEquals)$/.test(form) ? decode(values[0] ?? '') : [],
    );
  });
}

/** A scenario with no role may still sign in, through a form. */
function mayBeSignedInAs(role: string, scenario: Scenario): boolean {
  if (scenario.role !== 'unknown') return scenario.role === role;
  return scenario.steps.some(({ text }) => /password|sign(ed|s)? in|log(ged|s)? in/i.test(text));
}

interface Covering {
  scenarios: readonly Scenario[];
  /** Addresses that the user has left out on purpose. */
  leftOut: readonly string[];
  baseUrl: string;
  role?: string;
}

export function unvisited(
  screens: readonly Screen[],
  { scenarios, leftOut, baseUrl, role }: Covering,
): Screen[] {
  const addresses = scenarios
    .filter((scenario) => !role || mayBeSignedInAs(role, scenario))
    .flatMap(addressesIn);
  const visited = new Set(
    [...addresses, ...leftOut].flatMap((address) => {
      // A remembered value stands for an id.
      const plain = address.replace(/\$\{\w+\}/g, '1');
      const route = isFullUrl(plain) ? routeOf(plain, baseUrl) : plain;
      const story = /iframe\.html\?(?:.*&)?id=([^&]+)/.exec(plain)?.[1];
      return route ? kindOf(story ?? route) : [];
    }),
  );
  return screens.filter(
    ({ address, alike }) => ![address, ...alike].some((one) => visited.has(kindOf(one))),
  );
}
