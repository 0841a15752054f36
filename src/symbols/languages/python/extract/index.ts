/** Extracts the facts of a Python file. */

import { joinFragments } from "../../../extraction/fragment.ts";
import { LineIndex } from "../../../extraction/line-index.ts";
import type { Declaration, FileFacts } from "../../../facts.ts";
import { BUILTINS } from "../known-names.ts";
import { parsePython } from "../syntax/parse.ts";
import { typeOf } from "./annotations.ts";
import { assignTo } from "./assignments.ts";
import { visitClass } from "./classes.ts";
import { visitLambda } from "./functions.ts";
import { visitKnownCall } from "./known-calls.ts";
import { branchOn } from "./narrowing.ts";
import { Reading } from "./reading.ts";
import { visitBlock } from "./statements.ts";

const NESTED = { typeOf, visitClass, visitBlock, visitLambda, visitKnownCall, assignTo, branchOn };

/** Matches code that gives a module names which its source does not show. */
const DYNAMIC_NAMES =
  /^def __getattr__\b|\b(?:globals|locals|vars)\(\)(\[|\.update)|\bsys\.modules\[__name__\]/m;
/** Matches code that may fill the parameters of any test in the file. */
const PARAMETRIZED_FILE = /\bpytestmark\b[^=\n]*=[^\0]{0,400}?parametrize|\bpytest_generate_tests\b/;

export function extractPython(text: string): FileFacts {
  const lines = new LineIndex(text);
  const module = parsePython(lines);
  const reading = new Reading(NESTED, lines, module);
  reading.inPlace({ parametrized: PARAMETRIZED_FILE.test(text) ? null : [] }, () =>
    visitBlock(reading, module),
  );
  const facts = joinFragments([reading.recorder.finish()], BUILTINS);
  const { listed, opened } = reading;
  const declarations = facts.declarations.map((declaration): Declaration => {
    const { name, shape } = declaration;
    const isStarred = listed?.names.has(name) || ((listed?.computed ?? true) && !name.startsWith("_"));
    const whole =
      shape && opened.has(name) ? { ...declaration, shape: { ...shape, open: true as const } } : declaration;
    return isStarred ? whole : { ...whole, unstarred: true };
  });
  return { ...facts, declarations, open: DYNAMIC_NAMES.test(text) || undefined };
}
