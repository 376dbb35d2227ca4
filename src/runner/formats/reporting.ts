import type { Envelope } from '@cucumber/messages';
import { messageOf, throwProblems } from '../../core/errors.js';
import type { WrittenScenario } from '../../core/scenario.js';
import type { Run } from '../../run/run.js';
import type { Cucumber } from '../cucumber.js';
import { recordAttachment } from './attachments.js';
import { type Format, formatterSpecifier } from './formats.js';
import { MessageLog } from './message-log.js';
import { withVerdicts } from './with-verdicts.js';

/**
 * Takes Cucumber's messages during a run: attachments go to the ledger at once, and everything to
 * the formatters at the end.
 */
export class Reporting {
  private readonly log: MessageLog;
  private readonly formats: (Format & { specifier: string })[];

  constructor(
    private readonly run: Run,
    scenarios: readonly WrittenScenario[],
    formats: readonly Format[],
  ) {
    this.log = new MessageLog(scenarios, formats.length > 0);
    this.formats = formats.map((format) => ({
      ...format,
      specifier: formatterSpecifier(format.name, run.host.cwd),
    }));
  }

  add(envelope: Envelope): void {
    const { attachment } = envelope;
    this.log.add(envelope);
    const testCase = this.log.testCaseRuns.get(attachment?.testCaseStartedId ?? '');
    if (!attachment || !testCase || this.run.stopped.aborted) return;
    try {
      recordAttachment(this.run, attachment, testCase);
    } catch (error) {
      this.run.fail(error);
    }
  }

  /** One formatter that fails keeps no other from writing. */
  async write(cucumber: Cucumber): Promise<void> {
    if (this.formats.length === 0) return;
    const envelopes = withVerdicts(this.log, this.run);
    const problems: string[] = [];
    for (const { name, specifier, file } of this.formats) {
      await cucumber
        .format({ name: specifier, file }, envelopes, this.run.host.stdout as never)
        .catch((error) => {
          problems.push(
            `--format ${name} failed: ${messageOf(error.cause ?? error)}. The results are in the ledger.`,
          );
        });
    }
    throwProblems(problems);
  }
}
