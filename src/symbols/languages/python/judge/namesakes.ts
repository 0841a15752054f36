/**
 * Many modules hold a class or a function of their own name, as `datetime` and `glob` do. Code that is written for
 * `import glob` fails under `from glob import glob`, and the reverse, although neither is in the repository.
 */
import type { Use } from "../../../facts.ts";
import { firstName } from "../../../reference.ts";
import { declarationsNamed, OPAQUE } from "../../../resolution.ts";
import type { UseVerdict } from "../../../verdict.ts";
import type { FileTree } from "../../language.ts";
import { wordSet } from "../../word-set.ts";

/** The members that only the module `datetime` has, and those that only its class has. */
const DATETIME = {
  module: wordSet("timedelta timezone UTC MINYEAR MAXYEAR"),
  member: wordSet(`
    now utcnow today strptime strftime combine min max fromtimestamp utcfromtimestamp fromisoformat fromordinal
  `),
};

/** Judges a use whose first name comes from outside the repository. It has no verdict unless the use is such a fault. */
export function judgeNamesake(files: FileTree, path: string, use: Use): UseVerdict | undefined {
  const name = firstName(use.name);
  const needs = use.module === undefined ? neededBy(use, name) : undefined;
  const facts = needs && files.facts(path);
  const [imported, other] = facts ? declarationsNamed(facts, name, "inside") : [];
  // A star import may bind the name again.
  if (!imported || other || facts?.stars.length) return undefined;
  const { alias, line } = imported;
  if (alias?.module !== name || alias.name !== (needs === "module" ? name : "")) return undefined;
  const at = { path, name, line, view: "inside" } as const;
  const words =
    needs === "module"
      ? {
          did: `binds ${name} to ${name}.${name}`,
          misuse: "adds a use of the module",
          advice: `import what it takes from ${name} by name, and leave out "${name}."`,
        }
      : {
          did: `binds ${name} to the module itself`,
          misuse: "adds a use that the module does not allow",
          advice: `write ${name}.${name} in place of ${name}`,
        };
  return {
    target: OPAQUE,
    hops: [at],
    grounds: [],
    fault: { is: "forbidden", kind: "missing_symbol", at, ...words },
  };
}

/** Tells whether a use can only mean the module `name`, or only that module's member of the same name. */
function neededBy({ name: written, call }: Use, name: string): "module" | "member" | undefined {
  if (written === name) return call && "member";
  const step = written[name.length] === "." ? firstName(written.slice(name.length + 1)) : "";
  if (step === name) return "module";
  if (name !== "datetime") return undefined;
  return DATETIME.module.has(step) ? "module" : DATETIME.member.has(step) ? "member" : undefined;
}
