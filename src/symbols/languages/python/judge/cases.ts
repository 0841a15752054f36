/** Judges code that reaches `assert_never`: it must have ruled out every variant of the value. */

import { declarationsNamed, type Hop } from "../../../resolution.ts";
import type { RequiredMember } from "../../../verdict.ts";
import { isDeclared } from "./ancestry.ts";
import type { PythonEvaluator } from "./evaluator.ts";
import type { Value } from "./value.ts";

/** `origin` is the declaration that lists `value` among the members of a union. */
export function unhandledVariant(
  evaluator: PythonEvaluator,
  value: Value,
  cases: readonly string[],
  origin?: Hop,
): RequiredMember | undefined {
  if (value.is === "union")
    return value.members
      .map((member) => unhandledVariant(evaluator, member, cases, value.origin ?? origin))
      .find(Boolean);
  const listed = (member: string): RequiredMember | undefined => {
    const facts = origin && evaluator.resolver.files.facts(origin.path);
    if (!origin || !facts) return undefined;
    const variants = declarationsNamed(facts, origin.name, origin.view).at(0)?.variants;
    const line = variants?.find(([name]) => name === member)?.[1] ?? origin.line;
    return { member, owner: origin.name, path: origin.path, line };
  };
  if (value.is === "builtin") {
    const name = value.words?.[0] ?? value.type;
    const isNamed = !!value.words || /^(?:None|str|bytes|int|float)$/.test(name);
    return isNamed && !cases.includes(name) && !cases.includes(value.type) ? listed(name) : undefined;
  }
  if (value.is !== "instance") return undefined;
  const ancestry = evaluator.ancestry(value.type);
  if (
    ancestry.some((one) =>
      isDeclared(one)
        ? cases.includes(one.declaration.name)
        : !/^(?:Enum|builtin|NamedTuple|BaseModel)$/.test(one),
    )
  )
    return undefined;
  const { path, declaration } = value.type;
  const { name: owner, variants } = declaration;
  const lacking = variants?.find(([name]) => !cases.includes(name));
  const isSplit = !origin || variants?.some(([name]) => cases.includes(name));
  if (!isSplit) return listed(owner);
  return lacking && { member: lacking[0], owner, path, line: lacking[1] };
}
