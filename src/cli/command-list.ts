import type { DefineCommand } from './context.js';

type Load = () => Promise<{ define: DefineCommand }>;

/** By the heading that they stand under in `--help`. */
const GROUPS: Record<string, Record<string, [Load, summary: string]>> = {
  'Set up:': {
    init: [
      () => import('./commands/init.js'),
      'set this project up, or bring one from 0.2 up to date; never overwrites a file',
    ],
    install: [
      () => import('./commands/install.js'),
      'put the package in ~/.claude-cabinet/verify/, beside other versions, for `init` to pin',
    ],
    preflight: [() => import('./commands/preflight.js'), 'check that the app answers'],
  },
  'Write and run walkthroughs:': {
    run: [() => import('./commands/run.js'), 'run walkthroughs'],
    list: [() => import('./commands/list.js'), 'list scenarios and their checks, with no browser'],
    record: [() => import('./commands/record.js'), 'write a flow by using the app'],
    flow: [() => import('./commands/flow.js'), 'work with YAML and JSON flows'],
    masks: [
      () => import('./commands/masks.js'),
      'run walkthroughs twice, name what differs, and propose masks for it',
    ],
  },
  'Review and sign off:': {
    pending: [() => import('./commands/pending.js'), 'show the questions that wait for an answer'],
    answer: [() => import('./commands/answer.js'), 'answer an open question'],
    review: [() => import('./commands/review.js'), 'answer open questions on a local page'],
    signoff: [
      () => import('./commands/signoff.js'),
      'copy the baselines and issues into signoffs/, for git',
    ],
    report: [() => import('./commands/report.js'), 'show what the ledger holds'],
  },
  "Check a coding agent's work:": {
    done: [
      () => import('./commands/done.js'),
      "check a task's criteria and quality gates, and mark it complete if they hold",
    ],
    criteria: [
      () => import('./commands/criteria.js'),
      'check acceptance criteria that are written in plain words; never asks',
    ],
    critique: [
      () => import('./commands/critique.js'),
      "review a task's change against a checklist, before the tests and after them",
    ],
    regression: [
      () => import('./commands/regression.js'),
      'check that the criteria of completed tasks still hold',
    ],
    scan: [
      () => import('./commands/scan.js'),
      'look for secrets, injection and vulnerable dependencies',
    ],
    validate: [
      () => import('./commands/validate.js'),
      'run the commands that are set for after an edit, after a task or before a commit',
    ],
    tasks: [
      () => import('./commands/tasks.js'),
      'work down a task list, with a review after each task',
    ],
  },
  'Connect a coding agent:': {
    hooks: [
      () => import('./commands/hooks.js'),
      "install or remove the hooks that keep a coding agent's work verified",
    ],
    hook: [
      () => import('./commands/hook.js'),
      'answer one Claude Code hook event from stdin; `hooks install` sets this up',
    ],
    workflow: [
      () => import('./commands/workflow.js'),
      "classify a request to a coding agent, and show what the agent's hooks have done",
    ],
  },
  'Clean up:': {
    cleanup: [
      () => import('./commands/cleanup.js'),
      "run the project's cleanup command, to remove the test data of the last run",
    ],
    prune: [
      () => import('./commands/prune.js'),
      'remove old traces, downloads and pictures; never a verdict, or a picture that one needs',
    ],
  },
};

export const COMMANDS = Object.entries(GROUPS).flatMap(([group, commands]) =>
  Object.entries(commands).map(([name, [load, summary]]) => ({ name, group, summary, load })),
);
