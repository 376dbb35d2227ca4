// The words of our comments on a pull request.
import { countReceipts, refusalsIn } from '../answers/receipts.js';
import type { Receipt } from '../answers/record.js';
import { labelOf } from '../answers/reference.js';
import { causesIn } from '../core/causes.js';
import type { Row } from '../core/entries.js';
import { judgeOf } from '../core/question.js';
import { oneLine, plural } from '../core/text.js';
import type { GateResults } from './artifact.js';
import { GATE } from './names.js';
import { type Comment, type GateRun, isFork, type Pull } from './repository.js';

/** Starts the one comment that is kept up to date. */
export const MARKER = '<!-- cabinet-verify -->';

/** With these, five full lists stay well under GitHub's 65,536 characters. */
const MOST_ITEMS = 20;
const LONGEST_TEXT = 200;

/**
 * Outside text as a code span. Escaping would not do: GitHub still makes links of addresses, and
 * notifies whoever is mentioned.
 */
export function quoted(text: string, longest = LONGEST_TEXT): string {
  const line = oneLine(text).replaceAll('`', "'").trim();
  const shown = line.length > longest ? `${line.slice(0, longest)}…` : line;
  return `\`${shown || ' '}\``;
}

function listOf(items: readonly string[]): string {
  const more = items.length - MOST_ITEMS;
  return [...items.slice(0, MOST_ITEMS), ...(more > 0 ? [`and ${more} more`] : [])]
    .map((item) => `- ${item}`)
    .join('\n');
}

function section(title: string, items: readonly string[]): string | false {
  return items.length > 0 && `**${title}**\n\n${listOf(items)}`;
}

const short = (commit: string) => commit.slice(0, 7);
const paragraphs = (...blocks: (string | false | undefined)[]) =>
  blocks.filter(Boolean).join('\n\n');
const summary = (title: string, ...blocks: (string | false | undefined)[]) =>
  paragraphs(`${MARKER}\n### cabinet-verify: ${title}`, ...blocks);

/** Each cause once, those on the most screens first. */
function changesIn(questions: readonly Row[]): string[] {
  const rowOf = new Map(questions.flatMap((row) => (row.changes ?? []).map((one) => [one, row])));
  return causesIn([...rowOf.keys()])
    .map(({ words, changes }) => ({
      words,
      rows: [...new Set(changes.map((one) => rowOf.get(one) as Row))],
    }))
    .sort((a, b) => b.rows.length - a.rows.length)
    .map(({ words, rows }) => {
      const where =
        rows.length > 1 ? plural(rows.length, 'screen') : rows.map((row) => quoted(labelOf(row)));
      return `${quoted(words.replaceAll('`', ''))} on ${where}`;
    });
}

function issuesIn(questions: readonly Row[]): string[] {
  return questions.flatMap((row) =>
    (row.open?.earlier ?? [])
      .filter(({ verdict }) => verdict === 'I' && row.leavesOpen)
      .map(
        (issue) =>
          `${quoted(labelOf(row))}: ${quoted([judgeOf(issue), issue.notes].filter(Boolean).join(': '))}`,
      ),
  );
}

/** Where the answers of a fork go, since no token of ours may push there. */
export function forkSteps(repository: string, run: GateRun | undefined): string {
  return paragraphs(
    'This pull request is from a fork, so no workflow can commit to it, and pasted answers are not recorded. Save the answers as `answers.txt`. Its author, or a maintainer who may edit it, then runs this in the project folder on its branch:',
    [
      '```sh',
      `gh run download ${run?.id ?? '<run id>'} --repo ${repository} --name ${GATE.artifact} --dir /tmp/gate-${run?.id ?? 'run'}`,
      `npx --no-install cabinet-verify report merge /tmp/gate-${run?.id ?? 'run'}`,
      'npx --no-install cabinet-verify answer --from answers.txt',
      'npx --no-install cabinet-verify signoff',
      'git add signoffs && git commit -m "Sign off the reviewed screens" && git push',
      '```',
    ].join('\n'),
  );
}

export interface RedGate {
  repository: string;
  pull: Pull;
  run: GateRun;
  results: GateResults;
  /** The id of the review file's artifact. */
  reviewFile?: number;
  /** What has just been done about the answers. */
  news?: string;
}

export function redSummary({ repository, pull, run, results, reviewFile, news }: RedGate): string {
  const { questions, failures, isDamaged } = results;
  const counts = [
    questions.length > 0 && `${plural(questions.length, 'screen')} to review`,
    failures.length > 0 && plural(failures.length, 'failure'),
  ].filter(Boolean);
  const file = reviewFile
    ? `**[Open the review file](${run.html_url}/artifacts/${reviewFile})**`
    : `The review file is missing or has expired. [Run the gate again](${run.html_url}) for a new one.`;
  const steps = isFork(pull)
    ? forkSteps(repository, run)
    : 'Judge the screens there, choose **Hand in** and **Copy answers**, and paste them here as a new comment. That takes write access. The sign-offs are then committed to this branch, and the gate runs again.';
  return summary(
    counts.join(', ') || (news ? 'every question is answered' : 'the gate did not pass'),
    news,
    questions.length > 0 && paragraphs(file, steps),
    section('Changes', changesIn(questions)),
    section(
      'Other questions',
      questions
        .filter((row) => causesIn(row.changes ?? []).length === 0 && !row.leavesOpen)
        .map((row) => `${quoted(labelOf(row))}: ${quoted(row.why ?? row.description)}`),
    ),
    section('Issues that stand', issuesIn(questions)),
    section(
      'Failures, which no answer mends',
      failures.map((row) => `${quoted(labelOf(row))}: ${quoted(row.notes ?? row.description)}`),
    ),
    isDamaged &&
      "Some of the gate's ledger cannot be read, so this list may be short. A later cabinet-verify than the default branch has may have written it.",
    `From [the gate's run](${run.html_url}) on ${short(pull.head.sha)}.`,
  );
}

export function greenSummary(pull: Pull, run: GateRun): string {
  return summary(
    'every screen is signed off',
    `[The gate](${run.html_url}) passed on ${short(pull.head.sha)}.`,
  );
}

/** For a head commit whose questions are not known: `why` says what is missing. */
export function waitingSummary(why: string, logins: readonly string[]): string {
  const names = [...new Set(logins)].map((login) => quoted(login)).slice(0, MOST_ITEMS);
  return summary(
    'waiting for the gate',
    why,
    names.length > 0 &&
      `The answers from ${names.join(', ')} are kept. When the gate ends, they count for each screen that is still as its judge saw it.`,
  );
}

export function replyTo({ user, html_url }: Comment, ...blocks: (string | false)[]): string {
  const [first, ...rest] = blocks;
  return paragraphs(`@${user?.login}, about [your answers](${html_url}): ${first}`, ...rest);
}

export function receiptsReply(comment: Comment, receipts: readonly Receipt[]): string {
  return replyTo(
    comment,
    `${countReceipts(receipts)}.`,
    listOf(
      refusalsIn(receipts).map(
        ({ verdict, label, reason }) =>
          `${quoted(`${verdict} on ${label}`)}: ${quoted(reason, 600)}`,
      ),
    ),
  );
}
