import type { DefineCommand } from './context.js';

type Load = () => Promise<{ define: DefineCommand }>;

/** By the heading that they stand under in `--help`. */
const GROUPS: Record<string, Record<string, Load>> = {
  'Set up:': {
    init: () => import('./commands/init.js'),
    install: () => import('./commands/install.js'),
    preflight: () => import('./commands/preflight.js'),
  },
  'Write and run walkthroughs:': {
    run: () => import('./commands/run.js'),
    list: () => import('./commands/list.js'),
    record: () => import('./commands/record.js'),
    flow: () => import('./commands/flow.js'),
    masks: () => import('./commands/masks.js'),
  },
  'Review and sign off:': {
    pending: () => import('./commands/pending.js'),
    answer: () => import('./commands/answer.js'),
    review: () => import('./commands/review.js'),
    signoff: () => import('./commands/signoff.js'),
    report: () => import('./commands/report.js'),
  },
  "Check a coding agent's work:": {
    done: () => import('./commands/done.js'),
    criteria: () => import('./commands/criteria.js'),
    critique: () => import('./commands/critique.js'),
    regression: () => import('./commands/regression.js'),
    scan: () => import('./commands/scan.js'),
    validate: () => import('./commands/validate.js'),
    tasks: () => import('./commands/tasks.js'),
  },
  'Connect a coding agent:': {
    hooks: () => import('./commands/hooks.js'),
    hook: () => import('./commands/hook.js'),
    workflow: () => import('./commands/workflow.js'),
  },
  'Clean up:': {
    cleanup: () => import('./commands/cleanup.js'),
    prune: () => import('./commands/prune.js'),
  },
};

export const COMMANDS = Object.entries(GROUPS).flatMap(([group, commands]) =>
  Object.entries(commands).map(([name, load]) => ({ name, group, load })),
);
