/** Words and confirms the fault of a use whose build lacks what it names, because of a `cfg` or an optional dependency. */
import { displayName, lastMember } from "../../reference.ts";
import type { Hop } from "../../resolution.ts";
import type { ForbiddenUse, UseFault } from "../../verdict.ts";
import type { FileTree } from "../language.ts";
import { holdIn } from "./builds.ts";
import type { UnmetNeed } from "./lookup/build-access.ts";
import { RustLookup } from "./lookup/lookup.ts";
import { crateName } from "./manifest.ts";
import { someSource } from "./sources.ts";

type LeftOutUse = ForbiddenUse & { readonly at: Hop; readonly build: string };

export function leftOutFault({ at, options: [conditions], isDependency, build }: UnmetNeed): LeftOutUse {
  const name = displayName(at.name);
  const unmet = conditions.filter((one) => holdIn(build, [one]) === false);
  const attributes = unmet.map((one) => `#[cfg(${one.replaceAll("=", " = ").replaceAll(",", ", ")})]`);
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at,
    build: build.name,
    did: `leaves ${isDependency ? `the package ${name}` : name} out of ${build.name}`,
    misuse: `adds a use of ${name} in code that is built without it`,
    isOfSomeBuilds: true,
    advice: `put the use under ${isDependency ? `a feature that turns ${name} on` : attributes.join(" and ")}`,
  };
}

export function isLeftOut(fault: UseFault | undefined): fault is LeftOutUse {
  return fault?.is === "forbidden" && !!fault.isOfSomeBuilds;
}

/**
 * Whether that build of a tree already fails, at another use of the item or at any use in the file `user`. Then nobody makes
 * that build, or names come to it in a way that is not followed.
 */
export function putsUpWith(files: FileTree, user: string, { at, did, build }: LeftOutUse): boolean {
  const word = crateName(lastMember(at.name) ?? at.name).replace(/.* /, "");
  const lookup = new RustLookup(files);
  const faultsIn = (path: string, part: string): LeftOutUse[] =>
    (files.wholeFacts(path)?.uses ?? []).flatMap((use) => {
      const need =
        !use.into && use.name.includes(part) && lookup.leftOutFor(path, use, lookup.find(path, use));
      return need ? leftOutFault(need) : [];
    });
  return (
    (files.isFile(user) && faultsIn(user, "").some((fault) => fault.build === build)) ||
    someSource(
      files,
      (path) => files.mentions(path, word) && faultsIn(path, word).some((one) => one.did === did),
    )
  );
}
