// The work of `cabinet-verify record`. The flow so far runs as any other does, and then the person
// takes the page over.

import type { Env } from '../core/host.js';
import type { Run } from '../run/run.js';
import { runWalkthroughs } from '../runner/run-walkthroughs.js';
import { guest } from '../runner/visitor.js';
import { isSet } from '../scenarios/flows/quoting.js';
import type { EndState } from './end-state.js';
import type { FlowFile } from './flow-file.js';
import { stepLine } from './flow-text.js';
import type { Step } from './journal.js';
import { Recorder } from './recorder.js';
import { Uploads } from './uploads.js';
import { flowSteps, secretNames } from './write-steps.js';

export class Recording {
  /**
   * The passwords that were typed and that no variable holds yet, by the names that the flow gives
   * them.
   */
  newPasswords: Env = {};
  private recorder: Recorder | undefined;

  constructor(readonly flow: FlowFile) {}

  get hasBegun(): boolean {
    return this.recorder?.hasBegun ?? false;
  }

  get steps(): readonly Step[] {
    return this.recorder?.steps ?? [];
  }

  get end(): EndState | undefined {
    return this.recorder?.end;
  }

  async make(run: Run, variant: string | undefined): Promise<undefined> {
    const { flow } = this;
    const { terminal, host, settings } = run;
    const uploads = new Uploads(settings.paths.root);
    const onSteps = (steps: readonly Step[]) => {
      const secrets = secretNames(steps, host.env);
      const placed = steps.map((step) =>
        step.kind === 'upload'
          ? { ...step, files: step.files.map((name) => uploads.pathOf(name)) }
          : step,
      );
      const values = flowSteps(placed, secrets);
      flow.save(values);
      this.newPasswords = Object.fromEntries(
        [...secrets].flatMap(([value, name]) => (isSet(host.env, name) ? [] : [[name, value]])),
      );
      return values.slice(-1).map(stepLine)[0];
    };
    const onStart = () =>
      terminal.text(`Recording into ${flow.file}. Use the app, then press Finish in the bar.`, {
        paint: terminal.c.bold,
      });
    this.recorder = new Recorder({
      uploads,
      onSteps,
      onStart,
      onError: (error) => run.fail(error),
    });
    guest.visitor = this.recorder;
    flow.save([]);
    const selection = { paths: [flow.file], variant: variant ? [variant] : [], first: true };
    await runWalkthroughs(run, {
      ...selection,
      workers: 1,
      retry: 0,
      loader: 'tsx',
      command: 'record',
    });
    return undefined;
  }
}
