/** Judges the syntax that calls a special method of a value: `await`, `for`, `with`, `len`, a subscript and a call. */
import type { UseFault } from "../../../verdict.ts";
import { findMember, isDeclared, subclassHas } from "./ancestry.ts";
import type { Judged } from "./assignability.ts";
import { typeName, type Value, withoutNone } from "./value.ts";

interface SpecialMethod {
  /** The code that calls it. */
  readonly code: string;
  readonly advice: string;
  /** Matches the built-in types that may have it. */
  readonly builtins: RegExp;
}

const SPECIAL_METHODS: Readonly<Record<string, SpecialMethod>> = {
  __await__: { code: "an await of", advice: "drop the await", builtins: /^(?:awaitable|callable)$/ },
  __iter__: {
    code: "a for over",
    advice: "loop over something that is iterable",
    builtins: /^(?:str|bytes|list|set|tuple|dict|record|sequence|iterable|mapping|IO)$/,
  },
  __aiter__: {
    code: "an async for over",
    advice: "loop over something that async for takes",
    builtins: /^asyncIterable$/,
  },
  __enter__: { code: "a with on", advice: "give with a context manager", builtins: /^(?:context|IO)$/ },
  __aenter__: {
    code: "an async with on",
    advice: "give async with an asynchronous context manager",
    builtins: /^asyncContext$/,
  },
  __len__: {
    code: "a len of",
    advice: "give len something that has a length",
    builtins: /^(?!(?:int|float|bool|awaitable)$)/,
  },
  __getitem__: { code: "a subscript of", advice: "drop the subscript", builtins: /./ },
  __setitem__: { code: "an assignment to a subscript of", advice: "drop the subscript", builtins: /./ },
  __call__: { code: "a call of", advice: "drop the parentheses", builtins: /./ },
};

export function specialMethodFault(judged: Judged, written: Value, method: string): UseFault | undefined {
  const value = withoutNone(written);
  const { code, advice, builtins } = SPECIAL_METHODS[method];
  const isRefused =
    value.is === "builtin"
      ? !builtins.test(value.type)
      : value.is === "function"
        ? method !== "__call__"
        : lacks(judged, value, method) && (method !== "__iter__" || lacks(judged, value, "__getitem__"));
  if (!isRefused) return undefined;
  // The value may be of a subclass, and then only a type checker refuses it.
  if (
    value.is === "instance" &&
    subclassHas(judged.evaluator.resolver, value.type, method) &&
    !judged.isChecked()
  )
    return undefined;
  const lost = value.is === "instance" ? method : undefined;
  return { is: "refused", lost, misuse: `adds ${code} what is now ${typeName(value)}`, advice };
}

/** Whether a value is an instance whose class is sure to lack a method. */
export function lacks({ evaluator }: Judged, value: Value, method: string): boolean {
  if (value.is !== "instance") return false;
  const ancestry = evaluator.ancestry(value.type);
  const found = findMember(evaluator.resolver, ancestry, method);
  if (found.is === "found") evaluator.pass(found.member);
  return found.is !== "found" && ancestry.every((one) => isDeclared(one) && !one.declaration.shape?.open);
}
