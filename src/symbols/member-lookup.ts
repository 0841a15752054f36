/** Follows the steps of a name past its first declaration: into members, fields' types and calls' results. */

import type { Declaration, Signature } from "./facts.ts";
import {
  CALL,
  extend,
  firstName,
  joinNames,
  type MaybeReference,
  MEMBER_SEPARATOR,
  type Reference,
} from "./reference.ts";
import type { DeclaredTarget, Hop, LookupView, MaybeSourceFile, ResolvedTarget } from "./resolution.ts";
import { OPAQUE } from "./resolution.ts";
import type { SourceTree } from "./source-tree.ts";

/** What a member lookup needs from the lookup that it is part of. */
export interface ScopeLookup {
  readonly files: SourceTree;
  hops(): Hop[];
  scopeOf(path: string): string;
  reference(path: string, reference: Reference): ResolvedTarget;
  findDeclared(
    files: readonly MaybeSourceFile[],
    name: string,
    rest: string,
    view: LookupView,
  ): ResolvedTarget | undefined;
  /** Returns the other files that may declare a member of the type that is declared at `path`. */
  memberFiles(path: string, type: string, member: string): readonly MaybeSourceFile[];
}

export class MemberLookup {
  constructor(private readonly scopes: ScopeLookup) {}

  /** Follows `rest` from a declaration. It starts with the separator of its first step. */
  inDeclaration(declared: DeclaredTarget, rest: string): ResolvedTarget {
    if (!rest) return declared;
    if (rest.startsWith("(")) return this.#inSignature(declared, rest);
    const name = firstName(rest.slice(1));
    const further = rest.slice(1 + name.length);
    if (rest.startsWith(MEMBER_SEPARATOR)) return this.#member(declared, name, further);
    const { path, declarations } = declared;
    const held = agreed(declarations.map(({ holds }) => holds));
    if (held) return this.#orPartly(declared, this.inValue(path, extend(held, rest)));
    const dotted = joinNames(declarations[0].name, name);
    const children = declarations
      .flatMap((parent) => parent.children ?? [])
      .filter((child) => child.name === name);
    if (children.length > 0) {
      this.scopes.hops().push({ path, name: dotted, line: children[0].line, view: "inside" });
      return this.inDeclaration(
        { is: "declared", path, declarations: children.map((child) => ({ ...child, name: dotted })) },
        further,
      );
    }
    const closed = declarations.every((parent) => parent.children);
    return closed
      ? { is: "undeclared", name: dotted, scopes: [this.scopes.scopeOf(path)] }
      : { ...declared, partly: true };
  }

  /**
   * Resolves a name that starts at a value of a written type. A type that is not found may be built in, so only a
   * missing member is a fault here.
   */
  inValue(path: string, reference: Reference): ResolvedTarget {
    const target = this.scopes.reference(path, reference);
    const lacksMember = target.is === "undeclared" && target.name.includes(MEMBER_SEPARATOR);
    return target.is === "declared" || lacksMember ? target : OPAQUE;
  }

  /** Where a type leads out of the repository, the use still counts as one of the declaration that has that type. */
  #orPartly(declared: DeclaredTarget, target: ResolvedTarget): ResolvedTarget {
    return target.is === "opaque" ? { ...declared, partly: true } : target;
  }

  /** Follows a step in parentheses, to a function's result or to one of its parameters. */
  #inSignature(declared: DeclaredTarget, rest: string): ResolvedTarget {
    const step = rest.slice(0, rest.indexOf(")") + 1);
    const pick = (signature: Signature): MaybeReference | undefined =>
      step === CALL ? signature.returns : parameterOf(signature, step.slice(1, -1));
    const value = agreed(declared.declarations.flatMap(({ signatures }) => signatures?.map(pick) ?? [null]));
    if (!value) return { ...declared, partly: true };
    return this.#orPartly(declared, this.inValue(declared.path, extend(value, rest.slice(step.length))));
  }

  #member(type: DeclaredTarget, member: string, rest: string): ResolvedTarget {
    const { scopes } = this;
    const { path, declarations } = type;
    if (!member) return rest ? { ...type, partly: true } : { ...type, value: true };
    const shapes = declarations.flatMap(({ shape }) => shape ?? []);
    const facts = scopes.files.facts(path);
    if (shapes.length === 0 || !facts) return { ...type, partly: true };
    const name = declarations[0].name + MEMBER_SEPARATOR + member;
    const inFile = scopes.findDeclared([{ path, facts }], name, rest, "inside");
    if (inFile) return inFile;
    const others = scopes.memberFiles(path, declarations[0].name, member);
    const elsewhere = scopes.findDeclared(others, name, rest, "outside");
    if (elsewhere) return elsewhere;
    if (shapes.some(({ provides }) => provides.includes(member))) return { ...type, partly: true };
    let unsure = shapes.some(({ open }) => open) || others.some((file) => !file.facts);
    for (const base of shapes.flatMap(({ bases }) => bases)) {
      const mark = scopes.hops().length;
      const inherited = scopes.reference(path, extend(base, MEMBER_SEPARATOR + member + rest));
      const isFound = scopes
        .hops()
        .slice(mark)
        .some((hop) => hop.name.endsWith(MEMBER_SEPARATOR + member));
      if (inherited.is === "declared" || isFound) return inherited;
      scopes.hops().length = mark;
      unsure ||= inherited.is !== "undeclared" || !inherited.name.includes(MEMBER_SEPARATOR);
    }
    return unsure ? OPAQUE : { is: "undeclared", name, scopes: [scopes.scopeOf(path)] };
  }
}

/** Returns the value that a parameter takes. `which` is its position or its keyword. */
function parameterOf(signature: Signature, which: string): MaybeReference | undefined {
  const { positional, names = [], keywords = [], takes = [] } = signature;
  if (/^\d+$/.test(which)) return Number(which) < positional ? takes[Number(which)] : undefined;
  if (names.includes(which)) return takes[names.indexOf(which)];
  const index = keywords.findIndex(([keyword]) => keyword === which);
  return index < 0 ? undefined : takes[positional + index];
}

/** Returns the reference that several declarations of one name, such as overloads, all have. */
function agreed(references: readonly (Declaration["holds"] | null)[]): Reference | undefined {
  const [first, ...others] = references;
  return first && others.every((other) => JSON.stringify(other) === JSON.stringify(first))
    ? first
    : undefined;
}
