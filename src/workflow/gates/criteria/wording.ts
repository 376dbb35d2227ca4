/** What a criterion claims, where a program can check all of it. */
export type Claim =
  | { kind: 'file'; file: string }
  | { kind: 'export'; name: string; file?: string; isFunction: boolean }
  | { kind: 'component'; name: string; file?: string }
  | { kind: 'config'; key: string; file?: string }
  | { kind: 'tests' }
  | { kind: 'lint' }
  | { kind: 'command'; command: string };

/** Every other criterion. `why` says what kept it from a program. */
export type Unread = { kind: 'ui' | 'manual'; why: string };

type Slots = Partial<Record<'file' | 'module' | 'name' | 'key' | 'command' | 'fn' | 'quoted', string>>;

const QUOTED = '`[^`]+`|"[^"]+"|\'[^\']+\'';
const MODAL = '(?:(?:should|must|shall|will|still) )*';
const PARTS: Record<string, string> = {
  FILE: `(?<file>${QUOTED}|\\S+)`,
  NAME: `(?<name>${QUOTED}|<\\w+ ?/?>|\\S+)`,
  KEY: `(?<key>${QUOTED}|\\S+)`,
  COMMAND: `(?<command>${QUOTED}|(?:npm run )?\\S+)`,
  MAY: MODAL,
  IS: `${MODAL}(?:is|are|be|was|has been|gets)`,
  THE: '(?:(?:a|an|the) )?(?:new )?',
  CALLED: '(?:(?:called|named|at) )?',
  FN: '(?<fn>function)',
  CREATE: '(?:creates?|created|adds?|added)',
  EXISTS: `(?:${MODAL}exists?|${MODAL}(?:is|be|was|has been) (?:created|added|present))`,
  HAS: `${MODAL}(?:has|have|contains?|includes?|defines?)`,
  CONFIG: '(?:config|configuration)(?: file)?',
  SETTING: '(?:key|setting|option|field|property|entry)',
  PASS: `${MODAL}(?:pass|passes|passing|succeeds?|(?:is|are|be) (?:passing|green))`,
  LINT: '(?:lint|linting|linter|eslint)',
  WORKS: `${MODAL}(?:works?|runs?)`,
};

/** A phrasing matches a whole criterion or not at all, so nothing passes on a part. */
function phrasings(...patterns: string[]): RegExp[] {
  // THE, MAY and CALLED may be absent, so they bring their own space.
  const expand = (pattern: string) =>
    pattern.replace(/\b(THE|MAY|CALLED) |\b[A-Z]{2,}\b/g, (word) => PARTS[word.trim()] ?? word);
  return patterns.map((pattern) => new RegExp(`^(?:${expand(pattern)})$`, 'iu'));
}

const KNOWN_FILE =
  /^\.[\w.-]+$|^[A-Z]\w+$|\.([cm]?[jt]sx?|jsonc?|ya?ml|toml|mdx?|txt|s?css|html|vue|svelte|sh|py|sql|svg|png|xml|csv)$/;

const isQuoted = (slot: string) => /^([`"']).*\1$/.test(slot);
const bare = (slot: string) => (isQuoted(slot) ? slot.slice(1, -1) : slot);

/** "Create file upload" names a feature, and `src/*.ts` no one file. */
function pathIn(slot: string | undefined, { needsShape = false } = {}): string | undefined {
  if (!slot || /[*?<>|]|:\/\//.test(slot) || (!isQuoted(slot) && /[,;:!`"]|^\(.*\)$/.test(slot))) return undefined;
  const file = bare(slot).replaceAll('\\', '/');
  if (/\.[a-z][\w-]*$/i.test(file) || /^([A-Z][a-z]+file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS)$/.test(file))
    return file;
  return !needsShape && (isQuoted(slot) || file.includes('/')) ? file : undefined;
}

function nameIn(slot = ''): string | undefined {
  const name = bare(slot).replace(/^<(\w+) ?\/?>$|^(.*)\(\)$/, '$1$2');
  const isProse = !isQuoted(slot) && /^(the|a|an|no|not|all|each|every|this|that|it|new|works?|exists?)$/i.test(name);
  return !isProse && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name) ? name : undefined;
}

/** A slot that is filled must also be understood. */
function withFile<T extends Claim>(claim: T, slot: string | undefined): T | undefined {
  const file = pathIn(slot);
  if (slot === undefined) return claim;
  return file ? { ...claim, file } : undefined;
}

const READERS: [RegExp[], (slots: Slots, text: string) => Claim | undefined][] = [
  [
    phrasings(
      '(?:all )?(?:of )?(?:the )?(?:existing )?(?:unit )?(?:tests|test suite) (?:all )?PASS',
      '`?npm (?:run )?test`? PASS',
      '(?:there are )?no (?:failing|failed) tests|no test failures',
    ),
    () => ({ kind: 'tests' }),
  ],
  [
    phrasings(
      '(?:there IS |THE code HAS )?(?:no|zero) LINT (?:errors|failures)',
      'THE LINT(?: checks?)? (?:PASS|IS clean|reports no errors)',
      '`?npm run lint`? PASS',
      '(?:THE code )?PASS (?:the )?LINT',
    ),
    () => ({ kind: 'lint' }),
  ],
  [
    phrasings(
      'CREATE THE file:? CALLED FILE',
      'CREATE THE FILE file',
      'THE file CALLED FILE EXISTS',
      'THE FILE file EXISTS',
      'THE file EXISTS at FILE',
      'there is a file CALLED FILE',
    ),
    (slots) => (slots.file ? withFile({ kind: 'file', file: '' }, slots.file) : undefined),
  ],
  [
    phrasings('CREATE THE FILE', 'THE FILE EXISTS'),
    (slots) => {
      const file = pathIn(slots.file, { needsShape: true });
      // Without the word "file", these are a library, a route and a dotted name.
      const isSomethingElse =
        !file || /^[A-Z][a-z]+\.js$|^\//.test(file) || (!file.includes('/') && !KNOWN_FILE.test(file));
      return isSomethingElse ? undefined : { kind: 'file', file };
    },
  ],
  [
    phrasings(
      'export(?:s|ed)? THE (?:FN CALLED )?NAME(?: (?:from|in) (?:THE (?:file|module) )?FILE| from the (?<module>\\S+) module)?',
      'export(?:s|ed)? THE NAME FN(?: (?:from|in) FILE)?',
      '(?:THE (?:file|module) )?FILE MAY exports? THE (?:FN CALLED )?NAME',
      'FILE MAY exports? THE NAME FN',
      'THE (?:FN )?NAME IS exported(?: (?:from|by|in) FILE)?',
      'THE NAME FN IS exported(?: (?:from|by|in) FILE)?',
    ),
    (slots, text) => {
      const name = nameIn(slots.name);
      // "Export invoices" and "Export CSV from `Reports`" are features.
      if (!name || (!slots.fn && !pathIn(slots.file, { needsShape: true }))) return undefined;
      const claim = { kind: 'export', name, isFunction: Boolean(slots.fn) } as const;
      const file = slots.file ?? slots.module;
      const isModuleName = file && /^[\w-]+$/.test(file) && !text.startsWith(`${file} `);
      return isModuleName ? { ...claim, file } : withFile(claim, file);
    },
  ],
  [
    phrasings(
      'THE (?:(?:react|vue|svelte) )?component CALLED NAME (?:MAY renders?|EXISTS)(?: in FILE)?',
      'THE NAME component (?:MAY renders?|EXISTS)(?: in FILE)?',
      '(?:CREATE|renders?) THE component CALLED NAME(?: in FILE)?',
      'CREATE THE NAME component(?: in FILE)?',
      '`?(?<name><\\w+ ?/?>)`? MAY renders?',
    ),
    (slots) => {
      const name = nameIn(slots.name);
      return name && /^\p{Lu}/u.test(name) ? withFile({ kind: 'component', name }, slots.file) : undefined;
    },
  ],
  [
    phrasings(
      'THE CONFIG HAS THE (?:SETTING )?KEY(?: SETTING)?(?: in FILE)?',
      '(?:THE CONFIG (?:in )?)?FILE HAS THE (?:SETTING )?KEY(?: SETTING)?',
      'THE (?:CONFIG )?(?:SETTING )?KEY (?:MAY exists?|IS (?:set|defined|present)) in (?:THE CONFIG|FILE)',
      'THE CONFIG SETTING KEY (?:MAY exists?|IS (?:set|defined|present))',
      'CREATE THE (?:SETTING )?KEY(?: SETTING)? to (?:THE CONFIG|FILE)',
    ),
    (slots, text) => {
      const key = bare(slots.key ?? '');
      if (!/^[\p{L}\p{N}_$@][\p{L}\p{N}_$@:/-]*(\.[\p{L}\p{N}_$@:/-]+|\[\d+\])*$/u.test(key)) return undefined;
      // "README.md has examples" is about no setting.
      if (slots.file && !/\.(jsonc?|ya?ml)$|(^|\/)\.\w+rc$/i.test(bare(slots.file))) return undefined;
      // "package.json has lodash" does not say where in it.
      if (!/[.[]/.test(key) && !/(^| )(config|configuration|key|setting|option|field|property)( |$)/i.test(text))
        return undefined;
      return withFile({ kind: 'config', key }, slots.file);
    },
  ],
  [
    phrasings(
      'THE (?:cli )?(?:command|script) COMMAND WORKS',
      'THE COMMAND (?:cli )?(?:command|script) WORKS',
      '(?:THE cli COMMAND|(?<quoted>`[^`]+`|npm run \\S+)) WORKS',
    ),
    (slots) => ({ kind: 'command', command: bare(slots.command ?? slots.quoted ?? '').replace(/ --help$/, '') }),
  ],
];

const NEGATION = /\b(no|not|never|without|none|cannot|neither|nor)\b|n't\b/i;
const CONJUNCTION = /\b(and|or|but|with|when|if|unless|except|then|that|which)\b|[;,]|\. \w/i;
const UI_WORDS =
  /\b(ui|pages?|screens?|buttons?|click\w*|taps?|forms?|modals?|dialogs?|menus?|display\w*|visible|shows?|shown|appears?|render\w*|layouts?|colou?rs?|icons?|hover\w*|scroll\w*|navigat\w+|redirect\w*|responsive|dropdowns?|tooltips?|toasts?|banners?|spinners?|browser|sees?)\b/i;

/** Longer than any phrasing with its longest path. */
const MOST_CHARACTERS = 500;

function tidy(criterion: string): string {
  return criterion
    .normalize('NFC')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/\*\*([^*/]+|[^*]+\.\w+)\*\*/g, '$1')
    .trim()
    .replace(/^(?:ensure|verify|check|make sure)(?: that)? /i, '')
    .replace(/[.!]$/, '');
}

export function readCriterion(criterion: string): Claim | Unread {
  const text = criterion.length > MOST_CHARACTERS ? '' : tidy(criterion);
  for (const [patterns, read] of READERS) {
    for (const pattern of patterns) {
      const match = pattern.exec(text);
      const claim = match && read(match.groups ?? {}, text);
      if (claim) return claim;
    }
  }
  const prose = text.replace(/`[^`]*`|"[^"]*"/g, '');
  if (UI_WORDS.test(criterion)) return { kind: 'ui', why: 'It is about the UI' };
  if (NEGATION.test(prose)) return { kind: 'manual', why: 'It is negated' };
  return { kind: 'manual', why: CONJUNCTION.test(prose) ? 'It says more than one thing' : 'No check fits its wording' };
}
