/** Judges a call: its arguments must fit the parameters, in number, in name and in type. */

import type { CallArguments, Signature } from "../../../facts.ts";
import type { DeclaredTarget } from "../../../resolution.ts";
import type { UseFault } from "../../../verdict.ts";
import { fits } from "../../../verdict.ts";
import type { Judged } from "./assignability.ts";
import { typeFault } from "./assignability.ts";
import { type Constructor, constructorOf, parameterOf } from "./constructors.ts";
import type { Ancestor, PythonFunction, Value } from "./value.ts";

export function callFault(judged: Judged, callee: Value, call: CallArguments): UseFault | undefined {
  const { evaluator } = judged;
  if (callee.is === "function") return functionFault(judged, callee, call);
  if (callee.is === "type" && callee.of.is === "instance")
    return constructorFault(judged, evaluator.ancestry(callee.of.type), call);
  const method = callee.is === "instance" ? evaluator.step(callee, ".__call__") : undefined;
  return method?.is === "function" ? functionFault(judged, method, call) : undefined;
}

function functionFault(
  judged: Judged,
  callee: Omit<PythonFunction, "is">,
  call: CallArguments,
): UseFault | undefined {
  const { declared, signatures } = callee;
  const fitting = signatures.filter((signature) => mayFit(signature, call));
  if (fitting.length === 0) return { is: "misfit", callee: declared };
  const faults = fitting.map((signature) =>
    argumentFault(judged, signature, call, (index) =>
      judged.evaluator.evaluate(declared.path, signature.takes?.[index]),
    ),
  );
  return faults.every(Boolean) ? faults[0] : undefined;
}

export function constructorFault(
  judged: Judged,
  ancestry: readonly Ancestor[],
  call: CallArguments,
): UseFault | undefined {
  const made = constructorOf(judged.evaluator.resolver, ancestry);
  if (!made) return undefined;
  const { owner, line, signatures } = made;
  const declared: DeclaredTarget = {
    is: "declared",
    path: owner.path,
    declarations: [{ ...owner.declaration, line }],
  };
  judged.evaluator.pass(declared);
  return made.fields
    ? fieldFault(judged, made, declared, call)
    : functionFault(judged, { declared, signatures }, call);
}

function fieldFault(
  judged: Judged,
  made: Constructor,
  callee: DeclaredTarget,
  call: CallArguments,
): UseFault | undefined {
  const { evaluator } = judged;
  const {
    fields = [],
    signatures: [signature],
  } = made;
  const { count, keywords = [] } = call;
  const { name } = made.owner.declaration;
  // A `TypedDict` also takes a whole mapping.
  if (count > 0 && evaluator.ancestry(made.owner).includes("TypedDict")) return undefined;
  const named = fields.filter((field) => keywords.includes(parameterOf(field)));
  for (const { member } of named) evaluator.pass(member);
  const lost = keywords.find(
    (keyword) => !isSpread(keyword) && !named.some((field) => parameterOf(field) === keyword),
  );
  if (lost && !signature.anyKeyword)
    return {
      is: "refused",
      lost,
      literal: true,
      misuse: `adds a call of ${name} that names it`,
      advice: `leave out ${lost}`,
    };
  const lacking = fields.find(
    (field, index) =>
      !field.optional && !named.includes(field) && index >= Math.min(count, signature.positional),
  );
  if (lacking && !keywords.some(isSpread) && count <= signature.positional) {
    // Older code gives a named tuple its defaults afterwards.
    if (evaluator.resolver.files.mentions(made.owner.path, "__defaults__")) return undefined;
    const { owner, member } = lacking;
    const required = {
      member: parameterOf(lacking),
      owner: owner.declaration.name,
      path: owner.path,
      line: member.declarations[0].line,
    };
    return { is: "incomplete", lacking: required, lacker: `the call of ${name}` };
  }
  if (!mayFit(signature, call)) return { is: "misfit", callee };
  if (made.converts) return undefined;
  return argumentFault(judged, signature, call, (index) => {
    const { member } = fields[index];
    evaluator.pass(member);
    return evaluator.evaluate(member.path, member.declarations[0].holds);
  });
}

function isSpread(keyword: string): boolean {
  return keyword.startsWith("*");
}

/** A spread may fill any parameter, and makes up for no argument that is too many. */
export function mayFit(signature: Signature, { count, keywords = [] }: CallArguments): boolean {
  if (!keywords.some(isSpread)) return fits(signature, { count, keywords });
  const lenient = {
    ...signature,
    required: 0,
    keywords: signature.keywords?.map(([name]) => [name, false] as const),
  };
  return fits(lenient, { count, keywords: keywords.filter((keyword) => !isSpread(keyword)) });
}

/** `wantedAt` gives a parameter's type by its place among the positional and then the keyword-only ones. */
function argumentFault(
  judged: Judged,
  { positional, names = [], keywords = [] }: Signature,
  { count, keywords: given = [], values = [] }: CallArguments,
  wantedAt: (index: number) => Value,
): UseFault | undefined {
  const all = [...names, ...keywords.map(([name]) => name)];
  for (const [at, value] of values.entries()) {
    const index = at < count ? (at < positional ? at : -1) : all.indexOf(given[at - count]);
    const fault = value && index >= 0 && typeFault(judged, () => wantedAt(index), value);
    if (fault) return fault;
  }
  return undefined;
}
