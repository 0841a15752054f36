/** A name may mean a type, a value or both. This finds a use that needs the meaning which the name lacks. */

import { type Declaration, siteLine, type Use } from "../../../facts.ts";
import { displayName, firstName } from "../../../reference.ts";
import { declarationsNamed, type Hop, type Resolution } from "../../../resolution.ts";
import type { UseFault } from "../../../verdict.ts";
import type { FileTree } from "../../language.ts";
import { GLOBALS } from "../globals.ts";
import { traitsOf } from "../traits.ts";
import { isTypeOnly } from "./declared-types.ts";
import { isTypeScript } from "./excuses.ts";

const PLAIN_NAME = /^[\w$.]+$/;
/** Matches what stands before a name whose value the compiler may not need. */
const TYPE_POSITION = /(?:\b(?:typeof|extends|default) |\[|\b(?:import \S+|export) = |\bdeclare .*)/;

export function findWrongMeaning(
  files: FileTree,
  path: string,
  use: Use,
  resolution: Resolution | undefined,
): UseFault | undefined {
  const { name, call, typeArguments } = use;
  const { target, hops = [] } = resolution ?? {};
  // A global, or another declaration in the same file, may have the other meaning.
  if (target?.is !== "declared" || target.partly || target.path === path) return undefined;
  if (!PLAIN_NAME.test(name) || GLOBALS.has(firstName(name)) || !isTypeScript(path)) return undefined;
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
  const isType = target.declarations.every(isTypeOnly);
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
  const facts = hop.star ? undefined : files.facts(hop.path);
  const declarations = facts ? declarationsNamed(facts, hop.name, hop.view) : [];
  return declarations.length > 0 && declarations.every((one) => traitsOf(one).isTypeImport);
}

/** An export, a `typeof` in a type and a computed key of a type are recorded as plain uses too, so the text must tell. */
function needsValue(files: FileTree, path: string, use: Use): boolean {
  const { name, call, implementer, given, literal, cases, sites } = use;
  if (call) return true;
  if (/\.d\.[cm]?ts$/.test(path)) return false;
  if (implementer || given || literal || cases) return isExtension(use);
  const lines = files.lines(path);
  // Only an expression can have a bare name after these signs. On a line of its own, it may be in a list of exports.
  const before = name.includes(".") ? "" : String.raw`(?:instanceof |return |: |= |[(<]|=\{)`;
  const mention = new RegExp(`${before}${name.replace(/[$.]/g, "\\$&")}(?![\\w$])`);
  const inType = new RegExp(String.raw`${TYPE_POSITION.source}${firstName(name).replaceAll("$", "\\$")}\b`);
  return sites.some((site) => {
    const line = lines[siteLine(site) - 1] ?? "";
    return mention.test(line) && !inType.test(line);
  });
}

function isFunctionOnly({ signatures, shape, children }: Declaration): boolean {
  return !!signatures?.length && !shape && !children;
}
