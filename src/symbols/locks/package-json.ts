/** Reads the parts of `package.json` that a lock must meet. */
import { visit } from "jsonc-parser";
import { DoesNotParse } from "../facts.ts";
import type { ContentReader } from "../languages/language.ts";
import { fieldsOf, stringsIn } from "../languages/untyped-config.ts";

/** Where two fields name one package, the later one counts. */
const FIELDS = ["peerDependencies", "dependencies", "optionalDependencies", "devDependencies"] as const;

export interface NodeDependency {
  readonly name: string;
  readonly spec: string;
  readonly field: (typeof FIELDS)[number];
  /** Set for a peer that need not be installed. */
  readonly optionalPeer?: true;
}

export interface NodePackage {
  readonly name?: string;
  readonly version?: string;
  readonly dependencies: readonly NodeDependency[];
  readonly workspaces: readonly string[];
  /** The tool that the field `packageManager` names. */
  readonly tool?: string;
  readonly overrides: Readonly<Record<string, unknown>>;
  readonly pnpmOverrides: Readonly<Record<string, unknown>>;
}

export const NODE_PACKAGE: ContentReader<NodePackage> = {
  id: "locked package.json",
  read(text) {
    const json = fieldsOf(parseJson(text));
    return {
      name: stringsIn(json.name)[0],
      version: stringsIn(json.version)[0],
      dependencies: dependenciesOf(json),
      workspaces: stringsIn(fieldsOf(json.workspaces).packages ?? json.workspaces),
      tool: stringsIn(json.packageManager)[0]?.split("@")[0],
      overrides: fieldsOf(json.overrides),
      pnpmOverrides: { ...fieldsOf(json.resolutions), ...fieldsOf(fieldsOf(json.pnpm).overrides) },
    };
  },
};

/** Lists what a manifest asks for. An entry of `package-lock.json` has the same fields. */
export function dependenciesOf(json: Readonly<Record<string, unknown>>): NodeDependency[] {
  const found: NodeDependency[] = [];
  for (const field of FIELDS) {
    if (!json[field]) continue;
    for (const [name, spec] of Object.entries(fieldsOf(json[field]))) {
      if (typeof spec !== "string") continue;
      const isOptional =
        field === "peerDependencies" && fieldsOf(fieldsOf(json.peerDependenciesMeta)[name]).optional;
      found.push({ name, spec, field, optionalPeer: isOptional ? true : undefined });
    }
  }
  return found;
}

/** Returns the package that an override's key is for. The key may be `a`, `a@1` or `b>a`. */
export function overriddenName(key: string): string {
  return /^@?[^@]*/.exec(key.split(/(?<=[^ |@])>(?!=)/).at(-1) ?? "")?.[0] ?? key;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const stop = (_code: unknown, _offset: number, _length: number, line: number): never => {
      throw new DoesNotParse(line + 1);
    };
    visit(text, { onError: stop }, { disallowComments: true });
    throw new DoesNotParse(1);
  }
}
