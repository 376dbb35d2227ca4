/** Whether `parseSource` understands the file. */
export function isSourceFile(file: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/i.test(file);
}

/** Source in any common language. */
export function isCodeFile(file: string): boolean {
  return (
    isSourceFile(file) ||
    /\.(py|rb|go|rs|java|kt|swift|c|cc|cpp|h|cs|php|scala|dart|exs?|lua|sh)$/i.test(file)
  );
}

export function isSingleFileComponent(file: string): boolean {
  return /\.(vue|svelte)$/i.test(file);
}

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|__tests__|__mocks__|__fixtures__|fixtures|testdata)\//i;
const TEST_NAME =
  /[._-](test|spec|cy|e2e|steps)\.\w+$|(^|\/)test[_.-][^/]*$|\.feature$|[a-z]Tests?\.\w+$/;

/** Tests, and the data and mocks that they use. */
export function isTestFile(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_NAME.test(file);
}

/** Test runners pick their files by such names. */
export function isPickedName(file: string): boolean {
  return /[._-](test|spec|cy)\.\w+$|(^|\/)test_[^/]*\.py$|(^|\/)__tests__\//.test(file);
}

/** Prose, which no program runs. */
export function isDocument(file: string): boolean {
  return /\.(md|markdown|rst|adoc)$|(^|\/)(README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS)(\.txt)?$|(^|\/)docs?\/.*\.(txt|png|jpe?g|gif|svg)$/i.test(
    file,
  );
}

/**
 * The settings of editors, agents and CI, and their task lists. Flows may be kept in
 * .workflow/tests/.
 */
export function isTooling(file: string): boolean {
  return /^\.(?:github|claude|cursor|vscode|idea|kiro|specify|taskmaster|workflow(?!\/tests\/|\/config\.json))\//.test(
    file,
  );
}
