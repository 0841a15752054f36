/** Judges an assignment to a plain name, which must not be a constant or an import. */
import type { Declaration, Use } from "../../../facts.ts";
import { CONSTANT_LOCAL, firstName } from "../../../reference.ts";
import { declarationsNamed, OPAQUE } from "../../../resolution.ts";
import type { RefusedWrite, UseVerdict } from "../../../verdict.ts";
import type { FileTree } from "../../language.ts";
import { traitsOf } from "../traits.ts";
import { isTypeOnly } from "./declared-types.ts";
import { isSuppressed, isTypeScript } from "./excuses.ts";

export function judgeReassignment(files: FileTree, path: string, use: Use): UseVerdict {
  const isLocal = use.name.startsWith(CONSTANT_LOCAL);
  const name = firstName(isLocal ? use.name.slice(CONSTANT_LOCAL.length) : use.name);
  const facts = isLocal ? undefined : files.facts(path);
  const declarations = facts
    ? declarationsNamed(facts, name, "inside").filter((one) => !isTypeOnly(one))
    : [];
  // Plain JavaScript may assign to a function or a class.
  const isAssignable = (one: Declaration): boolean =>
    !!traitsOf(one).isVariable || (!isTypeScript(path) && !!(one.signatures ?? one.shape));
  const isRefused = isLocal || (declarations.length > 0 && !declarations.some(isAssignable));
  return {
    target: OPAQUE,
    hops: [{ path, name, line: declarations.at(0)?.line ?? 1, view: "inside" }],
    fault: isRefused && !isSuppressed(files, path, use) ? refusal(name, declarations.at(0)) : undefined,
  };
}

function refusal(variable: string, declaration: Declaration | undefined): RefusedWrite {
  const module = declaration?.alias?.module;
  const what = declaration?.signatures || declaration?.shape ? "unassignable" : "a constant";
  const [did, advice] =
    module === undefined
      ? [`makes ${variable} ${what}`, `declare ${variable} with let again`]
      : [`makes ${variable} an import`, `change ${variable} through a function of ${module}`];
  return { is: "immutable", variable, did, misuse: "adds an assignment to it", advice };
}
