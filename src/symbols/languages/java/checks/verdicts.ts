/** Builds the verdicts on Java code. */

import { MEMBER_SEPARATOR } from "../../../reference.ts";
import type { Hop } from "../../../resolution.ts";
import { OPAQUE } from "../../../resolution.ts";
import type { ForbiddenUse, UseVerdict } from "../../../verdict.ts";
import { hopsTo, type JavaClass, type JavaDoubt, type JavaMember } from "../lookup/classes.ts";

export interface JavaVerdict extends UseVerdict {
  /** For a `doubtful` fault: the verdict that holds unless one of `doubts` supplies the name. */
  readonly likely?: JavaVerdict;
  readonly doubts?: readonly JavaDoubt[];
  /** What the name was found to be. */
  readonly found?: JavaClass | JavaMember;
  /** For a type that a library declares, its qualified name. */
  readonly library?: string;
}

export const UNDECIDED: JavaVerdict = { target: OPAQUE, hops: [] };

/** The verdict on a use of a class or a member. `via` are the imports that led there. */
export function reaches(found: JavaClass | JavaMember, via: readonly Hop[] = []): JavaVerdict {
  const [hop] = hopsTo(found);
  if (!hop) return { target: OPAQUE, hops: via };
  const declarations = [{ name: hop.name, line: hop.line, digest: 0 }];
  const isListed = via.at(-1)?.name === hop.name && via.at(-1)?.path === hop.path;
  return {
    target: { is: "declared", path: hop.path, declarations },
    hops: isListed ? via : [...via, hop],
    found,
  };
}

/** `owners` are the classes in which a member of that name would have been found. */
export function lacks(name: string, owner?: JavaClass, candidates?: readonly string[]): JavaVerdict {
  const scopes = owner?.file ? [owner.file.path] : [];
  const full = owner ? owner.name + MEMBER_SEPARATOR + name : name;
  return {
    target: { is: "undeclared", name: full, scopes, candidates },
    hops: [],
    fault: { is: "undeclared" },
  };
}

export function forbids(verdict: JavaVerdict, fault: Omit<ForbiddenUse, "is" | "at">): JavaVerdict {
  return { ...verdict, fault: { is: "forbidden", at: verdict.found && hopsTo(verdict.found)[0], ...fault } };
}

/** Weakens a fault when something that cannot be read may make the code right. */
export function unless(
  doubts: readonly JavaDoubt[] | undefined,
  likely: JavaVerdict,
  hops = likely.hops,
): JavaVerdict {
  return doubts?.length ? { target: OPAQUE, hops, fault: { is: "doubtful" }, likely, doubts } : likely;
}

/** Returns the name by which a finding calls a class or a member. */
export function nameOf(thing: JavaClass | JavaMember): string {
  if ("owner" in thing) {
    const owner = nameOf(thing.owner);
    return thing.is === "constructor" ? `the constructor of ${owner}` : `${owner}.${thing.name}`;
  }
  const anonymous = /\.\$(\w*?)(\$\d+)?$/.exec(thing.name);
  return anonymous ? `the anonymous ${anonymous[1]}` : thing.name;
}

export function hides(thing: JavaClass | JavaMember, via?: readonly Hop[]): JavaVerdict {
  const name = nameOf(thing);
  const { modifiers } = "owner" in thing ? thing : thing.traits;
  const access = modifiers.find((one) => one === "private" || one === "protected") ?? "package-private";
  return forbids(reaches(thing, via), {
    kind: "missing_symbol",
    did: `makes ${name} ${access}`,
    misuse: `adds a use of ${name} that may no longer reach it`,
    advice: `do without ${name}, or make it visible again`,
  });
}

export function needsInstance(member: JavaMember, via?: readonly Hop[]): JavaVerdict {
  const name = nameOf(member);
  return forbids(reaches(member, via), {
    kind: "signature_changed",
    did: `makes ${name} a member of instances`,
    misuse: `adds a use of ${name} where there is no instance`,
    advice: `use ${member.name} on an instance of ${nameOf(member.owner)}`,
  });
}

/** Refuses a value of one type where another is wanted. Both are named as a message shows them. */
export function wrongType(wants: string, gives: string): JavaVerdict {
  return forbids(UNDECIDED, {
    kind: "signature_changed",
    misuse: `adds code that now gives ${gives} where ${wants} is wanted`,
    advice: `give ${wants} in place of ${gives}`,
  });
}
