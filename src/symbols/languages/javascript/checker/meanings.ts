/** A name may mean a type, a value or both. This finds a use that needs the meaning which the name lacks. */

import type { Declaration, Use } from "../../../facts.ts";
import { displayName, firstName } from "../../../reference.ts";
import { declarationsNamed, type ResolvedTarget } from "../../../resolution.ts";
import type { UseFault } from "../../../verdict.ts";
import type { FileTree } from "../../language.ts";
import { GLOBALS } from "../globals.ts";
import { traitsOf } from "../traits.ts";
import { isTypeOnly } from "./declared-types.ts";
import { isTypeScript } from "./excuses.ts";

const PLAIN_NAME = /^[\w$.]+$/;

export function findWrongMeaning(
  files: FileTree,
  path: string,
  { module, name, call, typeArguments }: Use,
  target: ResolvedTarget | undefined,
): UseFault | undefined {
  // A global, or another declaration in the same file, may have the other meaning.
  if (target?.is !== "declared" || target.partly || target.path === path || GLOBALS.has(name))
    return undefined;
  if (!(call || typeArguments !== undefined) || !PLAIN_NAME.test(name) || !isTypeScript(path))
    return undefined;
  const symbol = displayName(target.declarations[0].name);
  if (!call)
    return target.declarations.every(isFunctionOnly)
      ? {
          is: "refused",
          misuse: "adds a use of it as a type",
          advice: `do without ${symbol}, which is now only a function`,
        }
      : undefined;
  const misuse = "adds a use of it as a value";
  if (target.declarations.every(isTypeOnly))
    return { is: "refused", misuse, advice: `do without ${symbol}, which is now only a type` };
  const first = firstName(name);
  const facts = module === undefined ? files.facts(path) : undefined;
  const imports = facts ? declarationsNamed(facts, first, "inside") : [];
  if (imports.length === 0 || !imports.every((one) => traitsOf(one).isTypeImport)) return undefined;
  return { is: "refused", misuse, advice: `import ${first} without the keyword type` };
}

function isFunctionOnly({ signatures, shape, children }: Declaration): boolean {
  return !!signatures?.length && !shape && !children;
}
