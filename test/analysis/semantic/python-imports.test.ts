/** One branch changes whether a name is a module or that module's member of the same name. */
import { describe, expect, test } from "vitest";
import { TestRepository } from "../../support/repository.ts";
import { append, applyEdits, file, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const main = {
  "requirements.txt": "tqdm\n",
  "whole.py": file("import datetime", "import glob", "import tqdm", "# The end"),
  "parts.py": file("from datetime import datetime", "from glob import glob", "# The end"),
};
const toMember = (name) => ({ "whole.py": [`import ${name}`, `from ${name} import ${name}`] });
const toModule = (name) => ({ "parts.py": [`from ${name} import ${name}`, `import ${name}`] });
const uses = (path) => (code) => ({ [path]: append(`def use():\n    return ${code}\n`) });
const [ofModule, ofMember] = ["whole.py", "parts.py"].map(uses);

testSemanticConflicts(service, main, [
  ["a function made its module, and called", toModule("glob"), ofMember('glob("*")'), "missing_symbol glob"],
  [
    "a class made its module, and asked",
    toModule("datetime"),
    ofMember("datetime.now()"),
    "missing_symbol datetime",
  ],
  ["a module made its function", toMember("glob"), ofModule('glob.glob("*")'), "missing_symbol glob"],
  ["the same, of a dependency", toMember("tqdm"), ofModule("tqdm.tqdm([])"), "missing_symbol tqdm"],
  [
    "a module made its class",
    toMember("datetime"),
    ofModule("datetime.timedelta(1)"),
    "missing_symbol datetime",
  ],
  ["the same, and a use of another module", toMember("datetime"), ofModule('glob.glob("*")')],
  [
    "a class made its module beside a star",
    { "parts.py": ["from datetime import datetime", "import datetime\nfrom datetime import *"] },
    ofMember("datetime.now()"),
  ],
  ["the same, and a local of that name", toModule("glob"), ofMember('(lambda glob: glob("*"))(len)')],
  [
    "the same, and an import in the function",
    toModule("glob"),
    { "parts.py": append('def use():\n    from glob import glob\n    return glob("*")\n') },
  ],
]);

test("the finding says what to write", async () => {
  const branches = {
    main,
    swaps: applyEdits(main, toModule("glob")),
    uses: applyEdits(main, ofMember('glob("*")')),
  };
  const { pairs } = await (await TestRepository.of(branches).registerWith(service)).report();
  expect(pairs[0].findings).toMatchObject([
    {
      message: "swaps binds glob to the module itself, and uses adds a use that the module does not allow.",
      fix: { text: "At parts.py:11 of uses, write glob.glob in place of glob." },
    },
  ]);
});

describe("a package that moves to another folder", () => {
  const project = { "pyproject.toml": '[project]\nname = "kiln"\n', "kiln/__init__.py": "def fire(): ...\n" };
  const moved = { "kiln/__init__.py": null, "python/kiln/__init__.py": project["kiln/__init__.py"] };
  const configured = { ...moved, "pyproject.toml": append('[tool.maturin]\npython-source = "python"\n') };
  const imports = { "tests/test_fire.py": "import kiln\n" };
  testSemanticConflicts(service, project, [
    ["is lost", moved, imports, "missing_module kiln/__init__.py"],
    ["unless the project's settings change with it", configured, imports],
  ]);
});
