/**
 * Working code that is easily taken for a fault. In most rows one branch gives a value its type, and the other uses the value.
 * The rows that expect a finding are near misses, which do break.
 */
import { describe } from "vitest";
import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();

describe("TypeScript", () => {
  const main = {
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
    "chai.d.ts": "interface Object {\n  should: any;\n}\n",
    "shop.ts": `export type Value = any;

export interface Shape {
  name: string;
}
export interface Round extends Shape {
  radius: number;
}
export interface Style {
  [key: string]: string | number | undefined;
  "font-family"?: string;
}
export interface Sized {
  step?: number;
}
export interface Open extends Record<string, unknown> {}
export interface Both extends Open, Sized {}
export interface Maker {
  (size: number): Shape;
  new (size: number, name: string): Shape;
}
export declare class Signal<T1 = void, T2 = void> {
  fire(first: T1, second: T2): void;
}
export declare class Oven {
  protected dial: { heat: number };
}
export declare function looksRound(shape: Shape): shape is Round;
export declare function looksBig(shape: Shape): boolean;
export declare function isRound(shape: Shape): shape is Round;
export declare function Number(): Round;
export type Nothing = void;
export type Part0 = Shape;
${Array.from({ length: 40 }, (_, at) => `export type Part${at + 1} = Part${at} & { size${at}: 1 };`).join("\n")}
export type Wired = { style: { name: string } } & HTMLElement & { size: 1 };
export class Meta {}
export interface Meta {
  note?: string;
}
export type Stop = () => void;
export interface Handle extends Stop {
  pause(): void;
}
export type Named = { owner: { name: string } };
export type Owned = Named & { owner: { age: number } };
export type Id = string & { brand: "id" };
export type Item = { kind: "text"; text: string } | { kind: "file" };
export type ItemOf<Kind extends string> = Item & { kind: Kind };
export declare function deferred<T>(): { resolve: (value: T | PromiseLike<T>) => void };
export declare const Assert: { HasKey(value: unknown, key: string): asserts value is Round };
`,
  };
  const typedAs = (type) => ({ "shop.ts": ["Value = any", `Value = ${type}`] });
  const uses = (body) => ({
    "use.ts": `import { Assert, isRound, looksBig, looksRound, type Round, type Shape, type Value } from "./shop";
export function use(value: Value) {
  ${body}
}
`,
  });
  const gives = (type, expression) => ({
    "use.ts": `import { type Both, type Nothing, Number, type Shape, type Style, type Value } from "./shop";
export function give(value: ${type}): Value {
  return ${expression};
}
`,
  });
  const RETYPED = "signature_changed Value";
  testSemanticConflicts(service, main, [
    ["a guard with any name", typedAs("Shape"), uses("if (looksRound(value)) return value.radius;")],
    ["a test that is no guard", typedAs("Shape"), uses("if (looksBig(value)) return value.radius;"), RETYPED],
    [
      "an assertion with a capital",
      typedAs("Shape"),
      uses('Assert.HasKey(value, "radius");\n  value.radius;'),
    ],
    ["every with a guard", typedAs("Shape[]"), uses("if (value.every(isRound)) return value[0].radius;")],
    [
      "every without one",
      typedAs("Shape[]"),
      uses("if (value.every(looksBig)) return value[0].radius;"),
      RETYPED,
    ],
    [
      "filter with an inferred guard",
      typedAs("Shape[]"),
      uses("value.filter((one: Shape) => isRound(one))[0].radius;"),
    ],
    ["Chai's should", typedAs("boolean"), uses("value.should.equal(true);")],
    [
      "a guard of another value",
      typedAs("Shape"),
      uses("const other = { name: '' };\n  if (looksRound(other) && value) return value.radius;"),
      RETYPED,
    ],
    ["a long chain of intersections", typedAs("Part40"), uses("value.radius;"), RETYPED],
    ["a key in quotes", typedAs("string | undefined"), gives("Style", 'value["font-family"]')],
    ["a member of a later base", typedAs("{ step?: number }"), gives("Both", "value")],
    [
      "an empty value that is handed on",
      typedAs("string | null"),
      gives("number | null", 'value == null ? value : ""'),
    ],
    ["a full one", typedAs("string | null"), gives("number | null", 'value == null ? "" : value'), RETYPED],
    ["a function with the name of a global", typedAs("Round"), gives("number", "Number()")],
    ["a parameter of the type void", typedAs("() => void"), gives("(done: Nothing) => void", "value")],
    ["one of another type", typedAs("() => void"), gives("(done: number) => void", "value"), RETYPED],
    ["an interface that extends a function", typedAs("Handle"), uses("value();")],
    ["a member of two parts of an intersection", typedAs("Owned"), uses("value.owner.name;")],
    ["an intersection with a generic tag", typedAs('ItemOf<Lowercase<"TEXT">>'), uses("value.text;")],
    ["a comparison of a string with a brand", typedAs("Id"), uses('return value === "";')],
    ["a literal in its place", typedAs("Id"), gives("number", '"a"'), RETYPED],
    ["an assignment with &&=", typedAs("{ name?: string }"), uses("value.name &&= value.name.trim();")],
    ["a generic parameter that may be void", typedAs("typeof deferred"), uses("value<void>().resolve();")],
    [
      "a constant that stands for a test",
      typedAs("Shape | null"),
      uses("const name = value?.name;\n  if (name) value.name;"),
    ],
    [
      "one that is not tested",
      typedAs("Shape | null"),
      uses("const name = value?.name;\n  value.name;"),
      RETYPED,
    ],
    [
      "every with typeof",
      typedAs("unknown[]"),
      uses('if (value.every((one: unknown) => typeof one === "string")) value[0].length;'),
    ],
    ["a member that a foreign part may add to", typedAs("Wired"), uses("value.style.color;")],
    ["a position as the key of a pattern", typedAs("string[]"), uses("const { 0: first } = value;")],
    [
      "an optional member that an interface adds to a class",
      typedAs("Meta"),
      uses("value.note = undefined;"),
    ],
    [
      "a literal for a method on an ignored line",
      typedAs("Oven"),
      uses("// @ts-ignore\n  value.dial = {\n    heat: 1,\n  };"),
    ],
    ["arguments that default to void", typedAs("Signal"), uses("value.fire();")],
    ["new beside a call signature", typedAs("Maker"), uses('new value(1, "disc");')],
    [
      "a local from an ignored line",
      typedAs("Oven"),
      uses("// @ts-ignore\n  const dial = value.dial;\n  dial.heat;"),
    ],
  ]);

  describe("classes and namespaces", () => {
    testSemanticConflicts(
      service,
      {
        "tsconfig.json": main["tsconfig.json"],
        "base.ts":
          "export abstract class Task {\n  abstract run(): void;\n  copy(): any {\n    return this;\n  }\n}\n",
        "job.ts": "export interface Job {}\nexport default 1;\n",
        "events.ts": "export interface Events {\n  open: 1;\n}\nexport function on(name: string) {}\n",
        "more.ts": 'export {};\ndeclare module "./events" {\n  interface Events {\n    close: 1;\n  }\n}\n',
        "package.json": JSON.stringify({
          name: "kit",
          exports: { "react-server": "./server.ts", default: "./kit.ts" },
        }),
        "server.ts": "export const Tool = 1;\n",
        "raw.d.ts": 'declare module "*?raw";\n',
        "kit.ts": "export class Tool {}\nexport const Kit: any = { Tool };\n",
      },
      [
        [
          "an abstract member that is inherited",
          { "job.ts": ["{}", "{ run(): void }"] },
          {
            "use.ts":
              'import { Task } from "./base";\nimport type { Job } from "./job";\nexport abstract class Chore extends Task implements Job {}\n',
          },
        ],
        [
          "an import of a file's text",
          { "job.ts": ["export default 1;", ""] },
          { "use.ts": 'import text from "./job.ts?raw";\ntext.trim();\n' },
        ],
        [
          "a key that another file adds",
          { "events.ts": ["name: string", "name: keyof Events"] },
          { "use.ts": 'import { on } from "./events";\non("close");\n' },
        ],
        [
          "an export for one platform",
          { "server.ts": "export {};\n" },
          { "use.ts": 'import { Tool } from "kit";\nexport default Tool;\n' },
        ],
        [
          "a local that holds this",
          {
            "base.ts": [
              "copy(): any {\n    return this;",
              "copy() {\n    let same = this;\n    return same;",
            ],
          },
          {
            "use.ts":
              'import { Task } from "./base";\nexport class Chore extends Task {\n  size = 1;\n  run() {\n    this.copy().size;\n  }\n}\n',
          },
        ],
        [
          "a namespace of types beside a variable",
          { "kit.ts": (text) => `${text}export namespace Kit {\n  export type Tool = { size: 1 };\n}\n` },
          { "use.ts": 'import { Kit } from "./kit";\nexport class Saw extends Kit.Tool {}\n' },
        ],
      ],
    );
  });
});

describe("a type that is written down for the first time", () => {
  const main = {
    "events.ts": `export interface Event {
  name: string;
}
export declare function next(): any;
export declare function reply(): Response;
export declare function last(): { code: number };
`,
    "events.py": `class Event:
    name = ""


class Closed:
    code = 0


def next_event(queue):
    return queue.pop()


def last_event(queue) -> Closed:
    return queue[-1]
`,
  };
  const inScript = (path, name) => ({ [path]: `import { ${name} } from "./events";\n${name}().code;\n` });
  const inPython = (name, result = "") => ({
    "use.py": `from events import ${name}\n\n\ndef read(queue)${result}:\n    print(${name}(queue).code)\n`,
  });
  const typed = { "events.ts": ["next(): any", "next(): Event"] };
  const annotated = { "events.py": ["next_event(queue):", "next_event(queue) -> Event:"] };
  testSemanticConflicts(service, main, [
    ["binds no plain JavaScript", typed, inScript("use.js", "next")],
    [
      "unlike one that replaces the platform's",
      { "events.ts": ["reply(): Response", "reply(): Event"] },
      { "use.js": 'import { reply } from "./events";\nreply().status;\n' },
      "signature_changed reply",
    ],
    ["binds TypeScript", typed, inScript("use.ts", "next"), "signature_changed next"],
    [
      "unlike one that replaces another",
      { "events.ts": ["{ code: number }", "Event"] },
      inScript("use.js", "last"),
      "missing_symbol last.code",
    ],
    ["binds no Python without annotations", annotated, inPython("next_event")],
    ["binds Python with them", annotated, inPython("next_event", " -> None"), "signature_changed next_event"],
    [
      "unlike an annotation that replaces another",
      { "events.py": ["-> Closed", "-> Event"] },
      inPython("last_event"),
      "signature_changed last_event",
    ],
  ]);
});

describe("Python", () => {
  const main = {
    "logging/test_log.py": "",
    "src/app/json/__init__.py": "",
    "tools/secrets.py": "key = 1\n",
    "shop.py": `import asyncio
from typing import Any, Generator, TypeVar

from zope.interface import Interface

Own = TypeVar("Own", bound="Oven")


class Version:
    text = ""


class Oven:
    def __init__(self: Own) -> None:
        self.heat = 0

    @property
    def version(self) -> Version:
        return Version()

    @version.setter
    def version(self, value: Any) -> None:
        pass


class Link(asyncio.Protocol):
    pass


class Gas(Oven):
    flame = 1


class Lamp:
    def __new__(cls):
        lamp = super().__new__(cls)
        lamp.watts = 1
        return lamp


class IDoor(Interface):
    def lock(key: str) -> None:
        pass


Steps = Any


def fetch() -> Any:
    raise NotImplementedError


def store(value: Any) -> None:
    pass
`,
  };
  const gives = (type) => ({ "shop.py": ["fetch() -> Any", `fetch() -> ${type}`] });
  const uses = (body) => ({
    "use.py": `from shop import Gas, Oven, fetch, store\n\n\ndef use(key: str | None) -> None:\n    ${body}\n`,
  });
  testSemanticConflicts(service, main, [
    ["an attribute of an annotated self", gives("Oven"), uses("print(fetch().heat)")],
    [
      "its removal",
      { "shop.py": ["self.heat", "self.size"] },
      uses("Oven().heat"),
      "missing_symbol Oven.heat",
    ],
    ["another class with the name Protocol", gives("Link"), uses("fetch().pause_writing()")],
    ["an attribute from __new__, which only mypy refuses", gives("Lamp"), uses("fetch().watts")],
    [
      "a method of a Zope interface, which mypy accepts with a plugin",
      gives("IDoor"),
      uses('fetch().lock("a")'),
    ],
    [
      "a conditional that narrows",
      gives("Oven"),
      uses("oven = fetch()\n    gas = oven if isinstance(oven, Gas) else None\n    print(gas and gas.flame)"),
    ],
    [
      "a generator whose type has an alias",
      { "shop.py": ["Steps = Any", "Steps = Generator[str, None, int]"] },
      { "use.py": 'from shop import Steps\n\n\ndef walk() -> Steps:\n    yield ""\n    return 1\n' },
    ],
    [
      "a script's neighbour with the name of a standard module",
      { "tools/secrets.py": ["key", "token"] },
      { "tools/use.py": "from secrets import key\n" },
      "missing_symbol key",
    ],
    [
      "a member that a protocol of asyncio lacks",
      gives("Link"),
      uses("fetch().heat"),
      "signature_changed fetch",
    ],
    [
      "an annotated local that is tested after an assignment",
      gives("Oven | None"),
      uses("oven: Oven | None\n    oven = fetch()\n    if oven:\n        print(oven.heat)"),
    ],
    [
      "a folder with the name of a standard module",
      { "logging/test_log.py": null },
      { "use.py": "import logging\n" },
    ],
    [
      "a package of such a name inside a namespace package",
      { "src/app/json/__init__.py": null },
      { "src/app/use.py": "import json\n" },
    ],
    [
      "a value of which a test leaves only None",
      { "shop.py": ["store(value: Any)", "store(value: None)"] },
      uses("if key is None:\n        store(key)"),
    ],
  ]);
});

describe("Go", () => {
  const main = { "go.mod": "module shop\n", "shop.go": "package shop\n\nfunc Use(read any) {}\n" };
  const takes = (type) => ({ "shop.go": ["read any", `read ${type}`] });
  const passes = { "use.go": 'package shop\n\nimport "os"\n\nfunc run() { Use(os.Getenv) }\n' };
  testSemanticConflicts(service, main, [
    ["a standard function as a value", takes("func(string) string"), passes],
    ["one with another result", takes("func(string) int"), passes, "signature_changed Use"],
  ]);
});

describe("Rust", () => {
  const main = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n\n[dependencies]\ntokio = "1"\n',
    "src/lib.rs": "pub mod oven;\npub mod till;\n",
    "src/oven.rs":
      "pub fn heat() -> u32 {\n    1\n}\n\npub async fn warm() -> u32 {\n    let _ = 0;\n    let _ = 1;\n    2\n}\n",
    "src/till.rs": "pub struct Till;\n",
  };
  const becomes = (head) => ({ "src/oven.rs": ["pub fn", head] });
  const calls = { "src/till.rs": (text) => `${text}pub fn read() -> u32 {\n    crate::oven::heat()\n}\n` };
  testSemanticConflicts(service, main, [
    ["an async function under tokio::main", becomes("#[tokio::main]\npub async fn"), calls],
    [
      "an await in it",
      { "src/oven.rs": ["pub async fn warm", "#[tokio::main]\npub async fn warm"] },
      { "src/oven.rs": ["    2", "    async { 2 }.await"] },
    ],
    ["one without it", becomes("pub async fn"), calls, "signature_changed heat"],
  ]);

  const rule = "macro_rules! plain { (pub struct $name:ident;) => { #[derive(Default)] pub struct $name; } }";
  const withTypes = {
    ...main,
    "src/oven.rs": "#[derive(Default)]\npub struct Oven;\n",
    "src/till.rs":
      "pub struct Till {\n    pub len: u8,\n}\n\n\n\n\nimpl Till {\n    fn ring(&self) {\n        // ring\n    }\n}\n",
  };
  const rings = (code) => ({ "src/till.rs": ["// ring", code] });
  const renamesLength = { "src/till.rs": ["pub len", "pub size"] };
  testSemanticConflicts(service, withTypes, [
    [
      "a derive that moves into the rules of a macro",
      { "src/lib.rs": (text) => `${rule}\n${text}`, "src/oven.rs": "plain! { pub struct Oven; }\n" },
      rings("crate::oven::Oven::default();"),
    ],
    ["the name of a logged field", renamesLength, rings('trace!(self.len = 1, "rang");')],
    ["its value", renamesLength, rings('trace!(till.len = self.len, "rang");'), "missing_symbol Till.len"],
  ]);
});

describe("Java", () => {
  const source = (...lines) => `package shop;\n\n${lines.join("\n")}\n`;
  const main = {
    "shop/Tree.java": source("public class Tree {", "  public enum Kind { LEAF }", "}"),
    "shop/Node.java": source("public class Node extends Tree {}"),
    "shop/Kinds.java": source("public class Kinds {", "  public enum Kind { ABSENT }", "}"),
    "shop/Log.java": source("class Log {", "  static void note(Object kind) {}", "}"),
  };
  const use = source(
    "import shop.Node.*;",
    "import shop.Kinds.*;",
    "class Use {",
    "  void run(Kind kind) { Log.note(kind); }",
    "}",
  );
  const takes = (type) => ({ "shop/Log.java": ["Object", type] });
  testSemanticConflicts(service, main, [
    ["a star import brings no inherited class", takes("Kinds.Kind"), { "shop/Use.java": use }],
    ["so that class is refused", takes("Tree.Kind"), { "shop/Use.java": use }, "signature_changed Log.note"],
  ]);
});
