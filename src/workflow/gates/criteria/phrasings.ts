// The wordings of a single claim.
import type { Claim } from './claims.js';

type Slots = Partial<
  Record<
    'file' | 'module' | 'name' | 'key' | 'command' | 'fn' | 'quoted' | 'text' | 'section',
    string
  >
>;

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
  TEXT: '(?<text>`[^`]+`|"[^"]+")',
  TYPES:
    '(?:type ?check(?:s|ing|er)?|type-check(?:s|ing)?|typescript(?: check| compilation)?|types|tsc)',
  CLEANLY: '(?:cleanly|successfully|(?:without|with no) (?:any )?errors)',
  NONE: `(?:there (?:is|are) |(?:the )?(?:code|project) has )?(?:no|zero)`,
  GONE: `${MODAL}(?:(?:is|are|be|was|has been) (?:removed|deleted|gone)|no longer exists?|(?:does )?not exist)`,
  DEPENDENCY:
    '(?:(?:(?<section>dev|development|peer|runtime|production)[ -]?)?dependenc(?:y|ies)(?: (?:in|of) `?package\\.json`?)?)',
  MANIFEST: '`?package\\.json`?',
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
export const bare = (slot: string) => (isQuoted(slot) ? slot.slice(1, -1) : slot);

/** "Create file upload" names a feature, and `src/*.ts` no one file. */
function pathIn(slot: string | undefined, { needsShape = false } = {}): string | undefined {
  if (!slot || /[*?<>|]|:\/\//.test(slot) || (!isQuoted(slot) && /[,;:!`"]|^\(.*\)$/.test(slot)))
    return undefined;
  const file = bare(slot).replaceAll('\\', '/');
  if (
    /\.[a-z][\w-]*$/i.test(file) ||
    /^([A-Z][a-z]+file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS)$/.test(file)
  )
    return file;
  return !needsShape && (isQuoted(slot) || file.includes('/')) ? file : undefined;
}

function nameIn(slot = ''): string | undefined {
  const name = bare(slot).replace(/^<(\w+) ?\/?>$|^(.*)\(\)$/, '$1$2');
  const isProse =
    !isQuoted(slot) &&
    /^(the|a|an|no|not|all|each|every|this|that|it|new|works?|exists?)$/i.test(name);
  return !isProse && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name) ? name : undefined;
}

/** A slot that is filled must also be understood. */
function withFile<T extends Claim>(claim: T, slot: string | undefined): T | undefined {
  const file = pathIn(slot);
  if (slot === undefined) return claim;
  return file ? { ...claim, file } : undefined;
}

function dependencyIn(
  { name: slot = '', section = '' }: Slots,
  isAbsent: boolean,
): Claim | undefined {
  const name = bare(slot);
  const isProse =
    !isQuoted(slot) &&
    /^(?:the|a|an|no|all|any|new|it|this|that|unused|old|missing|required|needed|nothing|everything)$/.test(
      name,
    );
  if (isProse || !/^(?:@[a-z\d][\w.-]*\/)?[a-z\d][a-z\d._-]*$/.test(name)) return undefined;
  const sections = {
    d: 'devDependencies',
    pe: 'peerDependencies',
    r: 'dependencies',
    pr: 'dependencies',
  };
  const named = Object.entries(sections).find(([start]) =>
    section.toLowerCase().startsWith(start),
  )?.[1];
  return isAbsent
    ? { kind: 'dependency', name, isAbsent }
    : { kind: 'dependency', name, section: named };
}

/** Without the word "file", these are a library, a route and a dotted name. */
function unmistakablePath(slot: string | undefined): string | undefined {
  const file = pathIn(slot, { needsShape: true });
  return !file ||
    /^[A-Z][a-z]+\.js$|^\//.test(file) ||
    (!file.includes('/') && !KNOWN_FILE.test(file))
    ? undefined
    : file;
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
      'THE (?:[a-z]+ )?file EXISTS at FILE',
      'there is a file CALLED FILE',
    ),
    (slots) => (slots.file ? withFile({ kind: 'file', file: '' }, slots.file) : undefined),
  ],
  [
    phrasings('CREATE THE FILE', 'THE FILE EXISTS'),
    (slots) => {
      const file = unmistakablePath(slots.file);
      return file ? { kind: 'file', file } : undefined;
    },
  ],
  [
    phrasings(
      'CREATE THE (?:folder|directory) CALLED FILE',
      'CREATE THE FILE (?:folder|directory)',
      'THE (?:folder|directory) FILE EXISTS',
      'THE FILE (?:folder|directory) EXISTS',
    ),
    (slots) => withFile({ kind: 'folder', file: '' }, slots.file),
  ],
  [
    phrasings(
      '(?:remove|delete)[sd]? THE (?:old |unused )?(?:file )?FILE(?: file)?',
      'THE (?:old |unused )?(?:file )?FILE(?: file)? GONE',
    ),
    (slots) => {
      const file = unmistakablePath(slots.file);
      return file ? { kind: 'removed', file } : undefined;
    },
  ],
  [
    phrasings(
      'NONE (?:typescript|type|ts|tsc|type-?check|compil(?:e|er|ation)) errors',
      'THE TYPES (?:PASS|IS clean|reports no errors|checks?)(?: CLEANLY)?',
      'THE (?:code|project|typescript) MAY (?:type-?checks?(?: CLEANLY)?|compiles? (?:without|with no) (?:any )?(?:type|typescript) errors)',
      'typescript MAY compiles?(?: CLEANLY)?',
    ),
    () => ({ kind: 'typecheck' }),
  ],
  [
    phrasings('NONE (?:LINT or (?:type|typescript)|(?:type|typescript) or LINT) errors'),
    () => ({ kind: 'all', parts: [{ kind: 'lint' }, { kind: 'typecheck' }] }),
  ],
  [
    phrasings(
      'THE (?:production )?build (?:PASS|WORKS|MAY completes?)(?: CLEANLY)?',
      'THE (?:project|app|application|code|package|site) MAY builds?(?: CLEANLY)?',
      'NONE build (?:errors|failures)',
    ),
    () => ({ kind: 'build' }),
  ],
  [
    phrasings(
      '(?:all )?THE tests? (?:in |file )FILE PASS',
      'FILE PASS',
      'THE test CALLED TEXT(?: in FILE)? PASS',
    ),
    (slots) => {
      const file = pathIn(slots.file, { needsShape: true });
      if (
        slots.file &&
        (!file ||
          / /.test(file) ||
          !/test|spec/i.test(file) ||
          /\.(feature|ya?ml|json)$/.test(file))
      )
        return undefined;
      return { kind: 'test', file, title: slots.text && bare(slots.text) };
    },
  ],
  [
    phrasings('THE (?:flow|walkthrough) NAME PASS', '(?<file>`?\\S+\\.(?:feature|ya?ml)`?) PASS'),
    (slots) => ({ kind: 'walkthrough', flow: bare(slots.name ?? slots.file ?? '') }),
  ],
  [
    phrasings('THE NAME (?:flow|walkthrough) PASS'),
    (slots) => ({ kind: 'walkthrough', flow: bare(slots.name ?? ''), isGuess: true }),
  ],
  [
    phrasings('the check NAME PASS'),
    (slots) => ({ kind: 'walkthrough', check: bare(slots.name ?? '') }),
  ],
  [
    phrasings(
      '(?:running |THE command )?(?<command>`[^`]+`|(?:npm(?: run)?|pnpm(?: run)?|yarn) [\\w:.-]+) (?:PASS(?: CLEANLY)?|MAY (?:exits?|returns?) (?:with )?(?:(?:exit )?(?:code|status) )?(?:0|zero)|MAY (?:runs?|completes?) CLEANLY)',
    ),
    (slots) => ({ kind: 'succeeds', command: bare(slots.command ?? '') }),
  ],
  [
    phrasings(
      'NAME IS (?:(?:added|installed|listed|declared) )?(?:as |in |to |under )?THE `?DEPENDENCY`?',
      'NAME IS (?:added to|listed in|in) MANIFEST',
      '(?:CREATE|install) NAME (?:(?:as|to) THE DEPENDENCY|to MANIFEST)',
      '(?:MANIFEST|THE project) (?:HAS|lists) NAME (?:as|in) THE DEPENDENCY',
      'THE project depends on NAME',
    ),
    (slots) => dependencyIn(slots, false),
  ],
  [
    phrasings(
      'NAME IS (?:no longer|not) (?:in )?THE (?:DEPENDENCY|MANIFEST)',
      'NAME IS removed from THE (?:DEPENDENCY|MANIFEST)',
      'remove NAME from THE (?:DEPENDENCY|MANIFEST)',
      '(?:remove THE NAME DEPENDENCY)',
      'THE NAME DEPENDENCY IS removed',
    ),
    (slots) => dependencyIn(slots, true),
  ],
  [
    phrasings('MANIFEST HAS THE NAME script', 'CREATE THE NAME script to MANIFEST'),
    (slots) =>
      /^[\w:.-]+$/.test(bare(slots.name ?? '')) && !/^(?:no|an?)$/i.test(slots.name ?? '')
        ? { kind: 'script', name: bare(slots.name ?? '') }
        : undefined,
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
      return name && /^\p{Lu}/u.test(name)
        ? withFile({ kind: 'component', name }, slots.file)
        : undefined;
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
      if (!/^[\p{L}\p{N}_$@][\p{L}\p{N}_$@:/-]*(\.[\p{L}\p{N}_$@:/-]+|\[\d+\])*$/u.test(key))
        return undefined;
      // "README.md has examples" is about no setting.
      if (slots.file && !/\.(jsonc?|ya?ml)$|(^|\/)\.\w+rc$/i.test(bare(slots.file)))
        return undefined;
      // "package.json has lodash" does not say where in it.
      if (
        !/[.[]/.test(key) &&
        !/(^| )(config|configuration|key|setting|option|field|property)( |$)/i.test(text)
      )
        return undefined;
      return withFile({ kind: 'config', key }, slots.file);
    },
  ],
  [
    phrasings(
      'THE FILE(?: file)? MAY (?:contains?|includes?|mentions?|lists?) (?:the (?:text|line|string) )?TEXT',
    ),
    (slots) => {
      const file = unmistakablePath(slots.file);
      // In source or settings, the word may stand in a comment, or in the wrong place.
      const isPlainText = /\.(?:mdx?|txt|rst)$|(?:^|\/)\.(?:env[\w.]*|\w+ignore)$/.test(file ?? '');
      return file && isPlainText ? { kind: 'text', file, text: bare(slots.text ?? '') } : undefined;
    },
  ],
  [
    phrasings(
      'THE (?:cli )?(?:command|script) COMMAND WORKS',
      'THE COMMAND (?:cli )?(?:command|script) WORKS',
      '(?:THE cli COMMAND|(?<quoted>`[^`]+`|npm run \\S+)) WORKS',
    ),
    (slots) => ({
      kind: 'command',
      command: bare(slots.command ?? slots.quoted ?? '').replace(/ --help$/, ''),
    }),
  ],
];

/** Undefined unless one phrasing matches all of the text. */
export function readClaim(text: string): Claim | undefined {
  for (const [patterns, read] of READERS) {
    for (const pattern of patterns) {
      const match = pattern.exec(text);
      const claim = match && read(match.groups ?? {}, text);
      if (claim) return claim;
    }
  }
  return undefined;
}
