import { distinctHashes } from "../util/hash.ts";

/** What some work has read of a tree. Its lists of paths hold hashes. */
export type Reads = Readonly<
  Record<"folders" | "outlined" | "packages" | "searched" | "contents", readonly number[]>
> & {
  readonly words: readonly string[];
  readonly citesPlaces: boolean;
};

/** Notes what is read of the trees that share it, so that it can be told later whether a change bears on the result. */
export class ReadLog {
  /** The folders that were listed, or in which a name was looked up. */
  readonly folders = new Set<string>();
  /** The source files of which only the outline was read. */
  readonly outlined = new Set<string>();
  /** The folders of the packages whose files were all searched by their telling words. */
  readonly packages = new Set<string>();
  /** The files that were searched for any of the `words`. */
  readonly searched = new Set<string>();
  readonly words = new Set<string>();
  /** The files that were read in any other way. */
  readonly contents = new Set<string>();
  /**
   * Set for a result that gives paths and lines, as a finding does. It then depends on the whole text of each outlined file,
   * and on every file that is added or deleted, since its paths were followed across renames.
   */
  citesPlaces = false;
  /** Set once the work has depended on more than is noted here. */
  isIncomplete = false;

  finish(): Reads | undefined {
    if (this.isIncomplete) return undefined;
    const { citesPlaces } = this;
    return {
      folders: distinctHashes(this.folders),
      outlined: distinctHashes(citesPlaces ? [] : this.outlined),
      packages: distinctHashes(this.packages),
      searched: distinctHashes(this.searched),
      contents: distinctHashes([...this.contents, ...(citesPlaces ? this.outlined : [])]),
      words: [...this.words],
      citesPlaces,
    };
  }
}
