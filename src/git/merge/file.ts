/** The merge of one file that both sides have: its mode, and its content. */

import { obtain } from "../../util/collections.ts";
import { isBinary } from "../bytes.ts";
import { onFile, Undecidable } from "../errors.ts";
import { EMPTY_BLOB, hashObject, type Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { dirname } from "../path.ts";
import { joinPieces, type Piece } from "../splice.ts";
import { type Entry, isRegular } from "../tree.ts";
import { type AttributeFile, attributeFiles, mergeAttribute } from "./attributes.ts";
import { OURS, type Side, THEIRS, type Three } from "./node.ts";
import { type Markers, mergeText } from "./text.ts";

const MARKER_SIZE = 7;

export interface Versions {
  readonly path: string;
  readonly files: Three<Entry | undefined>;
  readonly origins: Three<string>;
}

export interface MergedFile {
  readonly entry: Entry | undefined;
  readonly clean: boolean;
}

export interface MergeSetting {
  readonly objects: Objects;
  readonly trees: Readonly<Three<Oid>>;
  /** The sides' names, for conflict markers and for files that are moved aside. */
  readonly labels: Readonly<Record<Side, string>>;
  /** 0 for the merge that was asked for; more for a merge of its merge bases, where conflicts are kept. */
  readonly depth: number;
}

export class FileMerger {
  readonly #attributeFiles = new Map<string, AttributeFile[][]>();

  constructor(private readonly setting: MergeSetting) {}

  /** The blobs that merging these versions will read. */
  inputs({ path, files }: Versions): Oid[] {
    const [base, ours, theirs] = files;
    if (!ours || !theirs || !isRegular(ours) || !isRegular(theirs) || trivialOid(base, ours, theirs))
      return [];
    const attributes = this.#attributesOver(path).flat();
    return [textBase(base), ours.oid, theirs.oid, ...attributes.map(({ oid }) => oid)];
  }

  /** For a result that is merged again at its new path. Its markers are longer, to tell the two apart. */
  mergeEarly(versions: Versions): MergedFile {
    return this.merge(versions, 1);
  }

  merge(versions: Versions, longerMarkers = 0): MergedFile {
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
    // Symlinks have no lines. Nor can a submodule be fast-forwarded without its own history, as in any bare clone.
    if (this.setting.depth === 0) return { entry: { mode, oid: ours.oid }, clean: false };
    return { entry: base, clean: false };
  }

  /** In each of the three trees. */
  #attributesOver(path: string): AttributeFile[][] {
    const { objects, trees } = this.setting;
    return obtain(this.#attributeFiles, dirname(path), () =>
      trees.map((root) => attributeFiles(objects, root, path)),
    );
  }

  #mergeContent(versions: Versions, longerMarkers: number): { oid: Oid; clean: boolean } {
    const { objects, labels, depth } = this.setting;
    const { path, origins } = versions;
    const inputs = this.inputs(versions);
    objects.need(inputs);
    const [baseOid, ourOid, theirOid] = inputs;
    const renamed = origins.some((origin) => origin !== origins[OURS]);
    const label = (side: Side): string => (renamed ? `${labels[side]}:${origins[side]}` : labels[side]);
    const markers = {
      size: MARKER_SIZE + 2 * depth + longerMarkers,
      ours: label(OURS),
      theirs: label(THEIRS),
    };
    const attributes = this.#attributesOver(path)
      .map((files) => mergeAttribute(objects, files, path))
      .filter((setting) => setting !== undefined);
    // A survey lands one branch again for each of its pairs.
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

/** `null` for binary files. */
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

function trivialOid(base: Entry | undefined, ours: Entry, theirs: Entry): Oid | undefined {
  if (ours.oid === theirs.oid || ours.oid === base?.oid) return theirs.oid;
  return theirs.oid === base?.oid ? ours.oid : undefined;
}

/** A base that is absent, or no regular file, gives the two sides nothing to start from. */
function textBase(base: Entry | undefined): Oid {
  return base && isRegular(base) ? base.oid : EMPTY_BLOB;
}
