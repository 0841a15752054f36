/** Makes random trees and edits, from so few names and lines that two branches often collide. */
import type { ImportedFile } from "../../cli/git/fast-import.ts";
import type { Random } from "./random.ts";

export type Files = Map<string, ImportedFile>;

const FOLDERS = ["a", "b", "c", "lib", "a.b", "x", "d\xe9"];
const NAMES = [
  "x",
  "y",
  "a",
  "index",
  "m.txt",
  "n.txt",
  "a-b",
  "two words",
  "caf\xc3\xa9",
  "\xff\xfe",
  'q"\t',
];
const COMMON_LINES = ["", "}", "  }", "  return;", "\tend", "if (ok) {", "    call();", "// note"];

type Edit = (files: Files, path: string, file: ImportedFile) => void;

export class FileEditor {
  /** How many lines in a hundred come from a small common set, which makes a diff ambiguous. */
  readonly #repetition: number;
  readonly #linesMax: number;
  readonly #edits: Edit[];

  constructor(private readonly random: Random) {
    this.#repetition = random.pick([0, 20, 50, 90, 100]);
    this.#linesMax = random.pick([6, 20, 20, 40, 40, 300, 1500]);
    const structural: Edit[] = [
      (files) => put(files, this.#path(files), this.#file()),
      (files, path) => put(files, `${folderOf(path)}${random.pick(NAMES)}`, this.#file()),
      (files, path) => files.delete(path),
      (files, _, file) => put(files, this.#path(files), this.#maybeEdited(file)),
      (files, path, file) => files.delete(path) && put(files, this.#path(files), this.#maybeEdited(file)),
      (files, path) => this.#moveFolder(files, path),
      (files, path, file) => files.set(path, this.#otherMode(file)),
    ];
    const textual: Edit[] = [(files, path, file) => files.set(path, this.#edited(file))];
    // Each history favours a few kinds of edit, so that rare pairings of them come up.
    const favourites = [random.pick(structural), random.pick(structural)];
    this.#edits = random.percent(20)
      ? textual
      : [...textual, ...textual, ...structural, ...favourites, ...favourites];
  }

  tree(): Files {
    const files: Files = new Map();
    for (let left = this.random.between(1, 14); left > 0; left--) {
      const copy = files.size > 0 && this.random.percent(10) && this.random.pick([...files.values()]);
      put(files, this.#path(files), copy ? this.#maybeEdited(copy) : this.#file());
    }
    return files;
  }

  changed(before: Files): Files {
    const files = new Map(before);
    for (let left = this.random.between(1, 3); left > 0; left--) {
      if (files.size === 0) put(files, this.#path(files), this.#file());
      else this.random.pick(this.#edits)(files, ...this.random.pick([...files]));
    }
    return files;
  }

  /** Returns what a person might commit as a merge: each path from one side or the other. */
  blended(ours: Files, theirs: Files): Files {
    const files = new Map(ours);
    for (const path of ours.keys()) if (!theirs.has(path) && this.random.percent(50)) files.delete(path);
    for (const [path, file] of theirs) if (this.random.percent(50)) put(files, path, file);
    return files;
  }

  #path(files: Files): string {
    const { random } = this;
    const near = files.size > 0 && random.percent(50);
    const folder = near ? folderOf(random.pick([...files.keys()])) : this.#folder();
    return `${folder}${random.pick(NAMES)}`;
  }

  #folder(): string {
    return Array.from(
      { length: this.random.pick([0, 1, 1, 2, 2, 3]) },
      () => `${this.random.pick(FOLDERS)}/`,
    ).join("");
  }

  #moveFolder(files: Files, within: string): void {
    const { random } = this;
    const parts = within.split("/");
    const from = `${parts.slice(0, random.between(1, Math.max(1, parts.length - 1))).join("/")}/`;
    const targets = random.percent(20) ? [this.#folder(), this.#folder()] : [this.#folder()];
    const moved = [...files].filter(([path]) => path.startsWith(from) && random.percent(95));
    for (const [path] of moved) files.delete(path);
    for (const [path, file] of moved)
      put(files, random.pick(targets) + path.slice(from.length), this.#maybeEdited(file));
  }

  #file(): ImportedFile {
    const { random } = this;
    const kind = random.below(100);
    if (kind < 4) return { mode: "100644", content: "" };
    if (kind < 8) return { mode: "120000", content: random.pick(NAMES) };
    if (kind < 11) return { mode: "160000", content: `${random.between(1, 4)}`.repeat(40) };
    let content = this.#lines(random.between(1, this.#linesMax)).join("");
    if (kind < 16) content = `\0${content}`;
    if (random.percent(10)) content = content.replaceAll("\n", "\r\n");
    if (random.percent(10)) content = content.trimEnd();
    return { mode: random.percent(10) ? "100755" : "100644", content };
  }

  #lines(count: number): string[] {
    const { random } = this;
    return Array.from({ length: count }, () =>
      random.percent(this.#repetition)
        ? `${random.pick(COMMON_LINES)}\n`
        : `${" ".repeat(2 * random.below(3))}line ${random.below(2000)}${random.percent(5) ? " wide".repeat(20) : ""}\n`,
    );
  }

  #maybeEdited(file: ImportedFile): ImportedFile {
    return this.random.percent(40) ? this.#edited(file) : file;
  }

  #edited(file: ImportedFile): ImportedFile {
    const { random } = this;
    if (file.mode === "120000") return { ...file, content: random.pick(NAMES) };
    if (file.mode === "160000") return { ...file, content: `${random.between(1, 9)}`.repeat(40) };
    if (random.percent(2))
      return { ...file, content: file.content.replace(/\r?\n/g, random.pick(["\n", "\r\n"])) };
    if (random.percent(4))
      return { ...file, content: random.pick([file.content.trimEnd(), `${file.content}\n`]) };
    const lines = file.content.match(/[^\n]*\n|[^\n]+/g) ?? [];
    const lineEnd = file.content.includes("\r\n") ? "\r\n" : "\n";
    const reach = random.pick([2, 2, 4, 4, Math.ceil(lines.length / 4)]);
    for (let left = random.pick([1, 1, 1, 2, 3, 12]); left > 0; left--) {
      const from = random.below(lines.length + 1);
      const inserted = random.percent(25)
        ? lines.slice(from, from + random.between(1, 3 * reach))
        : this.#lines(random.between(0, reach)).map((line) => line.replace("\n", lineEnd));
      lines.splice(random.below(lines.length + 1), random.between(0, reach), ...inserted);
    }
    return { ...file, content: lines.join("") };
  }

  #otherMode(file: ImportedFile): ImportedFile {
    if (this.random.percent(30) || file.mode === "160000") return this.#file();
    if (file.content && this.random.percent(25)) return { ...file, mode: "120000" };
    return { ...file, mode: file.mode === "100644" ? "100755" : "100644" };
  }
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Sets a file, and removes whatever file or folder is in its way. */
function put(files: Files, path: string, file: ImportedFile): void {
  for (const other of files.keys())
    if (other.startsWith(`${path}/`) || path.startsWith(`${other}/`)) files.delete(other);
  files.set(path, file);
}
