/** Tells in which builds a Go file is compiled, from its `go:build` line and its name. */
import { basename } from "../../../git/path.ts";
import { wordSet } from "../word-set.ts";

const PLATFORMS = wordSet(`
  aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos
  386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm
`);

/** The tags of the usual build, which is for Linux on amd64 with the newest Go and no `-tags`. */
const USUAL_TAG = /^(linux|unix|amd64|gc|cgo|go1\.\d+)$/;

/** Returns the condition in the text above a package clause. Without a `go:build` line, Go reads the older `+build` lines. */
export function conditionIn(head: string): string | undefined {
  const current = /^\/\/go:build (.*)/m.exec(head);
  if (current) return current[1].trim();
  const older = [...head.matchAll(/^\/\/[ \t]*\+build[ \t](.*)/gm)].map(
    ([, line]) => `(${line.trim().replace(/\s+/g, " || ").replaceAll(",", " && ")})`,
  );
  return older.join(" && ") || undefined;
}

/** Returns a file's build constraint as one expression. It is empty if there is none. */
export function constraintOf(path: string, condition: string | undefined): string {
  const [, ...words] = basename(path)
    .replace(/(_test)?\.go$/, "")
    .split("_");
  const suffixes = PLATFORMS.has(words.at(-1) ?? "")
    ? words.slice(-2).filter((word) => PLATFORMS.has(word))
    : [];
  return [...(condition ? [`(${condition})`] : []), ...suffixes].join(" && ");
}

export function isInUsualBuild(constraint: string): boolean {
  const tokens = constraint.match(/&&|\|\||[!()]|[\w.]+/g) ?? [];
  let at = 0;
  const operand = (): boolean => {
    const token = tokens[at++] ?? "";
    if (token === "!") return !operand();
    if (token !== "(") return USUAL_TAG.test(token);
    const value = disjunction();
    at++;
    return value;
  };
  const run = (operator: string, part: () => boolean): boolean[] => {
    const values = [part()];
    while (tokens[at] === operator) {
      at++;
      values.push(part());
    }
    return values;
  };
  const disjunction = (): boolean => run("||", () => !run("&&", operand).includes(false)).includes(true);
  return tokens.length === 0 || disjunction();
}

/** By convention, no build sets the tag `ignore`. */
export function isNeverBuilt(constraint: string | undefined): boolean {
  return /(?<!!)\bignore\b/.test(constraint ?? "");
}

/** Whether some build is sure to include two files with these constraints. */
export function areBuiltTogether(first: string, second: string): boolean {
  if (isNeverBuilt(first) || isNeverBuilt(second)) return false;
  return first === second || !first || !second || (isInUsualBuild(first) && isInUsualBuild(second));
}
