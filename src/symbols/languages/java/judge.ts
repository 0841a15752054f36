/**
 * Judges one use in one tree. Java has a lookup of its own, because what a plain name means depends on the supertypes of
 * each class around it, and what a call gives depends on overloads and type arguments.
 */

import { basename } from "../../../git/path.ts";
import { Attached } from "../../../util/attached.ts";
import { wordsOf } from "../../words.ts";
import { ANY_SCOPE, type FileTree } from "../language.ts";
import { checkAssignment, checkCall, checkCreation, checkReference } from "./checks/calls.ts";
import {
  checkAnnotation,
  checkClass,
  checkConstructor,
  checkElement,
  checkOverride,
} from "./checks/classes.ts";
import { checkCatch, checkThrow } from "./checks/exceptions.ts";
import { checkImport, checkLabel, checkName, checkType } from "./checks/names.ts";
import { checkOperand, checkPair } from "./checks/operands.ts";
import { checkPattern, checkSwitch } from "./checks/patterns.ts";
import { type JavaVerdict, UNDECIDED } from "./checks/verdicts.ts";
import { programOf } from "./lookup/program.ts";
import { JavaTypes } from "./lookup/types.ts";
import { JavaValues } from "./lookup/values.ts";
import type { JavaUse, PlacedJavaCheck } from "./model.ts";

/** Java files that no build compiles: resources, the inputs of tests, and templates. */
const NOT_COMPILED = /(^|\/)(src\/[^/]+\/(resources[^/]*|[^/]*templates)|test-?[dD]ata)\//;

const lookups = new Attached<FileTree, JavaTypes>();

export function isCompiled(path: string): boolean {
  return !NOT_COMPILED.test(path) && basename(path) !== "module-info.java";
}

export function judgeJava(files: FileTree, path: string, { check }: JavaUse): JavaVerdict {
  const types = lookups.getOrInsert(files, () => new JavaTypes(programOf(files)));
  const file = types.program.fileAt(path);
  // Without a hop, a call would count as one on a value of unknown type.
  if (!file || !isCompiled(path))
    return { ...UNDECIDED, hops: [{ path, name: "", line: 1, view: "inside" }] };
  types.grounds = [];
  if (files.onLookup) for (const word of wordsIn(check)) files.onLookup(ANY_SCOPE, word);
  const owner = check.in === undefined ? undefined : file.classes.get(check.in);
  const verdict = run(new JavaValues(types, { file, owner, isStatic: check.static }), check);
  return { ...verdict, grounds: types.grounds };
}

/** Returns the words in the texts of a check, among which are all the names that it spells. */
function wordsIn(part: unknown): string[] {
  if (typeof part === "string") return [...wordsOf(part)];
  return part && typeof part === "object" ? Object.values(part).flatMap(wordsIn) : [];
}

function run(values: JavaValues, check: PlacedJavaCheck): JavaVerdict {
  const { owner } = values.place;
  switch (check.is) {
    case "import":
      return checkImport(values, check.name, check.member);
    case "type":
      return checkType(values, check.type, check.arity);
    case "name":
      return checkName(values, check, check.assigned);
    case "call":
      return checkCall(values, check);
    case "new":
      return checkCreation(values, check);
    case "reference":
      return checkReference(values, check.on, check.name);
    case "throw":
      return checkThrow(values, check);
    case "catch":
      return checkCatch(values, check);
    case "assignment":
      return checkAssignment(values, check);
    case "operand":
      return checkOperand(values, check);
    case "pair":
      return checkPair(values, check);
    case "class":
      return owner ? checkClass(values, owner) : UNDECIDED;
    case "override":
      return owner ? checkOverride(values, owner, check.name, check.method) : UNDECIDED;
    case "constructor":
      return owner ? checkConstructor(owner, check.assigns) : UNDECIDED;
    case "annotation":
      return checkAnnotation(values, check.type, check.elements);
    case "element":
      return checkElement(values, check.type, check.name);
    case "label":
      return checkLabel(values, check.on, check.name);
    case "switch":
      return checkSwitch(values, check);
    case "pattern":
      return checkPattern(values, check.type, check.count);
  }
}
