/** Merges the mode and the content of one file that both sides have. */

import { isBinary } from "../bytes.ts";
import { onFile, Undecidable } from "../errors.ts";
import { EMPTY_BLOB, hashObject, NO_OID, type Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { joinPieces, type Piece } from "../splice.ts";
import { isRegular, type TreeEntry } from "../tree.ts";
import type { TreeAttributes } from "./attributes.ts";
import { OURS, type OursOrTheirs, THEIRS, type ThreeWay } from "./node.ts";
import { type Markers, mergeText } from "./text.ts";
import { rememberHunks, verdictFromHunks } from "./text-verdict.ts";

const BUILT_IN_DRIVERS = ["text", "binary", "union"];

export interface FileVersions {
  readonly path: string;
  readonly files: ThreeWay<TreeEntry | undefined>;
  readonly origins: ThreeWay<string>;
}

export interface MergedFile {
  readonly entry: TreeEntry | undefined;
  readonly clean: boolean;
}

export interface MergeContext {
  readonly objects: Objects;
  readonly trees: Readonly<ThreeWay<Oid>>;
  /** Those of our side in the merge that was asked for. They hold for the merges of its merge bases too. */
  readonly attributes: TreeAttributes;
  /** The sides' names, for conflict markers and for files that are moved aside. */
  readonly labels: Readonly<Record<OursOrTheirs, string>>;
  /**
   * This is 0 for the merge that was asked for, and more for a merge of its merge bases, where conflicts stay in
   * the result.
   */
  readonly depth: number;
  /** Set when only the conflicts are wanted. The ids of merged files and trees then mean nothing. */
  readonly verdictOnly?: boolean;
}

export class FileMerger {
  constructor(private readonly context: MergeContext) {}

  /** Returns the blobs that merging these versions will read. */
  inputs({ path, files }: FileVersions): Oid[] {
    const [base, ours, theirs] = files;
    if (!ours || !theirs || !isRegular(ours) || !isRegular(theirs) || trivialOid(base, ours, theirs))
      return [];
    return [textBase(base), ours.oid, theirs.oid, ...this.context.attributes.inputs(path)];
  }

  /**
   * Merges a file whose result is merged again at its new path. Its conflict markers are longer, to tell the two
   * merges apart.
   */
  mergeBeforeMove(versions: FileVersions): MergedFile {
    return this.merge(versions, 1);
  }

  merge(versions: FileVersions, longerMarkers = 0): MergedFile {
    const [base, ours, theirs] = versions.files;
    if (!ours || !theirs) return { entry: ours ?? theirs, clean: false };
    const oursKeptMode = ours.mode === theirs.mode || ours.mode === base?.mode;
    const mode = oursKeptMode ? theirs.mode : ours.mode;
    const modeClean = oursKeptMode || theirs.mode === base?.mode;

    const trivial = trivialOid(base, ours, theirs);
    if (trivial) return { entry: { mode, oid: trivial }, clean: modeClean };
    if (isRegular(ours)) {
      const { oid, clean } = onFile(versions.path, () => this.#mergeContent(versions, longerMarkers));
      return { entry: { mode, oid }, clean: clean && modeClean };
    }
    // A symlink has no lines to merge. A submodule cannot be fast-forwarded without its own history, as in any bare
    // clone.
    if (this.context.depth === 0) return { entry: { mode, oid: ours.oid }, clean: false };
    return { entry: base, clean: false };
  }

  #mergeContent(versions: FileVersions, longerMarkers: number): { oid: Oid; clean: boolean } {
    const { objects, attributes, labels, depth } = this.context;
    const { path, origins } = versions;
    const inputs = this.inputs(versions);
    objects.need(inputs);
    const [baseOid, ourOid, theirOid] = inputs;
    const { driver, markerSize } = attributes.of(path);
    if (!BUILT_IN_DRIVERS.includes(driver)) {
      const why = `both sides changed it, and .gitattributes gives it the custom driver merge=${driver}, which only your own git can run`;
      throw new Undecidable(path, why);
    }
    const isLastMerge = this.context.verdictOnly && longerMarkers === 0;
    const clean =
      isLastMerge && driver === "text" ? verdictFromHunks(objects, baseOid, ourOid, theirOid) : undefined;
    if (clean !== undefined) return { oid: NO_OID, clean };
    const renamed = origins.some((origin) => origin !== origins[OURS]);
    const label = (side: OursOrTheirs): string =>
      renamed ? `${labels[side]}:${origins[side]}` : labels[side];
    const markers =
      driver === "union"
        ? driver
        : { size: markerSize + 2 * depth + longerMarkers, ours: label(OURS), theirs: label(THEIRS) };
    const blobs = [baseOid, ourOid, theirOid];
    // The result is cached, because an analysis merges the same branch again for each of its pairs.
    const text =
      driver !== "binary" &&
      objects.derived.textMerges.remember(JSON.stringify([blobs, markers]), () =>
        mergeBlobs(objects, blobs, markers),
      );
    if (!text) return depth > 0 ? { oid: baseOid, clean: true } : { oid: ourOid, clean: false };
    return {
      oid: objects.writeSplice(text.oid, { sources: [ourOid, theirOid], pieces: text.pieces }),
      clean: text.clean,
    };
  }
}

/** Merges three texts. Returns `null` if any of them is binary. */
function mergeBlobs(
  objects: Objects,
  [baseOid, ...sides]: readonly Oid[],
  markers: Markers | "union",
): { oid: Oid; pieces: readonly Piece[]; clean: boolean } | null {
  return objects.withBlobs([baseOid, ...sides], (base, ours, theirs) => {
    if ([base, ours, theirs].some(isBinary)) return null;
    const { pieces, clean } = mergeText(base, ours, theirs, markers, (side, diff) =>
      rememberHunks(objects, baseOid, sides[side], diff),
    );
    return { oid: hashObject("blob", joinPieces(pieces, [ours, theirs])), pieces, clean };
  });
}

function trivialOid(base: TreeEntry | undefined, ours: TreeEntry, theirs: TreeEntry): Oid | undefined {
  if (ours.oid === theirs.oid || ours.oid === base?.oid) return theirs.oid;
  return theirs.oid === base?.oid ? ours.oid : undefined;
}

/** Returns the blob to merge from. A base that is absent, or is not a regular file, counts as empty. */
function textBase(base: TreeEntry | undefined): Oid {
  return base && isRegular(base) ? base.oid : EMPTY_BLOB;
}
