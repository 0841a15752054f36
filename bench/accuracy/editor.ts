/** Random edits of a real project. The recipes are built from these. */
import type { Random } from "../oracle/random.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { addToList, append, type Block, blocksOf, editAll, type Files, replaceBlock, word } from "./files.ts";

/** Thrown when the project has no place for an edit. Another random draw may find one. */
export class NoPlace extends Error {}

export class Editor {
  constructor(
    readonly files: Files,
    /** The files that the compiler checks. New code goes only into these, or beside them. */
    readonly checked: readonly string[],
    readonly dialect: Dialect,
    readonly random: Random,
  ) {}

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new NoPlace();
    return this.random.pick(items);
  }

  blocks(files = this.files): Block[] {
    return this.checked.flatMap((path) => blocksOf(files, path, this.dialect.header));
  }

  /** Picks a declaration that stands on its own, which a Go method does not. */
  symbol(wanted: (block: Block) => boolean = () => true): Block {
    return this.pick(this.blocks().filter((block) => !block.keyword.includes("(") && wanted(block)));
  }

  function(): Block {
    return this.symbol(
      ({ keyword, text }) => /^(func|def)/.test(keyword) || /^.* = (async )?[(<]/.test(text),
    );
  }

  /** Picks a declaration whose text matches `pattern`, other than the one named `except`. */
  declarationWith(pattern: RegExp, except: string, files = this.files): Block {
    return this.pick(
      this.blocks(files).filter(({ name, text }) => name !== except && text.search(pattern) >= 0),
    );
  }

  /** Duplicates real code: the declaration under a new name, or its whole file where a file is a module. */
  copy({ path, name, text }: Block, files = this.files): Files {
    if (this.dialect.extension !== ".go" && this.random.percent(35))
      return this.dialect.sibling(files, path, "copied", files.get(path) ?? "");
    return append(files, path, text.replace(word(name), `${name}Copy`).trimEnd());
  }

  /** Adds a use of the declaration: a copy of code that mentions it, or a new file that imports it. */
  use(block: Block): Files {
    return this.random.percent(60)
      ? this.copy(this.declarationWith(word(block.name), block.name))
      : this.dialect.importer(this.files, block, this.random);
  }

  /** Adds a call of the function, by copying code that calls it. */
  call({ name }: Block, files = this.files): Files {
    return this.copy(this.declarationWith(callOf(name), name, files), files);
  }

  /** Renames a word in every source file, as an editor's search and replace would. */
  rename(name: string): Files {
    return this.#inSource(this.files, (text) => text.replace(word(name), `${name}Renamed`));
  }

  /** Adds a parameter to a function. For a required one, every call gains an argument too. */
  addParameter(block: Block, kind: "required" | "optional"): Files {
    const place = kind === "required" && this.random.percent(30) ? "first" : "last";
    const open = block.text.indexOf("(", block.text.search(word(block.name)));
    const declared = replaceBlock(
      this.files,
      block,
      addToList(block.text, open, this.dialect.parameter[kind], place),
    );
    if (kind === "optional") return declared;
    return this.#inSource(declared, (text) =>
      [...text.matchAll(callOf(block.name))].reduceRight(
        (edited, call) => addToList(edited, call.index + call[0].length - 1, "0", place),
        text,
      ),
    );
  }

  /** Adds code after a random declaration of a file. */
  insert(path: string, code: string, files = this.files): Files {
    const block = this.pick(blocksOf(files, path, this.dialect.header));
    return replaceBlock(files, block, `${block.text}\n${code}\n\n`);
  }

  #inSource(files: Files, change: (text: string) => string): Files {
    return editAll(files, (text, path) => (path === this.dialect.manifest ? text : change(text)));
  }
}

function callOf(name: string): RegExp {
  return new RegExp(`(?<!function |def |func |func \\(.*\\) )${word(name).source}(<[^()]*>)?\\(`, "g");
}
