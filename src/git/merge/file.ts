/** Merges the mode and the content of one file that both sides have. */

import { getOrInsert } from "../../util/collections.ts";
import { isBinary } from "../bytes.ts";
import { onFile, Undecidable } from "../errors.ts";
import { EMPTY_BLOB, hashObject, type Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { dirname } from "../path.ts";
import { joinPieces, type Piece } from "../splice.ts";
import { isRegular, type TreeEntry } from "../tree.ts";
import { type AttributeFile, attributeFiles, mergeAttribute } from "./attributes.ts";
import { OURS, type OursOrTheirs, THEIRS, type ThreeWay } from "./node.ts";
import { type Markers, mergeText } from "./text.ts";

const MARKER_SIZE = 7;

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
  /** The sides' names, for conflict markers and for files that are moved aside. */
  readonly labels: Readonly<Record<OursOrTheirs, string>>;
  /**
   * This is 0 for the merge that was asked for, and more for a merge of its merge bases, where conflicts stay in
   * the result.
   */
  readonly depth: number;
}

export class FileMerger {
  readonly #attributeFiles = new Map<string, AttributeFile[][]>();

  constructor(private readonly context: MergeContext) {}

  /** Returns the blobs that merging these versions will read. */
  inputs({ path, files }: FileVersions): Oid[] {
    const [base, ours, theirs] = files;
    if (!ours || !theirs || !isRegular(ours) || !isRegular(theirs) || trivialOid(base, ours, theirs))
      return [];
    const attributes = this.#attributesOver(path).flat();
    return [textBase(base), ours.oid, theirs.oid, ...attributes.map(({ oid }) => oid)];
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

  /** Returns the attribute files that apply to `path`, in each of the three trees. */
  #attributesOver(path: string): AttributeFile[][] {
    const { objects, trees } = this.context;
    return getOrInsert(this.#attributeFiles, dirname(path), () =>
      trees.map((root) => attributeFiles(objects, root, path)),
    );
  }

  #mergeContent(versions: FileVersions, longerMarkers: number): { oid: Oid; clean: boolean } {
    const { objects, labels, depth } = this.context;
    const { path, origins } = versions;
    const inputs = this.inputs(versions);
    objects.need(inputs);
    const [baseOid, ourOid, theirOid] = inputs;
    const renamed = origins.some((origin) => origin !== origins[OURS]);
    const label = (side: OursOrTheirs): string =>
      renamed ? `${labels[side]}:${origins[side]}` : labels[side];
    const markers = {
      size: MARKER_SIZE + 2 * depth + longerMarkers,
      ours: label(OURS),
      theirs: label(THEIRS),
    };
    const attributes = this.#attributesOver(path)
      .map((files) => mergeAttribute(objects, files, path))
      .filter((setting) => setting !== undefined);
    // The result is cached, because an analysis merges the same branch again for each of its pairs.
    const text = objects.derived.textMerges.remember(JSON.stringify([...inputs, markers]), () =>
      objects.withBlobs(inputs, (base, ours, theirs) => mergeContents(base, ours, theirs, markers)),
    );

    const unusual = attributes.find((setting) => text || !/^(-merge|merge=binary)$/.test(setting));
    if (unusual)
      throw new Undecidable(
        path,
        `both sides changed it, and .gitattributes gives it the attribute ${unusual}`,
      );
    if (!text) return depth > 0 ? { oid: baseOid, clean: true } : { oid: ourOid, clean: false };
    return {
      oid: objects.writeSplice(text.oid, { sources: [ourOid, theirOid], pieces: text.pieces }),
      clean: text.clean,
    };
  }
}

/** Merges three texts. Returns `null` if any of them is binary. */
function mergeContents(
  base: Uint8Array,
  ours: Uint8Array,
  theirs: Uint8Array,
  markers: Markers,
): { oid: Oid; pieces: readonly Piece[]; clean: boolean } | null {
  if ([base, ours, theirs].some(isBinary)) return null;
  const { pieces, clean } = mergeText(base, ours, theirs, markers);
  return { oid: hashObject("blob", joinPieces(pieces, [ours, theirs])), pieces, clean };
}

function trivialOid(base: TreeEntry | undefined, ours: TreeEntry, theirs: TreeEntry): Oid | undefined {
  if (ours.oid === theirs.oid || ours.oid === base?.oid) return theirs.oid;
  return theirs.oid === base?.oid ? ours.oid : undefined;
}

/** Returns the blob to merge from. A base that is absent, or is not a regular file, counts as empty. */
function textBase(base: TreeEntry | undefined): Oid {
  return base && isRegular(base) ? base.oid : EMPTY_BLOB;
}
