/** Each command's summary, by the heading that it stands under in `--help`. */
const GROUPS: Record<string, Record<string, string>> = {
  'Set up:': {
    init: 'set this project up, or bring one from 0.2 up to date; never overwrites a file',
    install:
      'put the package in ~/.claude-cabinet/verify/, beside other versions, for `init` to pin',
    preflight: 'check that the app answers',
  },
  'Write and run walkthroughs:': {
    run: 'run walkthroughs',
    compare:
      'show what the work tree changes on screen, against its base; asks and records nothing',
    list: 'list scenarios and their checks, with no browser',
    discover: "find the app's screens that no walkthrough visits, and write a flow for them",
    record: 'write a flow by using the app',
    flow: 'work with YAML and JSON flows',
    masks: 'run walkthroughs twice, name what differs, and propose masks for it',
  },
  'Review and sign off:': {
    pending: 'show the questions that wait for an answer',
    answer: 'answer an open question',
    review: 'answer open questions on a local page',
    signoff: 'copy the baselines and issues into signoffs/, for git',
    report: 'show what the ledger holds',
    github: "record the answers in a pull request's comments; `init --ci signoff` sets this up",
  },
  "Check a coding agent's work:": {
    done: "check a task's criteria and quality gates, and mark it complete if they hold",
    criteria: 'check acceptance criteria that are written in plain words; never asks',
    critique: "review a task's change against a checklist, before the tests and after them",
    regression: 'check that the criteria of completed tasks still hold',
    scan: 'look for secrets, injection and vulnerable dependencies',
    validate: 'run the commands that are set for after an edit, after a task or before a commit',
    tasks: 'work down a task list, with a review after each task',
  },
  'Connect a coding agent:': {
    hooks: "install or remove the hooks that keep a coding agent's work verified",
    hook: 'answer one Claude Code hook event from stdin; `hooks install` sets this up',
    workflow: "classify a request to a coding agent, and show what the agent's hooks have done",
  },
  'Clean up:': {
    cleanup: "run the project's cleanup command, to remove the test data of the last run",
    prune:
      'remove old traces, downloads and pictures; never a verdict, or a picture that one needs',
  },
};

export const COMMANDS = Object.entries(GROUPS).flatMap(([group, commands]) =>
  Object.entries(commands).map(([name, summary]) => ({ name, group, summary })),
);
