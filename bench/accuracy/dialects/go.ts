/** Go for the accuracy benchmark. `go vet` is its compiler. */
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { editAll, type Files, moveAll, write } from "../files.ts";
import { type Dialect, runTool, SPARE_PACKAGE } from "./dialect.ts";

const SPARE_MODULE = `example.com/${SPARE_PACKAGE}`;
const ENVIRONMENT = { GOTOOLCHAIN: "local", GOPROXY: "off", CGO_ENABLED: "0" };
const LIST_FILES = "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}";

function sibling(files: Files, path: string, name: string, code: string): Files {
  const text = `package ${packageOf(files, path)}\n\n${code}\n`;
  return write(files, posix.join(posix.dirname(path), `${name}.go`), text);
}

function unrelatedFile(files: Files, _: string, code: string): Files {
  return write(files, "stranger/stranger.go", `package stranger\n\n${code}\n`);
}

export const GO: Dialect = {
  manifest: "go.mod",
  extension: ".go",
  header: /^(?<keyword>func \(.*?\)|func|type|var|const) (?<name>(?!init\b)\w{2,})/,
  method: /^func \(.*?\) (?<name>\w{5,})\(/gm,
  comment: "//",
  parameter: { required: "extra int", optional: "extra ...int" },

  checkedFiles: (folder) =>
    runTool(folder, "go", ["list", "-f", LIST_FILES, "./..."], ENVIRONMENT)
      .split("\n")
      .map((path) => relative(folder, path)),
  compile(folder) {
    const [spare, modfile] = [join(folder, "..", SPARE_PACKAGE), join(folder, "../judged.mod")];
    mkdirSync(spare, { recursive: true });
    writeFileSync(join(spare, "go.mod"), `module ${SPARE_MODULE}\n`);
    writeFileSync(join(spare, "spare.go"), `package ${SPARE_PACKAGE}\n\nconst Value = 1\n`);
    writeFileSync(modfile, `${readFileSync(join(folder, "go.mod"))}\nreplace ${SPARE_MODULE} => ${spare}\n`);
    if (existsSync(join(folder, "go.sum"))) cpSync(join(folder, "go.sum"), join(folder, "../judged.sum"));
    const lines = runTool(folder, "go", ["vet", `-modfile=${modfile}`, "./..."], ENVIRONMENT).split("\n");
    return lines.filter((line) => /^[^#\s]/.test(line)).map((line) => line.replace(/:\d+:\d+/, ""));
  },

  define: (name, parameter, result) => `func ${name}(${parameter} int) int {\n\treturn ${result}\n}`,
  defineText: (name) => `func ${name}(n int) string {\n\treturn ""\n}`,
  homonyms: (name) => [
    `func probe() int {\n\t${name} := func(a, b int) int { return a + b }\n\treturn ${name}(1, 2)\n}`,
    `var probe = struct{ ${name} int }{${name}: 1}.${name}`,
    `type probe struct{}\n\nfunc (p probe) ${name}() probe {\n\treturn p.${name}()\n}`,
    `func probe() (sum int) {\n\tfor _, ${name} := range []int{1} {\n\t\tsum += ${name}\n\t}\n\treturn\n}`,
    `func probe[${name} any](a ${name}) ${name} {\n\treturn a\n}`,
    `var probe = "${name}()" + \`${name}\``,
  ],
  sibling,
  unrelatedFile,
  importer(files, { path, name, keyword }, random) {
    const use = (prefix: string): string => `var _ ${keyword === "type" ? "*" : "= "}${prefix}${name}`;
    if (/^[a-z]/.test(name)) return sibling(files, path, "probe", use(""));
    const [given, prefix] = random.pick([
      ["", `${packageOf(files, path)}.`],
      ["other ", "other."],
      [". ", ""],
    ]);
    return unrelatedFile(files, path, `import ${given}"${importPath(files, path)}"\n\n${use(prefix)}`);
  },
  alias: ({ name, keyword }, renamed) => `${keyword === "type" ? "type" : "var"} ${name} = ${renamed}`,
  move(files, path, forward) {
    if (forward) return moveAll(files, (file) => (file === path ? path.replace(/\.go$/, "_moved.go") : file));
    const [folder, old] = [posix.dirname(path), importPath(files, path)];
    if (folder === ".") return files;
    const updated = editAll(files, (text) =>
      text.replaceAll(`"${old}"`, `"${old}/moved/${packageOf(files, path)}"`),
    );
    return moveAll(updated, (file) =>
      posix.dirname(file) === folder
        ? `${folder}/moved/${packageOf(files, path)}/${posix.basename(file)}`
        : file,
    );
  },
  standard: {
    add: (text) => text.replace(/^package \w+\n/m, '$&\nimport "unicode/utf16"\n'),
    use: "len(utf16.Encode(nil))",
  },
  contract: (name) => `type ${name} interface {\n\tFirst() int\n}`,
  implementer: (name) =>
    `type probe struct{}\n\nfunc (probe) First() int { return 1 }\n\nvar _ ${name} = probe{}`,
  // Go has no optional methods, so the harmless edit is a comment.
  addMember: (files, name, required) =>
    editAll(files, (text) =>
      text.replace(`type ${name} interface {\n`, `$&\t${required ? "" : "// "}Second()\n`),
    ),
  addSpare: (manifest) => `${manifest}\nrequire ${SPARE_MODULE} v0.0.0\n`,
  importSpare: `import "${SPARE_MODULE}"\n\nvar probe = ${SPARE_PACKAGE}.Value`,
};

function packageOf(files: Files, path: string): string | undefined {
  return /^package (\w+)/m.exec(files.get(path) ?? "")?.[1];
}

function importPath(files: Files, path: string): string {
  return posix.join(/^module (\S+)/m.exec(files.get("go.mod") ?? "")?.[1] ?? "", posix.dirname(path));
}
