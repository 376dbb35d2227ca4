import { anyOf } from './prose.js';

export const LARGE_ACTION = anyOf(
  `refactor(?:ing)?, (?:re)?implement, migrate, rewrite, redesign, restructure, re-?architect, reorgani[sz]e, rework, overhaul,
  integrate, port(?! \\d), convert, upgrade, optimi[sz]e, extract, split, moderni[sz]e, build, develop, set up, introduce,
  dockeri[sz]e, containeri[sz]e, locali[sz]e, internationali[sz]e, automate, consolidate, decouple, harden,
  (?:add|create)(?: \\S+){0,3} (?:features?|support), (?:fix|update) (?:all|every), (?:do|start|finish|complete|work on) (?:task|story|ticket|issue)[- #]*\\d+`,
  'g',
);

export const ACTION = anyOf(
  `add, create, write, make, fix, repair, resolve, debug, change, update, modify, edit, correct, adjust, improve, extend, replace,
  swap, switch, rename, move, merge, remove, delete, drop, get rid of, clean up, simplify, speed up, handle, support, allow,
  prevent, enable, disable, validate, saniti[sz]e, secure, encrypt, connect, wire, hook, set, bump,
  ^(?:store|save|send|let(?! me)|generate|display|hide|sort|limit|restrict|require|ensure|track|translate),
  (?<!\b(?:i|we|you|that|this|it) )(?:should|must|needs to|has to),
  (?:we|i) (?:need|want)(?! to (?:know|understand|see)), (?:i|we)(?:'d| would) like(?! to (?:know|understand|see))`,
  'g',
);

/** Orders that ask for no change to the code. */
export const NO_CHANGE = anyOf(
  `(?:re-?)?(?:run|start|try|read|check|install), open, close, look, see, review, inspect, find, search, grep, count, compare, print,
  paste, commit, push, pull, rebase, stash, checkout, deploy, stop, kill, wait, undo, revert, ignore, skip, leave, keep, use, pick,
  take, choose, go, do, test, verify, confirm, show, answer, cancel, abort, forget, love, like, prefer`,
);

/**
 * No list has every verb. A first word with an object after it is one, as in "paginate the list",
 * unless it is one of these.
 */
export const NO_VERB = anyOf(
  `\\w+(?:ed|ing|ly|[^s]s), \\w{1,2}, all, and, but, not, for, from, with, about, after, before, inside, under, over, when, while, once,
  since, because, maybe, yes, yeah, yep, nope, sure, just, only, both, here, there, are, were, have, had, got, saw, found, ran`,
);

/** A word after one of these is a noun: "run the build". */
export const DETERMINER = /\b(?:the|a|an|this|that|my|our|your|last|latest|npm|git|run) $/;

export const SMALL_EDIT = anyOf(
  `typos?, spelling, misspel\\w+, grammar, wording, punctuation, whitespace, indentation, docstring, readme, changelog, copyright,
  (?:a|the|this|that) comment(?=$| (?:\\w+ing|on|in|to|at|above|about|that)\\b), label, (?<!environment )variable, console\\.log,
  line \\d+, one[- ]liner?`,
);

export const DEFECT = anyOf(
  `bugs?, crash(?:es|ed|ing)?, fail(?:s|ed|ing|ures?)?, broken, breaks, wrong, incorrect(?:ly)?, errors?, exceptions?, leaks?,
  race condition, deadlock, regression, flaky, hangs?, freezes?, slow, (?:doesn't|does not|don't|isn't|not|stopped) work(?:ing)?`,
);

export const WORKING_PART = anyOf(
  `features?, endpoints?, apis?, routes?, pages?, screens?, components?, forms?, dialogs?, modals?, dashboards?, flows?, services?,
  modules?, systems?, pipelines?, jobs?, queues?, workers?, webhooks?, handlers?, middleware, parsers?, importers?, exporters?,
  cach(?:e|ing), pagination, search, filter(?:s|ing)?, sorting, validation, notifications?, uploads?, logging, logic, tests?,
  commands?, columns?, tables?, mode, clients?, servers?, retr(?:y|ies), polling, scripts?, quer(?:y|ies), ui, able to, ability to,
  a way (?:to|for)`,
);

export const BREADTH = anyOf(
  `all(?! right), every, everything, everywhere, each, entire, whole, across, throughout, codebase, (?:project|app|site|repo)-wide,
  multiple, several, end[- ]to[- ]end`,
);

export const SENSITIVE_AREA = anyOf(
  `o?auth[nz2]?, authenticat\\w+, authori[sz]\\w+, log(?:ged)?[- ]?(?:in|out), sign[- ]?(?:in|up|on), sso, 2fa, jwts?, sessions?,
  passwords?, credentials?, secrets?, tokens?, permissions?, access control, security, vulnerabilit\\w+, xss, csrf, injection,
  encrypt\\w*, payments?, billing, checkout, invoic\\w+, subscriptions?, refunds?, databases?, db, schemas?, migrations?,
  production, personal data`,
);
