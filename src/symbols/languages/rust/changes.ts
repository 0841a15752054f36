/** Compares two versions of a Rust file item by item, so that a branch's edit is read once for all its merges. */
import { SOURCE_TOKENS_MAX } from "../../../limits.ts";
import { countLineEnds, LineIndex } from "../../extraction/line-index.ts";
import type { Use } from "../../facts.ts";
import { compareFacts, type FileChanges } from "../../file-changes.ts";
import { compareEdits, type Edit } from "../pieces.ts";
import { read } from "./extract.ts";
import { isImplOfTrait, matchItems, memberRanges, type Range, withoutSharedItems } from "./syntax/abridge.ts";
import type { ItemSpan } from "./syntax/item-spans.ts";
import type { Reader } from "./syntax/reader.ts";
import { endOfPreamble } from "./syntax/scanning.ts";

/** Matches the name of a function in the scope that its body gives to the items there. */
const BODY_SCOPE = /[^.(]+(?=\(\d*\))/g;

export function readRustChanges(before: string, after: string): FileChanges {
  const texts = [before, after];
  // The limit on tokens is for a file, and a shorter text cannot pass it.
  if (texts.some(({ length }) => length > SOURCE_TOKENS_MAX)) return compareAtOnce(texts);
  const changes = compareEdits(new EditFinder(texts).find(), "rust", (text) =>
    read(text, "changes").finish(),
  );
  return mayBeMisnumbered(changes.uses, after) ? compareAtOnce(texts) : changes;
}

/** The bodies that hold items are numbered among the functions of their name, which an item alone does not show. */
function mayBeMisnumbered(uses: readonly Use[], text: string): boolean {
  const functions = new Set(uses.flatMap(({ within }) => within?.match(BODY_SCOPE) ?? []));
  if (functions.size === 0) return false;
  const declared = text.match(/(?<=\bfn )[^\s(<]+/g) ?? [];
  return [...functions].some((name) => declared.filter((other) => other === name).length !== 1);
}

/** Reads all that differs as one text, together with the functions among which a body is numbered. */
function compareAtOnce(texts: readonly string[]): FileChanges {
  const readBoth = (keptWords: readonly string[]): Reader[] =>
    withoutSharedItems(texts, keptWords).map((text) => read(text, "changes"));
  const readers = readBoth([]);
  const numbered = [...new Set(readers.flatMap(({ numberedFunctions }) => numberedFunctions))];
  const [old, now] = numbered.length > 0 ? readBoth(numbered) : readers;
  return compareFacts(old.finish(), now.finish());
}

class EditFinder {
  readonly #edits: Edit[] = [];
  readonly #lines: LineIndex;

  constructor(private readonly texts: readonly string[]) {
    this.#lines = new LineIndex(texts[1]);
  }

  find(): Edit[] {
    this.#compare(
      this.texts.map((text) => [endOfPreamble(text), text.length]),
      [],
    );
    return this.#edits.sort((a, b) => a.above - b.above);
  }

  /** `heads` are those of the blocks around the ranges, each up to the line of its opening brace. */
  #compare(ranges: readonly Range[], heads: readonly string[]): void {
    const { texts } = this;
    const { all, shared, edited } = matchItems(texts, ranges);
    for (const pair of edited) {
      const inner = memberRanges(texts, pair);
      const versions = pair.map(({ start, end }, side) => texts[side].slice(start, end));
      if (inner && !isImplOfTrait(texts[0], pair[0]) && endsWithBlock(texts, pair))
        this.#compare(inner, [...heads, texts[1].slice(pair[1].start, inner[1][0])]);
      else this.#add(heads, inner ? withoutSharedItems(versions, []) : versions, pair[1].start);
    }
    const matched = new Set([...shared, ...edited].flat());
    const [lost, gained] = all.map((spans) => runsOf(spans, (span) => !matched.has(span)));
    for (const range of lost) this.#add(heads, [texts[0].slice(...range), ""], 0);
    for (const range of gained) this.#add(heads, ["", texts[1].slice(...range)], range[0]);
  }

  /** Both versions are given the heads, so that what those use is no change. */
  #add(heads: readonly string[], versions: readonly string[], start: number): void {
    const head = heads.join("");
    const [before, after] = versions.map((text) => head + text + "\n}".repeat(heads.length));
    this.#edits.push({ before, after, above: this.#lines.lineAt(start) - 1 - countLineEnds(head) });
  }
}

/** Whether nothing follows the first closing brace in either version. Items that share a line share a span. */
function endsWithBlock(texts: readonly string[], pair: readonly ItemSpan[]): boolean {
  return pair.every(({ close, end }, side) => texts[side].slice(close + 1, end).trim() === "");
}

/** Returns the range of each run of neighbours that pass a test. */
function runsOf(spans: readonly ItemSpan[], passes: (span: ItemSpan) => boolean): Range[] {
  const runs: [number, number][] = [];
  for (const [index, span] of spans.entries()) {
    if (!passes(span)) continue;
    if (index > 0 && passes(spans[index - 1])) runs[runs.length - 1][1] = span.end;
    else runs.push([span.start, span.end]);
  }
  return runs;
}
