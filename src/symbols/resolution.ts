/** What a lookup of a name yields. */
import { Attached } from "../util/attached.ts";
import { groupBy } from "../util/collections.ts";
import type { Declaration, FileFacts } from "./facts.ts";
import type { Reference } from "./reference.ts";

/** Whether a file's names are looked up from inside that file or from another one. */
export type LookupView = "inside" | "outside";

/** One declaration, or one star import, that a lookup went through. */
export interface Hop {
  readonly path: string;
  readonly name: string;
  readonly line: number;
  readonly view: LookupView;
  /** Set for a star import: the module that it names. */
  readonly star?: string;
  /** The `space` of the declaration. */
  readonly space?: string;
}

export interface DeclaredTarget {
  readonly is: "declared";
  readonly path: string;
  /** All the declarations of that name, such as overloads, or a type and a value. */
  readonly declarations: readonly Declaration[];
  /** Set when the dotted name continues into something undeclared, such as a property of a constant. */
  readonly partly?: true;
  /** Set when the name stands for a value of the declared type, and not for the type. */
  readonly value?: true;
}

/** What a reference resolves to. */
export type ResolvedTarget =
  | DeclaredTarget
  | Exclude<ImportDestination, { is: "nowhere" }>
  | {
      readonly is: "nowhere";
      readonly candidates: readonly string[];
      readonly from: string;
      readonly specifier: string;
    }
  /** `scopes` are the files or folders in which a declaration would have been found. */
  | {
      readonly is: "undeclared";
      readonly name: string;
      readonly scopes: readonly string[];
      readonly candidates?: readonly string[];
    };

export interface Resolution {
  readonly target: ResolvedTarget;
  readonly hops: readonly Hop[];
}

/** The type of a value, as the file at `path` writes it. `name` has no colon. */
export interface ValueType extends Reference {
  readonly path: string;
  /** It is unset for a type that the repository does not declare, such as a built-in one. */
  readonly declared?: DeclaredTarget;
  /** The declarations that led from the value to its type. */
  readonly hops: readonly Hop[];
}

/** A file without facts is unreadable or is not source, and so may declare anything. */
export interface MaybeSourceFile {
  readonly path: string;
  readonly facts: FileFacts | null | undefined;
}

const declarationIndexes = new Attached<FileFacts, Map<string, Declaration[]>>();

export function declarationsNamed(facts: FileFacts, name: string, view: LookupView): Declaration[] {
  let index = declarationIndexes.get(facts);
  if (!index) {
    index = groupBy(facts.declarations, (declaration) => declaration.name);
    declarationIndexes.set(facts, index);
  }
  return (index.get(name) ?? []).filter(({ only }) => (only ?? view) === view);
}

/** Returns the declarations that a hop names. Its name may lead into children, as `Size.Large` does. */
export function declarationsAt(
  facts: FileFacts,
  { name, view, space }: Pick<Hop, "name" | "view" | "space">,
): Declaration[] {
  const whole = declarationsNamed(facts, name, view).filter(
    (one) => !space || (one.space ?? space) === space,
  );
  if (whole.length > 0 || space) return whole;
  const [first, ...steps] = name.split(".");
  return steps.reduce(
    (parents, step) =>
      parents.flatMap(({ children = [] }) => children.filter((child) => child.name === step)),
    declarationsNamed(facts, first, view),
  );
}

/** A module of the repository. */
export interface RepoModule {
  readonly is: "module";
  /** The module's file, or its folder when it has no single file. */
  readonly path: string;
  readonly files: readonly string[];
  /** Finds a module below this one. It is set where such modules count as members, as in a Python package. */
  submodule?(name: string): ImportDestination;
}

/** Where an import leads. */
export type ImportDestination =
  | RepoModule
  | { readonly is: "dependency"; readonly manifest: string; readonly name: string; readonly line: number }
  /** The standard library, or a target that cannot be determined. Nothing is reported about it. */
  | { readonly is: "opaque" }
  /** The import finds nothing. `candidates` are the paths at which it would have found a module. */
  | { readonly is: "nowhere"; readonly candidates: readonly string[] };

export const OPAQUE = { is: "opaque" } as const;
