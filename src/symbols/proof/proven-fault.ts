/**
 * Proves that a file is broken. A parser may refuse valid code, so its refusal counts only when a second
 * opinion, which is reached in another way, finds a fault as well.
 */
import { DoesNotParse } from "../facts.ts";
import { inertKindAt } from "../inert-files.ts";
import type { ContentReader, ProvenFault } from "../languages/language.ts";
import { LANGUAGES, sourceAt } from "../languages/registry.ts";
import type { SourceTree } from "../source-tree.ts";
import { findConflictMarkers, HAS_MARKERS, isMarker } from "./conflict-markers.ts";
import { isInDisguise } from "./fixtures.ts";

const MARKERS: ContentReader<ProvenFault | null> = {
  id: "markers",
  read: (text) => findConflictMarkers(text) ?? null,
};

export function provenFaultAt(tree: SourceTree, path: string): ProvenFault | undefined {
  const parser = parserAt(path);
  if (parser && tree.read(path, parser) === null)
    return (
      tree.read(path, {
        id: `proof ${parser.id}`,
        read: (text) => prove(parser, text.replaceAll("\r\n", "\n")),
      }) ?? undefined
    );
  // In source that parses, markers stand in a string or a comment. Prose may show them too.
  const mayBreak = parser ? !sourceAt(path) : (inertKindAt(path) ?? "data") === "data";
  return (mayBreak ? tree.read(path, MARKERS) : null) ?? undefined;
}

/** Whether an earlier version of a file is known to have been free of the fault that it has now. */
export function wasSound(tree: SourceTree, path: string, { why }: ProvenFault): boolean {
  const parser = parserAt(path);
  if (why === HAS_MARKERS) return provenFaultAt(tree, path)?.why !== HAS_MARKERS;
  return !parser || tree.read(path, parser) !== null;
}

function parserAt(path: string): ContentReader<unknown> | undefined {
  return sourceAt(path)?.extractor ?? LANGUAGES.map((language) => language.configReader(path)).find(Boolean);
}

function prove(parser: ContentReader<unknown>, text: string): ProvenFault | null {
  try {
    parser.read(text);
    return null;
  } catch (refusal) {
    if (!(refusal instanceof DoesNotParse)) throw refusal;
    const markers = findConflictMarkers(text);
    if (markers && markers.line <= refusal.line + 1) return markers;
    const lines = text.split("\n");
    const fault = parser.secondOpinion?.(text, refusal);
    if (!fault || isInDisguise(text, lines[refusal.line - 1] ?? "")) return null;
    return isMarker(lines[fault.line - 1] ?? "") ? { line: fault.line, why: HAS_MARKERS } : fault;
  }
}
