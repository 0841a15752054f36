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

export function leftOutFault(need: UnmetNeed): LeftOutUse {
  const { at, is, build } = need;
  const name = displayName(at.name);
  const subject = { item: name, import: `the import of ${name}`, dependency: `the package ${name}` }[is];
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at,
    build: build.name,
    did: `leaves ${subject} out of some builds`,
    misuse: `adds a use of ${name}, which ${build.name} then lacks`,
    isOfSomeBuilds: true,
    settings: {
      path: need.manifest,
      names:
        need.options
          .flat()
          .join()
          .match(/(?<=feature="(dep:)?)[\w-]+(?=")/g) ?? [],
    },
    advice: adviceFor(need, name),
  };
}

function adviceFor({ options: [conditions], is, build }: UnmetNeed, name: string): string {
  if (is === "dependency") return `put the use under a feature that turns ${name} on`;
  const attributes = conditions
    .filter((one) => holdIn(build, [one]) === false)
    .map((one) => `#[cfg(${one.replaceAll("=", " = ").replaceAll(",", ", ")})]`);
  return `${is === "import" ? "import" : "build"} ${name} there too, or put the use under ${attributes.join(" and ")}`;
}

export function isLeftOut(fault: UseFault | undefined): fault is LeftOutUse {
  return fault?.is === "forbidden" && !!fault.isOfSomeBuilds;
}

/**
 * Whether a tree already fails in such a way: at another use of the item, or in the same build at any use in the file `user`.
 * Then nobody makes that build, or names come to it in a way that is not followed.
 */
export function putsUpWith(files: FileTree, user: string, { at, build }: LeftOutUse): boolean {
  const word = crateName(lastMember(at.name) ?? at.name).replace(/.* /, "");
  const lookup = new RustLookup(files);
  const needsIn = (path: string, part: string): UnmetNeed[] =>
    (files.wholeFacts(path)?.uses ?? [])
      .filter((use) => !use.into && use.name.includes(part))
      .flatMap((use) => lookup.leftOutFor(path, use, lookup.find(path, use)) ?? []);
  const lacksItem = (path: string): boolean =>
    files.mentions(path, word) && needsIn(path, word).some((need) => need.at.name === at.name);
  return (
    (files.isFile(user) && needsIn(user, "").some((need) => need.build.name === build)) ||
    someSource(files, lacksItem)
  );
}
