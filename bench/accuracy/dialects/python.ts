/**
 * Python for the accuracy benchmark. mypy is its compiler, and takes its files from the project's
 * configuration.
 */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { editAll, type Files, moveAll, write } from "../files.ts";
import { type Dialect, runTool, SPARE_PACKAGE } from "./dialect.ts";

const FLAGS = ["--no-pretty", "--no-error-summary", "--check-untyped-defs", "--cache-dir=../cache"];

function sibling(files: Files, path: string, name: string, code: string): Files {
  return write(files, posix.join(posix.dirname(path), `${name}.py`), `${code}\n`);
}

export const PYTHON: Dialect = {
  manifest: "pyproject.toml",
  extension: ".py",
  header: /^(?:async )?(?<keyword>def |class |(?=\w+(?:: .*)? = ))(?<name>(?!__)\w+)/,
  method: /^ {4}def (?<name>(?!__)\w{5,})\(/gm,
  comment: "#",
  suppression: / *# type: ignore$/gm,
  parameter: { required: "extra: int", optional: "extra: int = 0" },

  checkedFiles: (folder) =>
    [...runTool(folder, "mypy", [...FLAGS, "--verbose"]).matchAll(/BuildSource\(path='([^']+)'/g)].map(
      ([, path]) => path,
    ),
  compile(folder) {
    const site = join(folder, "../site");
    rmSync(site, { recursive: true, force: true });
    mkdirSync(site);
    if (readFileSync(join(folder, "pyproject.toml"), "utf8").includes(SPARE_PACKAGE))
      writeFileSync(join(site, `${SPARE_PACKAGE}.pyi`), "value: int\n");
    const lines = runTool(folder, "mypy", FLAGS, { MYPYPATH: site }).split("\n");
    return lines.filter((line) => line.includes("error:")).map((line) => line.replace(/:\d+:/, ":"));
  },

  define: (name, parameter, result) => `def ${name}(${parameter}: int) -> int:\n    return ${result}`,
  defineText: (name) => `def ${name}(n: int) -> str:\n    return str(n)`,
  homonyms: (name) => [
    `def probe() -> int:\n    ${name} = 1\n    return ${name}`,
    `probe = [${name} + 1 for ${name} in range(3)]`,
    `probe = dict(${name}=1)`,
    `class Probe:\n    def ${name}(self) -> None:\n        self.${name}()`,
    `def probe() -> None:\n    with open("x") as ${name}:\n        ${name}.read()`,
    `probe = f"{1} ${name}()" + "${name}"`,
  ],
  sibling,
  unrelatedFile: (files, path, code) => sibling(files, path, "stranger", code),
  importer(files, { path, name }, random) {
    const module = path.replace(/^src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".");
    const stem = posix.basename(path, ".py");
    const code = random.pick([
      `from .${stem} import ${name}\n\nprobe = ${name}`,
      `from ${module} import ${name} as other\n\nprobe = other`,
      `from ${module.split(".")[0]} import ${name}\n\nprobe = ${name}`,
      `from . import ${stem}\n\nprobe = ${stem}.${name}`,
      `import ${module}\n\nprobe = ${module}.${name}`,
      `from ${module} import *\n\nprobe = ${name}`,
      `def probe() -> object:\n    from .${stem} import ${name}\n\n    return ${name}`,
    ]);
    return sibling(files, path, "probe", code);
  },
  alias: ({ name }, renamed) => `${name} = ${renamed}`,
  move(files, path, forward) {
    const stem = posix.basename(path, ".py");
    if (forward)
      return moveAll(files, (file) => (file === path ? path.replace(/\.py$/, "/__init__.py") : file));
    const updated = editAll(files, (text) =>
      text.replace(new RegExp(`(?<=from (?:[\\w.]*\\.)${stem})(?= import)`, "g"), "_moved"),
    );
    return moveAll(updated, (file) => (file === path ? path.replace(/\.py$/, "_moved.py") : file));
  },
  standard: {
    add: (text) => text.replace(/^(?=import |from (?!__future__))/m, "import zlib\n"),
    use: 'zlib.crc32(b"")',
  },
  contract: (name) =>
    `import abc\n\n\nclass ${name}(abc.ABC):\n    @abc.abstractmethod\n    def first(self) -> int: ...`,
  implementer: (name) =>
    `class Probe(${name}):\n    def first(self) -> int:\n        return 1\n\n\nprobe = Probe()`,
  addMember: (files, name, required) =>
    editAll(files, (text) =>
      text.replace(
        `class ${name}(abc.ABC):\n`,
        `$&${required ? "    @abc.abstractmethod\n" : ""}    def second(self) -> None:\n        pass\n\n`,
      ),
    ),
  addSpare: (manifest) => manifest.replace(/^dependencies = \[/m, `$&\n    "${SPARE_PACKAGE}>=1",`),
  importSpare: `import ${SPARE_PACKAGE}\n\nprobe = ${SPARE_PACKAGE}.value`,
};
