/** What is known of the JDK. `scripts/DescribeJdk.java` writes the table, and explains its form. */
import { jdkTable } from "../../../extraction/parsers.cjs";
import { lastName, UNKNOWN_TYPE } from "../model.ts";
import type { JavaClass, JavaMember } from "./classes.ts";

const classes = new Map<string, JavaClass>();
let qualifiedNames: Map<string, string> | undefined;

export function isInJdk(qualified: string): boolean {
  return qualified.startsWith("java.");
}

/** Whether a package of the JDK has a class. It returns `undefined` for a package that is not listed. */
export function jdkPackageHas(name: string, simpleName: string): boolean | undefined {
  const { packages } = jdkTable();
  return Object.hasOwn(packages, name) ? ` ${packages[name]} `.includes(` ${simpleName} `) : undefined;
}

/** Returns the class that the table itself calls by a simple name. */
export function jdkClassCalled(simpleName: string): JavaClass | undefined {
  qualifiedNames ??= new Map(Object.keys(jdkTable().classes).map((name) => [lastName(name), name]));
  return jdkClass(qualifiedNames.get(simpleName) ?? "");
}

export function jdkClass(qualified: string): JavaClass | undefined {
  if (!isInJdk(qualified)) return undefined;
  const row: string | undefined = jdkTable().classes[qualified];
  if (row && !classes.has(qualified)) classes.set(qualified, readRow(qualified, row));
  return classes.get(qualified);
}

function readRow(qualified: string, row: string): JavaClass {
  const [[kind], parameters, bases, lambda, written] = row
    .split("|")
    .map((part) => (part ? part.split(" ") : []));
  const members = new Map<string, JavaMember[]>();
  const owner: JavaClass = {
    name: lastName(qualified),
    qualified,
    line: 0,
    members,
    traits: {
      is: kind === "interface" ? kind : "class",
      modifiers: kind === "final" ? ["final", "public"] : ["public"],
      parameters: parameters.map((name) => [name, UNKNOWN_TYPE]),
      bases,
      lambda: lambda[0] === "-" ? undefined : lambda,
    },
  };
  for (const member of written) {
    const [marked, type = UNKNOWN_TYPE, callback] = member.split("=");
    const name = marked.replace(/[.!]/, "");
    const is = marked[0] === "." ? "field" : name === "new" ? "constructor" : "method";
    const throws = marked.endsWith("!") ? [UNKNOWN_TYPE] : undefined;
    const traits = { is, modifiers: ["public"], type, callback, throws } as const;
    members.set(name, [...(members.get(name) ?? []), { ...traits, owner, name, line: 0 }]);
  }
  return owner;
}

let methodNames: Set<string> | undefined;

export function jdkMethodNames(): ReadonlySet<string> {
  methodNames ??= new Set(
    Object.values(jdkTable().classes).flatMap((row) => row.match(/(?<=[| ])[a-z]\w*/g) ?? []),
  );
  return methodNames;
}
