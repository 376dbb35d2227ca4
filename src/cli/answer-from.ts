// `answer --from`: records the answers that a judge gave in an exported review file.
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { readAnswers } from '../answers/read-text.js';
import { countReceipts, refusalsIn } from '../answers/receipts.js';
import { AnswerRecorder, type Receipt } from '../answers/record.js';
import { decodeText } from '../core/encoding.js';
import { UserError } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { LIMITS } from '../core/limits.js';
import { originIn } from '../core/origin.js';
import { judgeOf } from '../core/question.js';
import { redactor, redactValues } from '../core/redact.js';
import { Inbox } from '../run/inbox.js';
import { readUserText } from '../system/user-text.js';
import { keepOutOfCode } from '../workflow/critique/own-files.js';
import type { Context } from './context.js';

interface Flags {
  agent?: boolean;
  reviewer?: string;
  json?: boolean;
}

async function readText(name: string, { host, stderr }: Context): Promise<string> {
  if (/\.html?$/i.test(name))
    throw new UserError(
      `${name}: this is the review file, which holds no answers. Open it, and end with "Save answers" or "Copy answers".`,
    );
  if (name !== '-') return readUserText(path.resolve(host.cwd, name), name);
  if (host.stdin.isTTY) stderr.line('Paste the answers, then press Enter and Ctrl-D.');
  const bytes = await buffer(host.stdin);
  if (bytes.length > LIMITS.inputFileBytes)
    throw new UserError('stdin: larger than the limit of 5 MB.');
  return decodeText(bytes);
}

function show({ stdout, stderr }: Context, judge: string, receipts: readonly Receipt[]): void {
  stdout.text(`From ${judge}: ${countReceipts(receipts)}.`);
  for (const receipt of receipts) {
    if (receipt.result === 'refused')
      stderr.text(`Refused: ${receipt.verdict} on ${receipt.label}. ${receipt.reason}`, {
        paint: stderr.c.red,
      });
    else if (receipt.warning) stderr.warn(receipt.warning);
  }
}

export async function answerFrom(context: Context, name: string, flags: Flags): Promise<void> {
  const settings = await context.settings();
  const texts = readAnswers(await readText(name, context), name === '-' ? 'stdin' : name);
  if (name !== '-') keepOutOfCode(settings.paths.root, path.resolve(context.host.cwd, name));
  const inbox = new Inbox(settings);
  const recorder = new AnswerRecorder(inbox);
  const origin = originIn(context.host, 'file');
  const by = flags.agent ? 'agent' : 'person';
  const relayed = flags.agent ? undefined : origin.relayed;
  const all: (Receipt & { reviewer: string })[] = [];
  try {
    for (const text of texts) {
      const reviewer = flags.reviewer?.trim() || text.reviewer;
      const receipts = redactValues(
        await recorder.record(text, { by, reviewer }, origin),
        redactor(settings.secrets),
      );
      all.push(...receipts.map((receipt) => ({ ...receipt, reviewer })));
      if (!flags.json) show(context, judgeOf({ by, reviewer, relayed }), receipts);
    }
  } finally {
    inbox.close();
  }
  const refusals = refusalsIn(all);
  if (refusals.length > 0) context.exitCode = EXIT.couldNotRun;
  if (flags.json) {
    const answers = all.map((receipt) => ({ ...receipt, isUnknown: undefined }));
    return context.json({ taken: refusals.length === 0, by, relayed, answers });
  }
  if (refusals.some(({ isUnknown }) => isUnknown))
    context.stderr.text(
      "If the questions are CI's, unpack its artifact and run `cabinet-verify report merge <folder>` first.",
    );
  if (recorder.recorded.some(({ topic }) => topic === 'walkthrough'))
    context.stdout.text('`cabinet-verify signoff` makes the verdicts count in CI.');
}
