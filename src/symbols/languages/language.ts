/** What a language must supply to the shared rules: an extractor, and a way to resolve its imports. */

import type { TreeEntry } from "../../git/tree.ts";
import type { Declaration, DoesNotParse, FileFacts, Use } from "../facts.ts";
import type { FileChanges } from "../file-changes.ts";
import type { Reference } from "../reference.ts";
import type { ImportDestination, Resolution } from "../resolution.ts";
import type { UseVerdict } from "../verdict.ts";

/** Turns a file's text into JSON. The result is kept in the memo under `id` and the file's blob id. */
export interface ContentReader<Value> {
  readonly id: string;
  read(text: string): Value;
  /** Judges a text that `read` has refused, by other means. It returns a fault only if it is sure of one. */
  secondOpinion?(text: string, refusal: DoesNotParse): ProvenFault | undefined;
  /** Gives the same value as `read`, from pieces that the versions of a file can share. */
  readonly piecewise?: PiecewiseReading<Value>;
}

/** Returns what another version of the file gave for this input, which must hold all that `read` depends on. */
export type SharePiece = <Piece extends object>(input: string, read: () => Piece) => Piece;

export interface PiecewiseReading<Value> {
  /** Returns the facts of each piece, as JSON. */
  cut(text: string, share: SharePiece): object[];
  /** It must not change the pieces. */
  join(pieces: readonly object[]): Value;
  /** Returns the memory that a value takes beside its pieces, in the memo's unit. */
  weigh(value: Value): number;
}

/** Reads a source file's facts. It may also offer to read less, for the many questions that need less. */
export interface FactsReader extends ContentReader<FileFacts> {
  readonly partial?: {
    /** Reads what lookups need. It leaves out uses, names, unused names, and the repeats inside functions. */
    readonly outline: ContentReader<FileFacts>;
    /** Lists the words of a file by which the language decides whether its outline is worth reading. */
    readonly words?: ContentReader<unknown>;
    /** Compares two versions, and may leave out the statements that both have. `outline` returns that of `after`. */
    readChanges(before: string, after: string, outline: () => FileFacts | null | undefined): FileChanges;
  };
}

/** What makes a file certainly broken. */
export interface ProvenFault {
  readonly line: number;
  /** A few words, such as "conflict markers". */
  readonly why: string;
}

/** A file that affects how imports resolve: a manifest, a `tsconfig.json` or a list of workspaces. */
export interface ImportConfig {
  /** The packages that the file declares, each with its line. */
  readonly dependencies: readonly (readonly [name: string, line: number])[];
  /** The settings that choose among builds. Few uses rely on them, and those look up `BUILD_SETTINGS` in this file. */
  readonly buildSettings?: object;
}

export const BUILD_SETTINGS = "{build settings}";

/** Says which files make up a package, in a language where any of them may add to what another declares. */
export interface PackageLayout {
  readonly extension: string;
  /** The name of the file that makes a folder a package of its own. */
  readonly manifest: string;
  /** It must be the reader that `FactsReader.partial.words` names. */
  readonly words: ContentReader<string>;
}

/** The source files of a folder, and the folders in it that hold any. `words` is `null` for a file that is too large to read. */
export interface FolderWords {
  readonly files: readonly { readonly name: string; readonly words: string | null }[];
  readonly folders: readonly { readonly name: string; readonly inner: FolderWords }[];
}

/** The scope of a lookup that a new declaration in any file may answer. */
export const ANY_SCOPE = "*";

/** One tree of a repository. Paths start at its root, which is the empty path. */
export interface FileTree {
  /** Symlinks and submodules are not files. */
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  /** Returns the names of the files and folders directly inside a folder. */
  list(folder: string): { readonly files: readonly string[]; readonly folders: readonly string[] };
  /**
   * Reads a config file. Returns `undefined` when there is no such file, and `null` when it cannot be read.
   */
  config<Value extends ImportConfig>(path: string, reader: ContentReader<Value>): Value | null | undefined;
  /** Announces that these files are about to be read, so that the missing ones are fetched together. */
  prefetch(paths: readonly string[]): void;
  /** Returns a source file's outline: `undefined` when there is no source at `path`, and `null` when it cannot be read. */
  facts(path: string): FileFacts | null | undefined;
  /** Like `facts`, with the uses. */
  wholeFacts(path: string): FileFacts | null | undefined;
  /** Whether a file's text holds a word. This is far cheaper than parsing it. */
  mentions(path: string, word: string): boolean;
  /** Returns the words of each source file of the package in a folder. That does not count as relying on those files. */
  wordsIn(folder: string, layout: PackageLayout): FolderWords;
  lines(path: string): readonly string[];
  entry(path: string): TreeEntry | undefined;
  read<Value>(path: string, reader: ContentReader<Value>): Value | null | undefined;
  /** Returns the same tree, in which reading does not count as relying on a file. */
  fork(): FileTree;
  /** Hears of each name that is looked up in a file or a folder. The empty name stands for the file's being there. */
  readonly onLookup?: (scope: string, name: string) => void;
  /** Returns the path of every file. A result that rests on this is worked out again after any move of the base. */
  allFiles(): string[];
}

/** How a language's judge looks names up in one tree. */
export interface Resolver {
  readonly files: FileTree;
  resolve(path: string, reference: Reference): Resolution;
  destination(from: string, specifier: string): ImportDestination;
}

/** A type, as `Language.refuses` sees it. */
export interface ComparedType {
  /** The type's name where it is declared. For a type from outside the repository, it is the name as written. */
  readonly name: string;
  /** The file and the declarations of a type that the repository declares. */
  readonly declared?: { readonly path: string; readonly declarations: readonly Declaration[] };
  /** Returns the type arguments, with `undefined` for each that is not known. */
  args(): (ComparedType | undefined)[];
  /** Returns the types that a declared type extends or implements, with `undefined` for each that is not known. */
  bases(): (ComparedType | undefined)[];
}

/** The side of a merge that has a use, and the other one. */
export interface MergeSides {
  readonly own: FileTree;
  readonly other: FileTree;
}

export interface Language {
  readonly name: string;
  /** Returns the extractor for a path, if the path is source in this language. */
  extractor(path: string): FactsReader | undefined;
  /** Returns the reader for a path, if that file affects how this language's imports resolve. */
  configReader(path: string): ContentReader<ImportConfig> | undefined;
  /** Whether a change of a file's `buildSettings` may leave some build without something that it had. */
  narrowsBuilds?(was: ImportConfig, is: ImportConfig): boolean;
  /** Finds where an import in the file `from` leads. */
  resolve(files: FileTree, from: string, specifier: string): ImportDestination;
  /** Returns text that every import of the package contains, which is sought in files that cannot be parsed. */
  importText(dependency: string): string;
  /** Returns how the module at `path` is imported, in a language where that is the same from every file. */
  specifierOf?(files: FileTree, path: string): string | undefined;
  /** Whether an import that leads nowhere may still work, because a change to these paths has moved the root of its package. */
  mayHaveNewRoot?(files: FileTree, specifier: string, changed: readonly string[]): boolean;
  /** Texts that make the judge excuse a fault, although no fact of their file shows them. */
  readonly excuses?: readonly string[];
  /** Texts that start a function which has no declaration. Any two edits of a file with one may be edits of that function. */
  readonly unnamedCode?: readonly string[];
  /** The names of the built-in types' methods. A call of one on a value of unknown type says nothing. */
  readonly builtinMethods?: ReadonlySet<string>;
  /**
   * Takes the first of `steps` on a value of a built-in type, and returns where the rest go on. For `List` with
   * `[Circle:]`, the steps `get().radius` lead to `Circle:radius`. It returns `absent` if the type is sure to have
   * no such member.
   */
  throughBuiltin?(type: Reference, steps: string): Reference | "absent" | undefined;
  /** Returns the other files that may declare a member of a type. Without it, they are the file's neighbours. */
  memberFiles?(files: FileTree, path: string, type: string, member: string): string[];
  /** Whether the compiler is sure to refuse a value of the type `given` where it wants the type `wanted`. */
  refuses?(wanted: ComparedType, given: ComparedType): boolean;
  /**
   * Judges a use in a language whose types the shared lookup cannot follow, such as unions and mapped types. It returns
   * `undefined` to leave the use to the shared rules. Its hops must name every declaration that the verdict rests on.
   */
  judge?(resolver: Resolver, path: string, use: Use): UseVerdict | undefined;
  /**
   * Set when the judge does not tell where it looks names up. A changed declaration or import then disturbs all who read its
   * file, a new declaration all who write its name, and a new file all the others of its package.
   */
  readonly disturbsByFile?: true;
  /**
   * Returns a type's declaration without its list of fields, variants or required methods. A change to that list alone then
   * disturbs only the uses for which the judge has looked up the name `Type:`, as it must wherever it goes through the list.
   */
  withoutMemberList?(declaration: Declaration): Declaration;
  /** Set for a language in which a project may declare names that every file can use without an import. */
  readonly globals?: {
    /** Whether the facts of the file at `path` may list any. */
    mayBeDeclaredIn(path: string): boolean;
    /** Whether the compiler refuses this use of one if nothing declares it. */
    isChecked(files: FileTree, path: string, use: Use): boolean;
  };
  /**
   * Has the last word on a use that fails in a merge. `before` is its verdict on its own side, where its file is at
   * `path`. It returns the verdict to report, if the fault is certain.
   */
  confirm?(
    sides: MergeSides,
    path: string,
    use: Use,
    before: UseVerdict | undefined,
    after: UseVerdict,
  ): UseVerdict | undefined;
  /** Like `confirm`, in a language that needs the last word only on a `doubtful` fault. */
  settleDoubt?(sides: MergeSides, before: UseVerdict, after: UseVerdict): UseVerdict | undefined;
  /**
   * Set for a language in which any file may add to another's module or type, unseen by the judge. It tells whether the file at
   * `path` adds what a use was found to lack.
   */
  addsLackingName?(resolver: Resolver, path: string, verdict: UseVerdict): boolean;
  /** Set for a language in which some declarations must be unique, whichever file holds them. */
  readonly uniqueness?: {
    /** Returns a name that the declaration shares with any that it may repeat, if it is of such a kind. */
    nameOf(declaration: Declaration): string | undefined;
    /** Returns the place of a declaration that this one is sure to repeat. It is also asked where an import shares its name. */
    rivalOf(
      resolver: Resolver,
      path: string,
      declaration: Declaration,
    ): { readonly path: string; readonly line: number } | undefined;
  };
  /** Set for a language in which all the files of a folder share one scope. */
  readonly folderScope?: {
    /** Returns the other files whose declarations the file at `path` may see. With `names`, only those matter. */
    neighbours(files: FileTree, path: string, names?: readonly string[]): string[];
    /** Whether some build is sure to include both files. */
    builtTogether(first: SourceFile, second: SourceFile): boolean;
  };
}

export interface SourceFile {
  readonly path: string;
  readonly facts: FileFacts;
}
