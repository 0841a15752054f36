/** Words and confirms the fault of a use whose build lacks what it names, because of a `cfg` or an optional dependency. */
import type { Use } from "../../facts.ts";
import { displayName, lastMember } from "../../reference.ts";
import type { Hop } from "../../resolution.ts";
import type { ForbiddenUse, UseFault } from "../../verdict.ts";
import type { FileTree } from "../language.ts";
import { holdIn } from "./builds.ts";
import type { UnmetNeed } from "./lookup/build-access.ts";
import { RustLookup } from "./lookup/lookup.ts";
import { crateName } from "./manifest.ts";
import { someSource } from "./sources.ts";

type LeftOutUse = ForbiddenUse & { readonly at: Hop };

export function leftOutFault({ at, options: [conditions], isDependency, build }: UnmetNeed): LeftOutUse {
  const name = displayName(at.name);
  const unmet = conditions.filter((one) => holdIn(build, [one]) === false);
  const attributes = unmet.map((one) => `#[cfg(${one.replaceAll("=", " = ").replaceAll(",", ", ")})]`);
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at,
    did: `leaves ${isDependency ? `the package ${name}` : name} out of ${build.name}`,
    misuse: `adds a use of ${name} in code that is built without it`,
    isOfSomeBuilds: true,
    advice: `put the use under ${isDependency ? `a feature that turns ${name} on` : attributes.join(" and ")}`,
  };
}

export function isLeftOut(fault: UseFault | undefined): fault is LeftOutUse {
  return fault?.is === "forbidden" && !!fault.isOfSomeBuilds;
}

/** Whether a tree has a use of its own with the same fault. Then nobody makes that build, or the name comes to it in a way that is not followed. */
export function putsUpWith(files: FileTree, { at, did }: LeftOutUse): boolean {
  const word = crateName(lastMember(at.name) ?? at.name).replace(/.* /, "");
  const lookup = new RustLookup(files);
  const failsAlike = (path: string, use: Use): boolean => {
    const leftOut = !use.into && lookup.leftOutFor(path, use, lookup.find(path, use));
    return !!leftOut && leftOutFault(leftOut).did === did;
  };
  const hasOne = (path: string): boolean =>
    files.mentions(path, word) &&
    !!files.wholeFacts(path)?.uses.some((use) => use.name.includes(word) && failsAlike(path, use));
  return someSource(files, hasOne);
}
