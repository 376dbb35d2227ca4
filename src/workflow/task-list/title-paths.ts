/**
 * A title that starts so says that its paths will be there afterwards. spec-kit's test tasks have
 * no verb.
 */
const CREATES =
  /^(?:creates?|add|implement|write|build|define|generate|scaffold|set ?up|configure|initiali[sz]e|(?:\w+ )?tests? for)\b/i;
/**
 * After one of these, a path is what goes away, an example, or something that may never be made.
 */
const OTHER_MATTER =
  /\b(?:remov\w+|delet\w+|renam\w+|mov(?:e|ing)|replac\w+|drop\w*|instead|ignor\w+|exclud\w+|if|unless|optional\w*|like|from|or|not?|e\.g|such as|that|which|when)\b|[(;]|\. /i;
const PLACED_PATH =
  /(?:^\w+(?: (?:an?|the|new|file))*|\b(?:in|at|into|under)(?: the)?(?: file)?) (?:`([^`]+)`|([^\s`"']+?)(?=[.,:]?(?:\s|$)))/gi;
const FILE_NAME =
  /\.(?:[cm]?[jt]sx?|jsonc?|ya?ml|toml|mdx?|s?css|html|vue|svelte|sh|py|rb|go|rs|java|kt|swift|cs|php|sql|prisma|txt|ps1|dart|c|cpp|h|exs?|tf|xml|graphql|proto)$/;
/** Paths in backticks that follow a colon, or carry on a list of paths. */
const LISTED_PATH = /(?<=: |`,? and |`, )`([^`]+\/[^`]*)`/g;
/** Teams put tags of their own before the verb, as in "[BE] Create ...". */
const TAGS = /^(?:(?:\[[^\]]*\]|\p{Extended_Pictographic}\ufe0f?) *)+/u;

function isPath(text: string, isQuoted: boolean): boolean {
  if (/[*?<>{}|$~:\s]|^\/|\.\./.test(text)) return false;
  if (text.endsWith('/')) return true;
  // "Node.js" and "React/Next.js" are libraries.
  return (
    FILE_NAME.test(text) &&
    (isQuoted ||
      !/^(?:[A-Z][\w.]*\/)*[A-Z]\w*\.js$|^(?:node|next|vue|chart|three|d3)\.js$/.test(text))
  );
}

/**
 * Only the first list counts, and only right after the verb's object or a placed path. A later one
 * says what is used.
 */
function listedIn(claim: string): RegExpExecArray[] {
  const list =
    /^[^`:]*(?::|\b(?:in|at|into|under)) `[^`]+`(?:(?:,| and|, and) `[^`]+`)*/.exec(claim)?.[0] ??
    '';
  return [...list.matchAll(LISTED_PATH)];
}

/**
 * The files and folders that a task's title says to create, as in "Add the service in src/todo.ts".
 */
export function pathsToCreate(tagged: string): string[] {
  const title = tagged.replace(TAGS, '');
  if (!CREATES.test(title)) return [];
  // A remark in brackets stands aside from the sentence, and so does what is in backticks.
  const sentence = title.replace(/`[^`]*`| \([^()]*\)/g, (part) =>
    part.startsWith('`') ? part : '',
  );
  const end = sentence
    .replace(/`[^`]*`|\S*\/\S*[^\s.]/g, (part) => '_'.repeat(part.length))
    .search(OTHER_MATTER);
  const claim = end < 0 ? sentence : sentence.slice(0, end);
  // In "Add a button to a.jsx" the file is changed. In "Write the log to a.txt" it is only output.
  const placed = /^add\b/i.test(claim) ? claim.replace(/ to(?= )/gi, ' in') : claim;
  const matches = [...placed.matchAll(PLACED_PATH), ...listedIn(claim)];
  const paths = matches.flatMap(([, quoted, bare = '']) =>
    isPath(quoted ?? bare, Boolean(quoted)) ? (quoted ?? bare) : [],
  );
  return [...new Set(paths.map((file) => file.replace(/^\.\//, '')))];
}
