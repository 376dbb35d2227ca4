// Cucumber tells a worker which pickle it runs. The run has read the files, so it says which
// scenario that is.
import { UserError } from '../core/errors.js';
import type { Scenario, WrittenScenario } from '../core/scenario.js';
import type { Run } from '../run/run.js';
import { whileRunning } from '../run/worker-server.js';

export interface PickleMethods {
  scenarioOf(pickle: { path: string; line: number; steps: string[] }): Promise<Scenario>;
}

/** `scenariosAt` gives the scenarios of a Gherkin file, by the path that Cucumber knows it by. */
export function servePickles(
  run: Run,
  scenariosAt: (path: string) => readonly WrittenScenario[],
): void {
  const scenarioOf: PickleMethods['scenarioOf'] = whileRunning(run, ({ path, line, steps }) => {
    const atLine = scenariosAt(path).filter(({ gherkin }) => gherkin.line === line);
    // A Cucumber that we did not start reads the user's own file, and so runs only the first
    // variant.
    const scenario = atLine.find(({ gherkin }) => gherkin.path === path) ?? atLine[0];
    if (scenario?.steps.map((step) => step.text).join('\n') === steps.join('\n')) return scenario;
    throw new UserError(`${scenario?.file ?? path} was changed during the run. Run it again.`);
  });
  run.folder.onPeer((peer) => peer.serve<PickleMethods>({ scenarioOf }));
}
