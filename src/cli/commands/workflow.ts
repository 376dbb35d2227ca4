import { buffer } from 'node:stream/consumers';
import { readConfig } from '../../config/settings.js';
import { decodeText } from '../../core/encoding.js';
import { UserError } from '../../core/errors.js';
import { type Classification, classify } from '../../workflow/hooks/detect/classify.js';
import { locate } from '../../workflow/hooks/locate.js';
import { showWorkflowStatus, workflowStatus } from '../../workflow/hooks/status.js';
import type { Context, DefineCommand } from '../context.js';

async function classifyRequest(words: string[], { host }: Context): Promise<Classification> {
  if (words.length === 0 && host.stdin.isTTY) {
    throw new UserError(
      'Give the request as an argument, or on stdin: cabinet-verify workflow detect "fix the bug"',
    );
  }
  const request = words.length > 0 ? words.join(' ') : decodeText(await buffer(host.stdin));
  return classify(request, readConfig(locate(host.cwd).projectDir).workflow);
}

export const define: DefineCommand = (command, context) => {
  const classifier = (
    name: string,
    description: string,
    shape: (result: Classification) => object,
  ) =>
    command
      .command(name)
      .description(description)
      .argument('[request...]', 'default: read it from stdin')
      .option('--json', 'print JSON, as it always does')
      // A request may well start with a dash, as a list does.
      .allowUnknownOption()
      .action(async (words: string[]) =>
        context.json(shape(await classifyRequest(words, context))),
      );
  classifier(
    'detect',
    'whether a request is LOOP, TASK or DIRECT',
    ({ mode, trigger, score, isTask }) => ({
      loop_mode: mode === 'LOOP',
      trigger,
      score,
      task_mode: isTask,
      mode,
    }),
  );
  classifier('score', "a request's complexity, from 0 to 1", ({ score, isTask, factors }) => ({
    score,
    task_mode: isTask,
    factors,
  }));
  command
    .command('status')
    .description('the current mode, and what was enforced or bypassed')
    .option('--json', 'print JSON')
    .action(async (flags: { json?: boolean }) => {
      const status = workflowStatus(locate(context.host.cwd));
      if (flags.json) context.json(status);
      else showWorkflowStatus(context.stdout, status);
    });
};
