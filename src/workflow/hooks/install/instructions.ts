import path from 'node:path';
import { commandLine } from '../command-line.js';
import type { Place } from '../locate.js';
import { type Edit, EditedFile } from './edited-file.js';
import { aroundBlock, blockOf } from './marked-block.js';

const NAME = 'CLAUDE.md';
const MARKS = { begin: '<!-- cabinet-verify:begin -->', end: '<!-- cabinet-verify:end -->' };

function section(place: Place): string {
  const done = commandLine(place, place.root, ['done', '--defer']);
  return `<!-- Written by \`cabinet-verify hooks install\`, which replaces this section. -->

## Verified work

Hooks classify each request, and read from the cabinet-verify ledger whether your work was verified.

| Mode | When | Before you stop |
| --- | --- | --- |
| DIRECT | A question or a small edit | Nothing, unless you changed source: then as for TASK. |
| TASK | A change of behaviour or structure | \`done\` has passed on the code as you leave it. |
| LOOP | "run until done", "keep going" and the like | The same, and if the request was about the task list, no task in it is open. |

In TASK and LOOP mode, start your reply with the block that the hook gave you:

\`\`\`
WORKFLOW CHECK
Loop trigger: <the phrase, or none>
Complexity: <0 to 1>
Mode: <TASK or LOOP>
\`\`\`

In LOOP mode, show the latest NAVIGATOR_STATUS block too.

When the work is ready, run this from the repository's root. For a task of the task list, put its id after \`done\`.

\`\`\`sh
${done}
\`\`\`

Exit 0 is a pass. On 1, fix what failed and run it again. On 2, it could not run, and says why. On 3, questions are
open: answer the self-critique yourself, with \`--answers\`, and put those of \`pending --for person\` to the user. Any later
edit needs another run. \`done\` notices a skipped test, a removed criterion or a loosened setting. Only the user can pass those,
and not through you: give them \`cabinet-verify review\`.

Forbidden:

- Skipping the WORKFLOW CHECK, or saying that work is complete before \`done\` has passed on it.
- Answering for the person. Pass their answer on with \`answer\`, in their own words; a verdict of your own takes \`--agent\`.
- Writing to the ledger (\`reports/*.jsonl\`) or \`signoffs/\`, or ticking a task's box yourself.
- Weakening a gate, a test or these hooks, skipping the critique, or committing with \`--no-verify\`, unless the user asks.
`;
}

const open = ({ root }: Place) => new EditedFile(path.join(root, NAME), NAME);

export function addInstructions(place: Place): Edit {
  const file = open(place);
  const { before, after } = aroundBlock(file, MARKS) ?? {
    before: file.text && file.text + file.eol,
    after: '',
  };
  return file.becomes(before + blockOf(file, MARKS, section(place)) + after);
}

export function removeInstructions(place: Place): Edit {
  const file = open(place);
  const around = aroundBlock(file, MARKS);
  if (!around) return file.becomes(file.text);
  // The line end that was put before the section goes with it, unless later text now needs it.
  const text = around.after
    ? around.before + around.after
    : around.before.replace(/(?:\r\n|\r|\n)$/, '');
  return file.becomes(text, { emptied: text === '' });
}
