// The wording that steps share: targets and claims. Each verb's own wording is in verbs/.
// Wording is part of every pathHash, so a released one never changes.

/**
 * What `verify` can say. Several are joined by "and", and a later one may call the same target
 * "it".
 */
export const CLAIMS = {
  visible: '{target} is visible',
  hidden: '{target} is not visible',
  exists: '{target} exists',
  absent: '{target} does not exist',
  count: '{target} has a count of {number}',
  atLeast: '{target} has a count of at least {number}',
  atMost: '{target} has a count of at most {number}',
  focused: '{target} is focused',
  unfocused: '{target} is not focused',
  accessible: '{target} is accessible',
  accessibleApartFrom: '{target} is accessible apart from {text}',
  layout: '{target} has no layout faults',
  checked: '{target} is checked',
  unchecked: '{target} is not checked',
  enabled: '{target} is enabled',
  disabled: '{target} is disabled',
  value: '{target} has the value {text}',
  textEquals: '{target} has the text {text}',
  textContains: '{target} contains {text}',
  textMatches: '{target} matches {text}',
  attribute: '{target} has the attribute {text}',
  attributeEquals: '{target} has the attribute {text} set to {text}',
  attributeContains: '{target} has the attribute {text} containing {text}',
  attributeMatches: '{target} has the attribute {text} matching {text}',
  urlEquals: 'the URL is {text}',
  urlContains: 'the URL contains {text}',
  urlMatches: 'the URL matches {text}',
  titleEquals: 'the title is {text}',
  titleContains: 'the title contains {text}',
  titleMatches: 'the title matches {text}',
} as const;

/** "exactly" may follow one, to match the whole name or text in its own letter case. */
export const TARGETS = {
  selector: '{text}',
  namedRole: 'the {text} {role}',
  role: 'the {role}',
  label: 'the field labelled {text}',
  placeholder: 'the field with placeholder {text}',
  text: 'the text {text}',
  testId: 'the element with test id {text}',
  page: 'the page',
} as const;

/** What may follow a target, to say which of its matches is meant. */
export const NARROWINGS = {
  nth: 'at index {index}',
  within: 'inside {target}',
  frame: 'in the frame {text}',
} as const;

export const ROLES =
  `alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form
  generic grid gridcell group heading img insertion link list listbox listitem log main marquee math meter menu menubar
  menuitem menuitemcheckbox menuitemradio navigation none note option paragraph presentation progressbar radio radiogroup
  region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript
  switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`.split(
    /\s+/,
  );

/**
 * One wording with its slots filled. `values` are in the order of the slots, and encoded (see
 * quoting.ts).
 */
export interface Clause<Form extends string, Option extends string = string> {
  form: Form;
  values: string[];
  target?: Target;
  /** A second target. */
  destination?: Target;
  claims?: Claim[];
  /** What follows the wording and adds to it. */
  options?: Clause<Option>[];
  /** A `{json}` slot with each of its strings left empty. The strings are the `values`. */
  jsonShape?: string;
}

export interface Target extends Clause<keyof typeof TARGETS, keyof typeof NARROWINGS> {
  exact?: boolean;
}

export type Claim = Clause<keyof typeof CLAIMS>;

/** A clause's options of one kind, in their order. */
export function optionsOf<Option extends string>(
  clause: Pick<Clause<string, Option>, 'options'> | undefined,
  form: NoInfer<Option>,
): Clause<Option>[] {
  return clause?.options?.filter((option) => option.form === form) ?? [];
}

/** The values of a clause's options of one kind. */
export function optionValues<Option extends string>(
  clause: Pick<Clause<string, Option>, 'options'> | undefined,
  form: NoInfer<Option>,
): string[] {
  return optionsOf(clause, form).flatMap((option) => option.values);
}

/** The JSON text of a clause with a `{json}` slot. */
export function jsonOf(
  { jsonShape = '', values }: Clause<string>,
  quote: (value: string) => string,
): string {
  let next = 0;
  return jsonShape.replace(/""/g, () => quote(values[next++] ?? ''));
}
