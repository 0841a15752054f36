/** Makes random `.gitattributes` files, whose patterns match the names in a random tree. */
import type { Random } from "./random.ts";
import type { Files } from "./random-files.ts";

const PATTERNS = [
  "*",
  "*",
  "*",
  "*.txt",
  "[xy]",
  "/a",
  "a/**",
  "**/b/*",
  "caf??",
  '"two words"',
  "lib/",
  "!x",
];
const MACROS = ["[attr]log", "[attr]binary"];
const SETTINGS = [
  ...Array<string>(6).fill("merge=union"),
  ...["merge", "-merge", "!merge", "merge=text", "merge=binary", "binary", "-binary", "log", "-log"],
  ...["filter=lfs diff=lfs merge=lfs -text", "conflict-marker-size=12", "mal/formed"],
];

/** Adds a file to the root, and to some of the folders. */
export function addRandomAttributes(files: Files, random: Random): Files {
  const folders = [...files.keys()]
    .filter(() => random.percent(15))
    .map((path) => path.replace(/[^/]*$/, ""));
  const line = (): string => {
    const settings = Array.from({ length: random.pick([1, 1, 2]) }, () => random.pick(SETTINGS));
    return `${random.pick(random.percent(10) ? MACROS : PATTERNS)} ${settings.join(" ")}\n`;
  };
  for (const folder of ["", ...folders]) {
    const content = Array.from({ length: random.between(2, 6) }, line).join("");
    files.set(`${folder}.gitattributes`, { mode: "100644", content });
  }
  return files;
}
