/** Judges the code that needs `std` in a crate with `#![no_std]`. */
import type { Use } from "../../facts.ts";
import { OPAQUE, type ResolvedTarget } from "../../resolution.ts";
import type { ForbiddenUse, UseVerdict } from "../../verdict.ts";
import type { FileTree, MergeSides } from "../language.ts";
import type { RustFacts } from "./facts.ts";
import type { RustLookup } from "./lookup/lookup.ts";
import { ModuleTree } from "./lookup/module-tree.ts";
import { ALLOCATED } from "./lookup/standard-names.ts";

export function judgeFromStd(lookup: RustLookup, files: FileTree, path: string, use: Use): UseVerdict {
  const name = use.given?.name ?? "std";
  const root = lookup.rootLacking(path, use, name);
  if (!root) return { target: OPAQUE, hops: [] };
  const fault =
    name === "std"
      ? lackOf(files, root, name, "start the path with core or alloc")
      : lackOf(files, root, `${name}!`, adviceFor(name));
  return { target: OPAQUE, hops: [], grounds: [], fault };
}

function adviceFor(macro: string): string {
  return macro === "vec" || macro === "format" ? `import alloc::${macro}` : `do without ${macro}!`;
}

/** Explains the loss of a type that only the prelude of `std` has. */
export function preludeFault(
  { own, other }: MergeSides,
  path: string,
  before: UseVerdict | undefined,
  target: ResolvedTarget,
): ForbiddenUse | undefined {
  if (target.is !== "undeclared" || !ALLOCATED.has(target.name) || before?.hops.length !== 0)
    return undefined;
  const root = new ModuleTree(own).placement(path)?.root;
  return root && noStdOf(other, root)?.conditions.length === 0 && noStdOf(own, root)?.conditions.length !== 0
    ? lackOf(other, root, target.name, `import ${target.name} from alloc`)
    : undefined;
}

function noStdOf(files: FileTree, root: string): RustFacts["noStd"] {
  return (files.facts(root) as RustFacts | null | undefined)?.noStd;
}

function lackOf(files: FileTree, root: string, name: string, advice: string): ForbiddenUse {
  return {
    is: "forbidden",
    kind: "missing_symbol",
    at: { path: root, name, line: noStdOf(files, root)?.line ?? 1, view: "inside" },
    did: `leaves a no_std build without ${name}`,
    misuse: "adds a use of it",
    advice,
  };
}
