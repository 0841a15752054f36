/** Reads the parts of `go.mod` and `go.work` that affect imports. The two files have one syntax. */
import type { ContentReader, ImportConfig } from "../language.ts";

export interface GoModule extends ImportConfig {
  readonly module?: string;
  /** The modules that a `replace` directive points to a folder of the repository. */
  readonly local: readonly (readonly [module: string, folder: string])[];
  /** The folders of a workspace's modules. */
  readonly uses: readonly string[];
}

export const GO_MOD: ContentReader<GoModule> = {
  id: "go.mod",
  read(text) {
    const dependencies: [string, number][] = [];
    const local: [string, string][] = [];
    const uses: string[] = [];
    let module: string | undefined;
    let block: string | undefined;
    for (const [index, line] of text.split("\n").entries()) {
      const words: string[] = line.replace(/\/\/.*/, "").match(/[()]|[^\s()"]+/g) ?? [];
      const [verb, name, ...rest] = block ? [block, ...words] : words;
      if (name === "(" || name === ")") block = name === "(" && rest.length === 0 ? verb : undefined;
      else if (verb === "module" && name) module = name;
      else if (verb === "require" && name) dependencies.push([name, index + 1]);
      else if (verb === "use" && name) uses.push(name);
      else if (verb === "replace" && rest.at(-1)?.startsWith(".")) local.push([name, rest[rest.length - 1]]);
    }
    return { module, dependencies, local, uses };
  },
};
