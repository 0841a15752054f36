/** Finds the markers that git leaves in a file whose conflict was never resolved. */
import type { ProvenFault } from "../languages/language.ts";

export const HAS_MARKERS = "conflict markers";

const OPENING = /^<{7}( .*)?$/m;
/** What may start a text of many lines in some language, where markers would be mere content. */
const QUOTES = [/(?<![\\'])"/g, /(?<!\\)`/g, /'''/g];
const HERE_DOCUMENT = /<<[-~<]?\s?["']?([A-Za-z_]\w*)["']?.*$/gm;

export function isMarker(line: string): boolean {
  return OPENING.test(line) || /^(={7}$|>{7} )/.test(line);
}

/** Returns the first whole conflict, unless it may stand in a string or a comment. */
export function findConflictMarkers(text: string): ProvenFault | undefined {
  const start = text.includes("<<<<<<<") ? text.search(OPENING) : -1;
  if (start < 0) return undefined;
  const [before, rest] = [text.slice(0, start), text.slice(start)];
  const middle = rest.search(/^={7}$/m);
  if (middle < 0 || !/^>{7}( |$)/m.test(rest.slice(middle)) || mayEndInText(before, rest)) return undefined;
  return { line: before.split("\n").length, why: HAS_MARKERS };
}

function mayEndInText(before: string, rest: string): boolean {
  if (QUOTES.some((quote) => (before.match(quote)?.length ?? 0) % 2 === 1)) return true;
  if (/(^|\s)\/\*/.test(before.slice(before.lastIndexOf("*/") + 1)) && rest.includes("*/")) return true;
  const last = [...before.matchAll(HERE_DOCUMENT)].at(-1);
  const end = last && new RegExp(`^\\s*${last[1]};?$`, "m");
  return !!end && !end.test(before.slice(last.index)) && end.test(rest);
}
