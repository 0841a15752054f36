import { describe } from "vitest";
import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const TSCONFIG = { "tsconfig.json": '{ "compilerOptions": { "strict": true, "jsx": "preserve" } }' };

describe("object literals", () => {
  const main = {
    ...TSCONFIG,
    "src/press.ts": `export interface Job {
  paper: string;
  staple?: boolean;
  margin?: { top: number; gutter?: number };
}
export function print(job: Job) {}
export function fold(how: { times: number; crease?: boolean }) {}
export class Press {
  constructor(defaults: Partial<Job>) {}
  queue(jobs: Job[]) {}
}
export function Preview(props: Job) {
  return null;
}
`,
  };
  const edit = (...change) => ({ "src/press.ts": change });
  const uses = (text) => ({
    "src/use.tsx": `import { fold, type Job, Press, Preview, print } from "./press";\n${text}\n`,
  });
  const removed = edit("  staple?: boolean;\n", "");
  const required = edit("  paper: string;", "  paper: string;\n  copies: number;");
  const [unknown, missing] = ["unknown_member Job.staple", "missing_member Job.copies"];
  const job = '{ paper: "a4", staple: true }';

  testSemanticConflicts(service, main, [
    ["a removed option, passed to a function", removed, uses(`print(${job});`), unknown],
    ["the same, to a constructor, through Partial", removed, uses("new Press({ staple: true });"), unknown],
    ["the same, in a list", removed, uses(`(press: Press) => press.queue([${job}]);`), unknown],
    ["the same, assigned", removed, uses(`const job: Job | string = ${job};`), unknown],
    [
      "a new required field, which the callback of a list's map leaves out",
      required,
      uses("(papers: string[]): Job[] => papers.map((paper) => ({ paper }));"),
      missing,
    ],
    [
      "the same, in a block, as an argument",
      required,
      uses(
        "(press: Press, all: Job[]) => press.queue(all.filter(Boolean).map(({ paper }) => {\n  return { paper };\n}));",
      ),
      missing,
    ],
    [
      "the same, beside a result of any type",
      required,
      uses('(all: any[]): Job[] => all.map((one) => (one ? one : { paper: "a4" }));'),
    ],
    [
      "the same, after such a result",
      required,
      uses(
        '(all: any[]): Job[] => all.map((one) => {\n  if (one) return one;\n  return { paper: "a4" };\n});',
      ),
    ],
    ["the same, with a spread", required, uses("(all: Job[]): Job[] => all.map((job) => ({ ...job }));")],
    [
      "the same, on a list of any type",
      required,
      uses('(all: any): Job[] => all.map(() => ({ paper: "a4" }));'),
    ],
    [
      "the same, on what only has a method of that name",
      required,
      uses('(all: { map(f: () => object): Job[] }): Job[] => all.map(() => ({ paper: "a4" }));'),
    ],
    [
      "the same, where that method's callback must return the type",
      required,
      uses('(all: { map(f: () => Job): string }): string => all.map(() => ({ paper: "a4" }));'),
      missing,
    ],
    [
      "a removed option, which the result of such a callback may have",
      removed,
      uses(`(all: string[]): Job[] => all.map(() => (${job}));`),
    ],
    ["a removed option, returned", removed, uses(`async (): Promise<Job> => (${job});`), unknown],
    ["the same, with satisfies", removed, uses(`export default ${job} satisfies Job;`), unknown],
    ["the same, beside a spread", removed, uses("(job: Job) => print({ ...job, staple: true });"), unknown],
    ["the same, through Omit", removed, uses('const job: Omit<Job, "paper"> = { staple: true };'), unknown],
    ["the same, named by Pick", removed, uses('type Finish = Pick<Job, "staple">;'), unknown],
    ["the same, in a pattern", removed, uses("({ staple }: Job) => staple;"), unknown],
    ["the same, as an attribute", removed, uses('<Preview paper="a4" staple />;'), unknown],
    [
      "a nested key",
      edit("; gutter?: number", ""),
      uses('print({ paper: "a4", margin: { top: 1, gutter: 2 } });'),
      "unknown_member Job.margin.gutter",
    ],
    [
      "a key of an inline type",
      edit("; crease?: boolean", ""),
      uses("fold({ times: 1, crease: true });"),
      "unknown_member fold.crease",
    ],
    ["not a literal without the key", removed, uses('print({ paper: "a4" });')],
    ["not a literal that is held in a variable", removed, uses(`const job = ${job};\nprint(job);`)],
    ["not a literal that is cast", removed, uses(`print(${job} as Job);`)],
    ["not the result of a callback", removed, uses(`const make: () => Job = () => (${job});`)],
    ["not a key of another part of a union", removed, uses(`const job: Job | { staple: boolean } = ${job};`)],
    ["not a type parameter", removed, uses(`function keep<Kept extends Job>(job: Kept) {}\nkeep(${job});`)],
    [
      "not a key that an index signature takes",
      edit("staple?: boolean", "[key: string]: unknown"),
      uses(`print(${job});`),
    ],
    [
      "not a key that moves to a base",
      {
        "src/press.ts": (text) =>
          `interface Finish {\n  staple?: boolean;\n}\n${text.replace("  staple?: boolean;\n", "").replace("Job {", "Job extends Finish {")}`,
      },
      uses(`print(${job});`),
    ],

    ["a new required key", required, uses('print({ paper: "a4" });'), missing],
    ["the same, on an element", required, uses('<Preview paper="a4" />;'), missing],
    [
      "the same, in the result of a callback",
      required,
      uses('const make: () => Job = () => ({ paper: "a4" });'),
      missing,
    ],
    [
      "the same, in a class, through Omit",
      required,
      uses(
        'interface Plain extends Omit<Job, "margin"> {}\nclass Memo implements Plain {\n  paper = "a4";\n}',
      ),
      missing,
    ],
    [
      "a key made required",
      edit("staple?", "staple"),
      uses('print({ paper: "a4" });'),
      "missing_member Job.staple",
    ],
    [
      "not under Partial or Pick",
      required,
      uses('new Press({});\nconst job: Pick<Job, "paper"> = { paper: "a4" };'),
    ],
    ["not beside a spread", required, uses('(job: Job) => print({ ...job, paper: "a4" });')],
    [
      "a key's type",
      edit("staple?: boolean", "staple?: number"),
      uses(`print(${job});`),
      "signature_changed Job.staple",
    ],
    [
      "parameters that become options",
      edit("how: { times: number; crease?: boolean }", "times: number"),
      uses("fold({ times: 1 });"),
      "signature_changed fold",
    ],
  ]);
});

describe("unions and enums", () => {
  const main = {
    ...TSCONFIG,
    "src/post.ts": `export enum Zone {
  Home,
  Abroad,
}
export type Speed =
  | "slow"
  | "fast";
export interface Letter {
  kind: "letter";
  grams: number;
}
export interface Parcel {
  kind: "parcel";
  grams: number;
}
export type Item = Letter | Parcel;
export const SIZES = ["small", "large"] as const;
export type Size = (typeof SIZES)[number];
export function send(speed: Speed, item?: Item) {}
export function assertNever(value: never): never {
  throw value;
}
export function report(value: unknown) {}
`,
  };
  const edit = (...change) => ({ "src/post.ts": change });
  const uses = (text) => ({
    "src/use.ts": `import { assertNever, type Item, report, send, type Size, type Speed, Zone } from "./post";\n${text}\n`,
  });
  const speed = edit('  | "slow"', '  | "night"\n  | "slow"');
  const zone = edit("  Abroad,", "  Abroad,\n  Moon,");
  const item = edit("Letter | Parcel", 'Letter | Parcel | { kind: "card" }');
  const slower = edit('  | "slow"\n', '  | "lazy"\n');
  const bySpeed = (end, result = "") =>
    uses(
      `(speed: Speed)${result} => {\n  switch (speed) {\n    case "slow": return 1;\n    case "fast": return 2;\n    ${end}\n  }\n};`,
    );
  const night = "missing_case Speed.night";

  testSemanticConflicts(service, main, [
    ["a switch that ends in a call with never", speed, bySpeed("default: return assertNever(speed);"), night],
    [
      "one that ends in a variable of type never",
      speed,
      bySpeed("default: { const left: never = speed; }"),
      night,
    ],
    ["one that ends in satisfies", speed, bySpeed("default: speed satisfies never;"), night],
    ["one that ends a function with a result", speed, bySpeed("", ": number"), night],
    [
      "a chain of ifs over an enum",
      zone,
      uses(
        "(zone: Zone) => {\n  if (zone === Zone.Home) return 1;\n  else if (zone === Zone.Abroad) return 2;\n  assertNever(zone);\n};",
      ),
      "missing_case Zone.Moon",
    ],
    [
      "a discriminated union",
      item,
      uses(
        '(item: Item) => {\n  switch (item.kind) {\n    case "letter":\n    case "parcel": break;\n    default: assertNever(item);\n  }\n};',
      ),
      "missing_case Item.card",
    ],
    ["a record of a union", speed, uses("const days: Record<Speed, number> = { slow: 3, fast: 1 };"), night],
    [
      "a mapped type of an enum",
      zone,
      uses("const price: { [Key in Zone]: number } = { [Zone.Home]: 1, [Zone.Abroad]: 2 };"),
      "missing_case Zone.Moon",
    ],
    [
      "a union that follows from a list",
      edit('"large"]', '"large", "huge"]'),
      uses("const litres: Record<Size, number> = { small: 1, large: 2 };"),
      "missing_case SIZES.huge",
    ],
    ["not a switch with a plain default", speed, bySpeed("default: report(speed);")],
    ["not a function that may return nothing", speed, bySpeed("", ": number | undefined")],
    [
      "not a partial record",
      speed,
      uses("const days: Partial<Record<Speed, number>> = { slow: 3, fast: 1 };"),
    ],
    [
      "not a value that a guard has narrowed",
      speed,
      uses(
        'declare function isDay(speed: Speed): speed is "slow" | "fast";\n(speed: Speed): number => {\n  if (!isDay(speed)) return 0;\n  switch (speed) {\n    case "slow": return 1;\n    case "fast": return 2;\n  }\n};',
      ),
    ],

    ["a lost literal, passed", slower, uses('send("slow");'), "missing_symbol Speed.slow"],
    ["the same, compared", slower, uses('(speed: Speed) => speed === "slow";'), "missing_symbol Speed.slow"],
    ["not one that stays", slower, uses('send("fast");')],
    ["a member that a new part lacks", item, uses("(item: Item) => item.grams;"), "signature_changed Item"],
    ["not after a test of the tag", item, uses('(item: Item) => item.kind === "letter" && item.grams;')],
    [
      "a new key of one part",
      edit('"parcel";', '"parcel";\n  width: number;'),
      uses('send("fast", { kind: "parcel", grams: 1 });'),
      "missing_member Parcel.width",
    ],
    [
      "not a literal of another part",
      edit('"parcel";', '"parcel";\n  width: number;'),
      uses('send("fast", { kind: "letter", grams: 1 });'),
    ],
  ]);
});
