// The wording of the step library. It is part of every pathHash, so a released wording never changes.

/** `{text}` is a quoted value, `{texts}` one or more joined by "and", and `{target}` one of TARGETS. */
export const ACTIONS = {
  navigate: 'I navigate to {text}',
  open: 'I open {text}',
  signIn: 'I am signed in as the {text} role',
  viewport: 'the viewport is {number} by {number}',
  back: 'I go back',
  reload: 'I reload the page',
  click: 'I click {target}',
  doubleClick: 'I double-click {target}',
  hover: 'I hover over {target}',
  fill: 'I fill {target} with {text}',
  press: 'I press {text}',
  pressIn: 'I press {text} in {target}',
  select: 'I select {texts} in {target}',
  check: 'I check {target}',
  uncheck: 'I uncheck {target}',
  upload: 'I upload {texts} to {target}',
  download: 'I download a file from {target}',
  scroll: 'I scroll to {target}',
  scrollToTop: 'I scroll to the top',
  scrollToBottom: 'I scroll to the bottom',
  waitFor: 'I wait for {target}',
  waitForHidden: 'I wait for {target} to disappear',
  waitForUrl: 'I wait for the URL {text}',
  screenshot: 'I take a screenshot named {text}',
  ask: 'ask the human {text}',
  askAbout: 'ask the human {text} about {text}',
  verify: 'verify {text} that {claims}',
} as const;

/** What `verify` can say. Several are joined by "and", and a later one may call the same target "it". */
export const CLAIMS = {
  visible: '{target} is visible',
  hidden: '{target} is not visible',
  exists: '{target} exists',
  absent: '{target} does not exist',
  count: '{target} has a count of {number}',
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

export const ROLES = `alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form
  generic grid gridcell group heading img insertion link list listbox listitem log main marquee math meter menu menubar
  menuitem menuitemcheckbox menuitemradio navigation none note option paragraph presentation progressbar radio radiogroup
  region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript
  switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`.split(/\s+/);

/** One wording with its slots filled. `values` are in the order of the slots, and encoded (see quoting.ts). */
export interface Clause<Form extends string> {
  form: Form;
  values: string[];
  target?: Target;
}

export interface Target extends Clause<keyof typeof TARGETS> {
  exact?: boolean;
}

export type Claim = Clause<keyof typeof CLAIMS>;

/** A library step. */
export interface Phrase extends Clause<keyof typeof ACTIONS> {
  claims?: Claim[];
  /** Written as a closing "within 5000 ms". */
  timeoutMs?: number;
}
