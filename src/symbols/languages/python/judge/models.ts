/** What is known of the models of Django and SQLAlchemy, and of the values that Django's queries give. */
import { CALL } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { MODEL_BASES } from "../known-types.ts";
import { ITEM } from "../traits.ts";
import { isDeclared } from "./ancestry.ts";
import { type Ancestor, type ModelQuery, UNTYPED, type Value } from "./value.ts";

/** The methods whose result has the same columns. Those that add some, such as `annotate`, end what is known. */
const GIVES_QUERY = wordSet(`
  all defer distinct exclude filter only order_by prefetch_related reverse select_for_update select_related using
`);
const GIVES_INSTANCE = wordSet("create earliest first get last latest");

/** Returns the framework of a model, if the model has no other base from outside the repository. */
export function frameworkOf(ancestry: readonly Ancestor[]): "Django" | "SQLAlchemy" | undefined {
  if (!ancestry.every((one) => isDeclared(one) || MODEL_BASES.has(one)) || ancestry.every(isDeclared))
    return undefined;
  return ancestry.includes("SQLAlchemy") ? "SQLAlchemy" : "Django";
}

export function throughQuery({ model, method }: ModelQuery, step: string): Value {
  if (method === undefined) {
    if (step === ITEM) return model;
    return /^\.\w/.test(step) ? { is: "query", model, method: step.slice(1) } : UNTYPED;
  }
  if (step !== CALL) return UNTYPED;
  return GIVES_QUERY.has(method) ? { is: "query", model } : GIVES_INSTANCE.has(method) ? model : UNTYPED;
}
