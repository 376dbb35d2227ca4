// Matches a criterion with the walkthroughs by its words.
import { type Scenario, type Step, splitCheckId } from '../../../core/scenario.js';
import { decode } from '../../../scenarios/flows/quoting.js';

/** What a scenario shows between two of its actions. */
export interface Screen {
  scenario: Scenario;
  /** The check at which its picture is taken. */
  step: Step;
  /** All the checks that are made on it. */
  checks: Step[];
  /** Its checks' words, and those of the actions that lead to it. */
  words: { checked: string; around: string };
}

/** The words that turn a statement into a question, and so may differ between the two. */
const HELPER_WORDS = /^(?:a|an|the|is|are|be|do|does|should|must|shall|will)$/;
const COMMON_WORDS =
  /^(?:and|or|of|to|in|on|at|by|for|with|it|its|i|has|have|that|this|when|after|there|page|screen|user|show|shown|display|displayed|visible|see|look|right)$/;
const MOST_SCREENS = 2;
/** A second screen is shown only if it fits nearly as well as the best. */
const NEARLY = 0.8;

/** Without the ending of a verb's third person or a noun's plural. */
function stem(word: string): string {
  return word === 'has'
    ? 'have'
    : word.replace(/(?<=..)ies$/, 'y').replace(/(?<=(?:ss|ch|sh|x|o))es$|(?<=..[^s])s$/, '');
}

function claimIn(text: string): string {
  // Quoted text, numbers and signs are the claim itself, and are compared as they are.
  const tokens =
    text.replace(/[“”`]/g, '"').match(/"[^"]*"|\d+(?:[.,]\d+)*|[\p{L}'’]+|[^\s.,?!]/gu) ?? [];
  return tokens
    .flatMap((token, at) => {
      const isName = at > 0 && /^\p{Lu}$/u.test(token);
      if (!/^\p{L}/u.test(token) || isName) return token;
      return HELPER_WORDS.test(token.toLowerCase()) ? [] : stem(token.toLowerCase());
    })
    .join(' ');
}

/**
 * "Is the Save button green?" asks "The Save button is green". With one word more or less, it asks
 * something else.
 */
export function asksTheSame(question: string, criterion: string): boolean {
  return claimIn(criterion) !== '' && claimIn(question) === claimIn(criterion);
}

export function questionOf({ check }: Step): string | undefined {
  return check?.kind === 'human' ? splitCheckId(decode(check.argument)).description : undefined;
}

function keywordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  const telling = words.filter(
    (word) =>
      !HELPER_WORDS.test(word) && !COMMON_WORDS.test(word) && !COMMON_WORDS.test(stem(word)),
  );
  const stems = telling.map((word) => stem(word).replace(/(?<=...)(?:ing|ed|e)$/, ''));
  // Pairs tell "the Save button" from a saved message beside some button.
  return new Set([...stems, ...stems.slice(1).map((word, at) => `${stems[at]} ${word}`)]);
}

function screensOf(scenario: Scenario): Screen[] {
  const groups: { actions: Step[]; checks: Step[] }[] = [];
  for (const step of scenario.steps) {
    const last = groups.at(-1);
    const group =
      last && (step.check || last.checks.length === 0) ? last : { actions: [], checks: [] };
    if (group !== last) groups.push(group);
    (step.check ? group.checks : group.actions).push(step);
  }
  const textOf = (steps: Step[]) =>
    steps.map(({ text, description = '' }) => `${text} ${description}`).join(' ');
  return groups.flatMap(({ actions, checks }) => {
    const [asks, asserts] = (['human', 'auto'] as const).map((kind) =>
      checks.filter((step) => step.check?.kind === kind),
    ) as [Step[], Step[]];
    // A picture at an automatic check would cut the clip of the next question short.
    const pictured = asks.length > 0 || scenario.tags.includes('@video') ? asks : asserts.slice(-1);
    const around = `${scenario.name} ${scenario.file} ${textOf(actions)}`;
    return pictured.map((step) => ({
      scenario,
      step,
      checks,
      words: { checked: textOf([...asserts, step]), around },
    }));
  });
}

interface Hints {
  /** The files of the flows that look related to the change. */
  related: readonly string[];
  /** The text on a screen. Where it gives none, the screen has no picture and is left out. */
  textOn?(screen: Screen): string | undefined;
}

/**
 * The screens that most likely show a criterion, best first. A word counts for more the fewer
 * screens have it.
 */
export function screensFor(
  criterion: string,
  scenarios: readonly Scenario[],
  { related, textOn = () => '' }: Hints,
): Screen[] {
  const all = scenarios.flatMap(screensOf).flatMap((screen) => {
    const shown = textOn(screen);
    if (shown === undefined) return [];
    return { screen, places: [screen.words.checked, screen.words.around, shown].map(keywordsOf) };
  });
  const scores = all.map(() => 0);
  for (const word of keywordsOf(criterion)) {
    // A word that a check has counts twice.
    const weights = all.map(({ places }) =>
      places[0]?.has(word) ? 2 : Number(places.some((words) => words.has(word))),
    );
    const rarity = Math.log(1 + all.length / Math.max(weights.filter(Boolean).length, 1));
    for (const [at, weight] of weights.entries()) scores[at] = (scores[at] ?? 0) + weight * rarity;
  }
  const ranked = all
    .map(({ screen }, at) => ({
      screen,
      score: (scores[at] ?? 0) + (related.includes(screen.scenario.file) ? 0.5 : 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const best = ranked
    .filter(({ score }) => score >= NEARLY * (ranked[0]?.score ?? 0))
    .map(({ screen }) => screen);
  // The variants and example rows of a scenario share its steps, and all of them are shown.
  const placeOf = ({ scenario, step }: Screen) => `${scenario.file}:${step.line}`;
  const places = [...new Set(best.map(placeOf))].slice(0, MOST_SCREENS);
  return best.filter((screen) => places.includes(placeOf(screen)));
}
