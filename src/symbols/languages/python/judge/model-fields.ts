/**
 * Finds a name that a use takes for a field of a model, and that the model does not declare. A relation from another
 * model or an annotation of a query may still supply it, so this is only a doubt, which `lost-fields.ts` settles.
 */
import type { Use } from "../../../facts.ts";
import type { UseVerdict } from "../../../verdict.ts";
import { wordSet } from "../../word-set.ts";
import { MODEL_BASES } from "../known-types.ts";
import { findMember, isDeclared, ownMember, subclassHas } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import type { PythonEvaluator } from "./evaluator.ts";
import { frameworkOf } from "./models.ts";
import { type Instance, type Value, withoutNone } from "./value.ts";

export interface AbsentField {
  readonly name: string;
  readonly isKeyword?: true;
}

export interface PythonVerdict extends UseVerdict {
  /** What a `doubtful` fault is about. The hops then hold the model and its bases. */
  readonly absent?: AbsentField;
}

/** The methods of a query whose keywords each start with the name of a field, apart from the `OPTIONS`. */
const TAKES_FIELDS = /^(?:filter|exclude|a?(?:get|create|update|get_or_create|update_or_create))$/;
const OPTIONS = wordSet("defaults create_defaults");

/** Looks at a step that reads an attribute of a model or of its instance. */
export function absentAttribute(
  evaluator: PythonEvaluator,
  owner: Value,
  step: string,
): AbsentField | undefined {
  const model = withoutNone(owner.is === "type" ? owner.of : owner);
  const name = step.slice(1);
  return model.is === "instance" && /^\.\w/.test(step) && lacksField(evaluator, model, name)
    ? { name }
    : undefined;
}

/** Looks at the keywords of a call of a model, or of a method of its query. */
export function absentKeyword(
  { evaluator, path }: Judged,
  callee: Value,
  { call }: Use,
): AbsentField | undefined {
  const method = callee.is === "query" ? (callee.method ?? "") : undefined;
  const model = callee.is === "query" ? callee.model : callee.is === "type" ? callee.of : undefined;
  if (!call?.keywords || model?.is !== "instance") return undefined;
  if (method !== undefined && !TAKES_FIELDS.test(method)) return undefined;
  if ((method === undefined || method.endsWith("create")) && hasOwnConstructor(evaluator, model))
    return undefined;
  const names = call.keywords
    .filter((keyword) => /^\w/.test(keyword) && !OPTIONS.has(keyword))
    .map((keyword) => keyword.split("__")[0]);
  const [name] = names.filter((one) => lacksField(evaluator, model, one));
  // A file that names Django's error may provoke it on purpose.
  const isExpected = name && evaluator.resolver.files.mentions(path, "FieldError");
  return name && !isExpected ? { name, isKeyword: true } : undefined;
}

function hasOwnConstructor(evaluator: PythonEvaluator, { type }: Instance): boolean {
  return evaluator
    .ancestry(type)
    .filter(isDeclared)
    .some((owner) => ["__init__", "__new__"].some((name) => ownMember(evaluator.resolver, owner, name)));
}

/** It notes the field as one that the verdict rests on, or else the classes that lack it. */
function lacksField(evaluator: PythonEvaluator, { type }: Instance, name: string): boolean {
  const { resolver } = evaluator;
  const ancestry = evaluator.ancestry(type);
  const framework = frameworkOf(ancestry);
  if (!framework) return false;
  const found = findMember(resolver, ancestry, name);
  if (found.is === "found") evaluator.pass(found.member);
  if (found.is !== "outside") return false;
  // A model with `__table__` has the columns of that table.
  const isSupplied =
    ancestry.some((one) =>
      isDeclared(one) ? ownMember(resolver, one, "__table__") : MODEL_BASES.get(one)?.test(name),
    ) ||
    (framework === "Django" &&
      name.endsWith("_id") &&
      findMember(resolver, ancestry, name.slice(0, -3)).is === "found");
  if (isSupplied || subclassHas(resolver, type, name)) return false;
  for (const { path, declaration } of ancestry.filter(isDeclared))
    evaluator.pass({ path, declarations: [declaration] });
  return true;
}
