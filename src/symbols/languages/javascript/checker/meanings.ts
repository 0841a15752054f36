/** A name may mean a type, a value or both. This finds a use that needs the meaning which the name lacks. */

import type { Declaration, Use } from "../../../facts.ts";
import { displayName, firstName } from "../../../reference.ts";
import { declarationsNamed, type Hop, type Resolution } from "../../../resolution.ts";
import type { UseFault } from "../../../verdict.ts";
import type { FileTree } from "../../language.ts";
import { GLOBALS } from "../globals.ts";
import { STEPS } from "../terms/notation.ts";
import { traitsOf } from "../traits.ts";
import { isTypeOnly } from "./declared-types.ts";
import { isDeclarationFile, isTypeScript } from "./excuses.ts";

const PLAIN_NAME = /^[\w$.]+$/;
/** Matches what may stand before a dotted name whose value the compiler does not need. */
const TYPE_POSITION = /(?:\b(?:typeof|extends|default)\s|\[|\b(?:import\s+\S+|export)\s*=)\s*/;
const AMBIENT = /\bdeclare\s/;

export function findWrongMeaning(
  files: FileTree,
  path: string,
  use: Use,
  resolution: Resolution | undefined,
): UseFault | undefined {
  const { call, typeArguments } = use;
  const name = call ? use.name.replaceAll(`.${STEPS.tested}`, "") : use.name;
  const { target, hops = [] } = resolution ?? {};
  // A global, or another declaration in the same file, may have the other meaning.
  if (target?.is !== "declared" || target.partly || target.path === path) return undefined;
  if (!PLAIN_NAME.test(name) || GLOBALS.has(call ? name : firstName(name)) || !isTypeScript(path))
    return undefined;
  const symbol = displayName(target.declarations[0].name);
  if (!call && typeArguments !== undefined)
    return target.declarations.every(isFunctionOnly)
      ? {
          is: "refused",
          misuse: "adds a use of it as a type",
          advice: `do without ${symbol}, which is now only a function`,
        }
      : undefined;
  if (!call && use.module !== undefined) return undefined;
  const isType = target.declarations.every(isTypeOnly) && !hops.some((hop) => isAlsoVariable(files, hop));
  const barrier = isType ? undefined : hops.find((hop) => passesOnlyType(files, hop));
  if (!(isType || barrier) || !needsValue(files, path, use)) return undefined;
  const advice = !barrier
    ? `do without ${symbol}, which is now only a type`
    : barrier.path === path
      ? `import ${barrier.name} without the keyword type`
      : `let ${barrier.path} export ${barrier.name} without the keyword type`;
  return { is: "refused", misuse: "adds a use of it as a value", advice };
}

/** Whether a use is that of a class's base, and not of what the class implements. */
export function isExtension({ name, implementer }: Use): boolean {
  return !!implementer?.name && implementer.bases[0]?.name === name;
}

function passesOnlyType(files: FileTree, hop: Hop): boolean {
  const declarations = declarationsOn(files, hop);
  return declarations.length > 0 && declarations.every((one) => traitsOf(one).passesOnlyType);
}

/** A namespace of types may share its name with a variable, whose members are their values. */
function isAlsoVariable(files: FileTree, hop: Hop): boolean {
  const declarations = declarationsOn(files, hop);
  return (
    declarations.some(({ children }) => children) &&
    declarations.some(({ children, signatures }) => !children && !signatures)
  );
}

function declarationsOn(files: FileTree, hop: Hop): Declaration[] {
  const facts = hop.star ? undefined : files.facts(hop.path);
  return facts ? declarationsNamed(facts, hop.name, hop.view) : [];
}

/**
 * An export, a `typeof` in a type, a computed key of a type and ambient code are recorded as plain uses too. So a use that is
 * no call counts only in a file whose text rules those out.
 */
function needsValue(files: FileTree, path: string, use: Use): boolean {
  const { name, call, implementer, given, literal, cases } = use;
  if (call) return true;
  if (isDeclarationFile(path)) return false;
  const text = files.lines(path).join("\n");
  if (AMBIENT.test(text)) return false;
  if (implementer || given || literal || cases) return isExtension(use);
  const first = firstName(name).replaceAll("$", "\\$");
  return name.includes(".")
    ? !new RegExp(`${TYPE_POSITION.source}${first}\\b`).test(text)
    : new RegExp(`^[^/*\\n]*\\binstanceof ${first}\\b`, "m").test(text);
}

function isFunctionOnly({ signatures, shape, children }: Declaration): boolean {
  return !!signatures?.length && !shape && !children;
}
