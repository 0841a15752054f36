/** Builds the input of `git fast-import`. Paths and contents are latin1 strings: one character for each byte. */

export interface ImportedFile {
  readonly mode: "100644" | "100755" | "120000" | "160000";
  /** For a submodule, this is its commit id. */
  readonly content: string;
}

export interface NewCommit {
  readonly branch: string;
  /** Marks from earlier calls, or commit ids. */
  readonly parents: readonly string[];
  /** Seconds since the epoch. */
  readonly time: number;
  readonly message?: string;
  /** The files by path. `undefined` deletes one. */
  readonly files: Iterable<readonly [string, ImportedFile | undefined]>;
  /** Whether `files` is the whole tree, rather than changes to the first parent's. */
  readonly whole?: boolean;
}

export class FastImportStream {
  readonly #parts: string[] = [];
  #marks = 0;

  /** Returns the mark by which later commits name this one. */
  commit({ branch, parents, time, message, files, whole }: NewCommit): string {
    const mark = `:${++this.#marks}`;
    const lines = [
      `reset refs/heads/${branch}\ncommit refs/heads/${branch}\nmark ${mark}`,
      `committer Branchyard <branchyard@example.invalid> ${time} +0000`,
      data(message ?? `${branch} ${mark}`),
      ...parents.map((parent, index) => `${index === 0 ? "from" : "merge"} ${parent}`),
    ];
    if (whole) lines.push("deleteall");
    for (const [path, file] of files) {
      if (!file) lines.push(`D ${quoted(path)}`);
      else if (file.mode === "160000") lines.push(`M 160000 ${file.content} ${quoted(path)}`);
      else lines.push(`M ${file.mode} inline ${quoted(path)}`, data(file.content));
    }
    this.#parts.push(`${lines.join("\n")}\n\n`);
    return mark;
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#parts.map((part) => Buffer.from(part, "latin1")));
  }
}

function data(content: string): string {
  return `data ${content.length}\n${content}`;
}

function quoted(path: string): string {
  return `"${path.replace(/[^ !#-[\]-~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;
}
