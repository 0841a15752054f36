/** Extracts the facts of a Python file. */

import { type Fragment, joinFragments } from "../../../extraction/fragment.ts";
import { LineIndex } from "../../../extraction/line-index.ts";
import type { Declaration, FileFacts } from "../../../facts.ts";
import { BUILTINS } from "../known-names.ts";
import type { Block } from "../syntax/nodes.ts";
import { parsePython } from "../syntax/parse.ts";
import { typeOf } from "./annotations.ts";
import { assignTo } from "./assignments.ts";
import { visitClass } from "./classes.ts";
import { Flow } from "./flow.ts";
import { visitLambda } from "./functions.ts";
import { visitKnownCall } from "./known-calls.ts";
import { boundNames } from "./names.ts";
import { branchOn } from "./narrowing.ts";
import { type FileMarks, type ModuleState, Reading, type WantedFacts } from "./reading.ts";
import { visitBlock } from "./statements.ts";

const NESTED = { typeOf, visitClass, visitBlock, visitLambda, visitKnownCall, assignTo, branchOn };

/** Matches code that gives a module names which its source does not show. */
export const DYNAMIC_NAMES =
  /^def __getattr__\b|\b(?:globals|locals|vars)\(\)(\[|\.update)|\bsys\.modules\[__name__\]/m;
/** Matches code that may fill the parameters of any test in the file. */
const PARAMETRIZED_FILE = /\bpytestmark\b[^=\n]*=[^\0]{0,400}?parametrize|\bpytest_generate_tests\b/;

const IGNORED_FILE =
  /#(?<=^#)\s*(?:mypy:.*\b(?:ignore.errors|strict.optional|disable.error.code)\b|type:\s*ignore\s*$)/m;

/** The facts of some top-level statements. */
export interface PythonFragment extends Fragment {
  /** The names of the classes whose members it sets by computed names. */
  readonly opened?: readonly string[];
}

/** The names in `__all__`, and whether it may hold others. */
export interface ListedNames {
  readonly names: readonly string[];
  readonly computed: boolean;
}

export function extractPython(text: string): FileFacts {
  const lines = new LineIndex(text);
  const block = parsePython(lines);
  const module = newModule(boundNames(block));
  return joinModule([walk(lines, block, module, marksOf(text), "all")], listedIn(module));
}

export function marksOf(text: string): FileMarks {
  return { isIgnored: IGNORED_FILE.test(text), isParametrized: PARAMETRIZED_FILE.test(text) };
}

export function newModule(locals: Map<string, number>): ModuleState {
  return { imports: new Map(), locals, annotations: new Map(), flow: new Flow() };
}

export function listedIn({ listed }: ModuleState): ListedNames | undefined {
  return listed && { names: [...listed.names], computed: listed.computed };
}

/** Reads top-level statements, and leaves `module` as it is after them. */
export function walk(
  lines: LineIndex,
  block: Block,
  module: ModuleState,
  marks: FileMarks,
  wanted: WantedFacts,
): PythonFragment {
  const reading = new Reading(NESTED, lines, module, marks, wanted);
  visitBlock(reading, block);
  module.flow = reading.flow;
  const all = reading.recorder.finish();
  // A name that may repeat concerns the other pieces only if it hides a built-in one.
  const fragment = {
    ...all,
    definitions: all.definitions.filter(({ is, name }) => is || BUILTINS.has(name)),
  };
  if (wanted === "uses") return { ...fragment, declarations: [] };
  const opened = reading.opened.size > 0 ? [...reading.opened] : undefined;
  return { ...fragment, opened, open: DYNAMIC_NAMES.test(lines.text) || undefined };
}

export function joinModule(fragments: readonly PythonFragment[], listed?: ListedNames): FileFacts {
  const facts = joinFragments(fragments, BUILTINS);
  const opened = new Set(fragments.flatMap((fragment) => fragment.opened ?? []));
  const starred = new Set(listed?.names);
  const declarations = facts.declarations.map((declaration): Declaration => {
    const { name, shape } = declaration;
    const isStarred = starred.has(name) || ((listed?.computed ?? true) && !name.startsWith("_"));
    const whole =
      shape && opened.has(name) ? { ...declaration, shape: { ...shape, open: true as const } } : declaration;
    return isStarred ? whole : { ...whole, unstarred: true };
  });
  // A later star import replaces the names of an earlier one, and a lookup takes the first that it finds.
  return { ...facts, declarations, stars: facts.stars.toReversed() };
}
