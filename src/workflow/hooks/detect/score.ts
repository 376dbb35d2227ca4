import type { WorkflowConfig } from '../../../config/workflow.js';
import { CLAUSE_BREAK, isQuestion, NEGATION, withoutCourtesy } from './prose.js';
import {
  ACTION,
  BREADTH,
  DEFECT,
  DETERMINER,
  LARGE_ACTION,
  NO_CHANGE,
  NO_VERB,
  SENSITIVE_AREA,
  SMALL_EDIT,
  WORKING_PART,
} from './vocabulary.js';

type Weights = WorkflowConfig['weights'];

export interface Factor {
  factor: keyof Weights;
  /** The words that earned it. */
  matched: string;
  weight: number;
}

/** This many changes in one request are broad, whatever they are. */
const MANY_STEPS = 3;

function clausesOf(sentence: string): string[] {
  return sentence
    .split(new RegExp(`${CLAUSE_BREAK.source}| (?:and|but|then) `))
    .map((clause) => clause.trim())
    .filter(Boolean);
}

/** The clauses that may ask for work. In "explain it and then fix it", the second does. */
function ordersIn(sentence: string): string[] {
  const clauses = clausesOf(sentence);
  if (!isQuestion(sentence)) return clauses.filter((clause) => !isQuestion(clause));
  if (sentence.endsWith('?') || /\bhow\b/.test(sentence)) return [];
  return clauses
    .slice(1)
    .filter((clause) => [LARGE_ACTION, ACTION].some((verbs) => clause.search(verbs) === 0));
}

function verbIn(clause: string, verbs: RegExp): string | undefined {
  return [...clause.matchAll(verbs)].find(({ index }) => {
    const before = clause.slice(0, index);
    return !NEGATION.test(before) && !DETERMINER.test(before);
  })?.[0];
}

function unlistedVerbIn(clause: string): string | undefined {
  const verb = /^([a-z]+) (?:the|an?|all|every|each|our|my) /.exec(clause)?.[1];
  return verb && !NO_VERB.test(verb) && !NO_CHANGE.test(verb) ? verb : undefined;
}

/** To report a defect is to ask for its fix. "Run the failing test" reports none. */
function defectIn(clause: string): string | undefined {
  return clause.search(NO_CHANGE) === 0
    ? undefined
    : verbIn(clause.replace(/\bthe /g, ''), new RegExp(DEFECT, 'g'));
}

function firstIn(
  texts: readonly string[],
  find: (text: string) => string | undefined,
): string | undefined {
  return texts.map(find).find(Boolean);
}

/**
 * What makes a request large. One action counts, the largest; the other factors count only beside
 * an action.
 */
export function factorsOf(sentences: readonly string[], weights: Weights): Factor[] {
  const factor = (name: keyof Weights, matched: string | undefined): Factor[] =>
    matched ? [{ factor: name, matched, weight: weights[name] }] : [];
  const mention = (texts: readonly string[], words: RegExp) =>
    firstIn(texts, (text) => words.exec(text)?.[0]);

  const orders = sentences.flatMap(ordersIn).map(withoutCourtesy);
  const isSmall = (clause: string) =>
    SMALL_EDIT.test(clause) && !/^(?:refactor|implement|migrate)\b/.test(clause);
  const work = orders.filter((clause) => !isSmall(clause));
  const verbs = work.flatMap(
    (clause) =>
      verbIn(clause, LARGE_ACTION) ?? verbIn(clause, ACTION) ?? unlistedVerbIn(clause) ?? [],
  );
  const large = firstIn(work, (clause) => verbIn(clause, LARGE_ACTION));
  const reported = firstIn(work, defectIn);
  const small = mention(orders, SMALL_EDIT);
  const action = large
    ? factor('largeAction', large)
    : factor('action', verbs[0] ?? (small ? undefined : reported));
  if (action.length === 0) return factor('smallEdit', small);

  // A question can say what the work is about: "Why does the login fail? Fix it."
  const about = sentences
    .flatMap(clausesOf)
    .filter((clause) => !isSmall(clause) && !/^(?:don't|never) /.test(clause));
  return [
    ...action,
    ...factor('behaviour', mention(about, DEFECT) ?? mention(about, WORKING_PART)),
    ...factor(
      'breadth',
      mention(work, BREADTH) ?? (verbs.length >= MANY_STEPS ? verbs.join(', ') : undefined),
    ),
    ...factor(
      'sensitiveArea',
      mention(
        about.map((clause) => clause.replace(/[/._-]/g, ' ')),
        SENSITIVE_AREA,
      ),
    ),
  ];
}

export function sumOf(factors: readonly Factor[]): number {
  return Math.min(
    1,
    Math.round(factors.reduce((sum, { weight }) => sum + weight, 0) * 1000) / 1000,
  );
}
