import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const main = {
  "loom.py": `import attrs, pydantic
from dataclasses import dataclass${GAP}@dataclass
class Cloth:
    width: int
    threads: list${GAP}    def fold(self):
        pass${GAP}@attrs.define
class Yarn:
    colour: str${GAP}class Dye(pydantic.BaseModel):
    shade: str
    _mixed: bool = False
`,
};
const freezes = { "loom.py": ["@dataclass", "@dataclass(frozen=True)"] };
const freezesDye = {
  "loom.py": ["BaseModel):", "BaseModel):\n    model_config = pydantic.ConfigDict(frozen=True)"],
};
const uses = (code) => ({ "weave.py": `from loom import *\n${code}\n` });
const weaves = (code) => uses(`def f(cloth: Cloth, yarn: Yarn, dye: Dye):\n    ${code}`);
const CLOTH = "signature_changed Cloth";

testSemanticConflicts(useService(), main, [
  ["an assignment", freezes, weaves("cloth.width = 2"), CLOTH],
  ["an update", freezes, weaves("cloth.width += 2"), CLOTH],
  ["in a method", freezes, { "loom.py": ["        pass", "        self.width = self.width // 2"] }, CLOTH],
  ["on a subclass", freezes, uses("class Silk(Cloth): pass\nSilk(1, []).width = 2"), CLOTH],
  [
    "of attrs",
    { "loom.py": ["attrs.define", "attrs.frozen"] },
    weaves('yarn.colour = "red"'),
    "signature_changed Yarn",
  ],
  ["of pydantic", freezesDye, weaves('dye.shade = "red"'), "signature_changed Dye"],
  ["not a private attribute of pydantic", freezesDye, weaves("dye._mixed = True")],
  [
    "not in a model that is thawed",
    freezesDye,
    uses('class Wet(Dye):\n    model_config = {"frozen": False}\nWet().shade = "red"'),
  ],
  ["not a change inside a field", freezes, weaves("cloth.threads[0] = cloth.width")],
  ["not another class's field", freezes, weaves('yarn.colour = "red"')],
  [
    "not with frozen=False",
    { "loom.py": ["@dataclass", "@dataclass(frozen=False)"] },
    weaves("cloth.width = 2"),
  ],
  ["not past the class", freezes, weaves('object.__setattr__(cloth, "width", 2)')],
  ["not where it is caught", freezes, weaves("try: cloth.width = 2\n    except FrozenInstanceError: pass")],
  [
    "not a subclass's own attribute",
    freezes,
    uses("class Silk(Cloth):\n    def dry(self):\n        self.wet = False"),
  ],
  [
    "not on a subclass with __setattr__",
    freezes,
    uses("class Silk(Cloth):\n    def __setattr__(self, name, value): pass\nSilk(1, []).width = 2"),
  ],
]);
