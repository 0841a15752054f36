/** Recognizes the files that may be broken on purpose: the inputs of tests, and templates. */

const FIXTURE_FOLDER =
  /(^|\/)[\w.-]*(fixtures?|test[-_]?(data|cases|files)|snapshots?|baselines?|corpus|goldens?|templates?)_*\/|\{\{/i;
const TEST_FOLDER = /(^|\/)_*(tests?|specs?|testing|e2e)_*\//i;
const TEST_FILE = /(^|\/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$/;
/** Inside a folder of tests, these words mark an input. */
const INPUT_NAME =
  /(^|\/)(data|cases|samples?|examples?|inputs?|resources|files|projects?)\/|invalid|broken|bad|malformed|error|syntax|conflict|fail/i;

export function isFixture(path: string): boolean {
  if (FIXTURE_FOLDER.test(path)) return true;
  const tests = TEST_FOLDER.exec(path);
  return !!tests && !TEST_FILE.test(path) && INPUT_NAME.test(path.slice(tests.index));
}

/** Other files have the extensions of source too: Qt's translations, video, and pointers to Git LFS. */
const OTHER_FORMAT = /^(<\?xml|---\n|version https:)|\0/;
const PLACEHOLDER = /\{%|<%|\{\{-? *[\w.| -]+\}\}|@[A-Z_]+@/;

/** Whether a file that does not parse at `line` is a template, or not in the language that its name says. */
export function isInDisguise(text: string, line: string): boolean {
  return OTHER_FORMAT.test(text) || PLACEHOLDER.test(line);
}
