/** Finds a field's label in one line, such as `**Plan:**`, `- Plan:` or `| Plan |`, however it is spelled. */

/** The ways to write the name of each field that Branchyard reads. A space also stands for `-`, `_` or nothing. */
const SPELLINGS = {
  status: "status",
  type: "type",
  assignee: "assignee|assigned to",
  parallel: "parallel",
  repairs: "repairs",
  plan: [
    "plan(?:ning)?(?: (?:gate|approval|review|mode))?(?: (?:is )?(?:required|needed|first))?",
    "(?:needs?|requires?) (?:an? )?(?:approved )?plan",
  ].join("|"),
  "depends on": [
    "depend(?:s|ent|ant)? (?:up)?on|depends|dependenc(?:y|ies)|deps",
    "blocked (?:by|on)|prerequisites?|wait(?:s|ing)? (?:for|on)|requires|needs|after",
  ].join("|"),
};

/** Names for `Depends on` that start many a sentence, so they need a colon. */
export const COMMON_NAME = /^(?:requires|needs|after)$/i;

const NAMES = Object.entries(SPELLINGS).map(([name, spellings]) => {
  const source = spellings.replaceAll(" ", "[\\s_-]{0,3}");
  return { name, source, whole: new RegExp(`^(?:${source})$`, "i") };
});
const EMPHASIS = "(?:[*_`]|</?(?:b|strong|i|em|u)>)";
const KNOWN_LABEL = [
  `(?<open>${EMPHASIS}{0,4})(?<name>${NAMES.map(({ source }) => source).join("|")})(?![\\p{L}\\p{N}])`,
  String.raw`(?:\s(?:cards?|tasks?|\([^()]{0,30}\))(?=[*_]{0,3}:))?`,
  String.raw`(?<close>${EMPHASIS}{0,4})(?:\s{0,40}(?:(?<colon>\??[:\uff1a=]|\?|\|)|(?<dash>(?:[\u2014\u2013]|--?)(?=\s|\p{L}))))?`,
].join("");
const KNOWN_AT = new RegExp(KNOWN_LABEL, "iuy");
const KNOWN_ANYWHERE = new RegExp(`(?<![\\p{L}\\p{N}*_/-])${KNOWN_LABEL}`, "giu");
/** A field of any other name must be in bold. */
const BOLD_LABEL = /\*\*(?<name>[^*:]{1,80})(?::\s*\*\*|\*\*:)/g;
const CLOSING = new RegExp(`\\s?${EMPHASIS}{1,4}`, "iy");
/** What may stand before a label that starts its line: a bullet, a check box, a heading's marks, a tag or an emoji. */
const LEAD =
  /^(?:\[[ xX]\]|\d+[.)]\s|<(?:p|li|br|div|summary|h\d)\s?\/?>|\*\s|[^\p{L}\p{N}*_`<~"'\u201c\u2018]){0,200}/u;

export interface Label {
  /** The field's name in lower case, which for a known field is its usual one. */
  readonly name: string;
  /** The name as it is written, and the offset of that in the line. */
  readonly written: string;
  readonly writtenAt: number;
  /** The offsets of the label in its line, with its emphasis and its colon. */
  readonly start: number;
  readonly end: number;
  readonly isBold: boolean;
  /** A table's bar and an equals sign count as a colon. */
  readonly joint: "colon" | "dash" | "none";
  /** Whether the emphasis goes on past the value, as in `**Plan: required**`. */
  readonly isOpen: boolean;
}

/** Returns the usual name of the field that these words name, if Branchyard reads that field. */
export function knownName(words: string): string | undefined {
  const written = words.replace(/[*`:?]|^_+|_+$/g, "").trim();
  return NAMES.find(({ whole }) => whole.test(written))?.name;
}

export function isSafeguard(name: string): boolean {
  return name === "plan" || name === "depends on";
}

/** Returns the label that a line starts with. Only a safeguard may do without a colon or a dash. */
export function firstLabel(line: string): Label | undefined {
  const start = LEAD.exec(line)?.[0].length ?? 0;
  KNOWN_AT.lastIndex = start;
  const match = KNOWN_AT.exec(line);
  const known = match ? knownLabel(line, match) : undefined;
  if (known && known.joint !== "none") return known;
  const isBare = known && isSafeguard(known.name) && !COMMON_NAME.test(known.written);
  const bold = line.startsWith("**", start)
    ? boldLabels(line).find((label) => label.start === start)
    : undefined;
  return bold ?? (isBare ? known : undefined);
}

/** Returns the labels with a colon that stand further on in a line, in order. */
export function laterLabels(line: string, from: number): Label[] {
  if (!/[:\uff1a]/.test(line.slice(from))) return [];
  const known = [...line.matchAll(KNOWN_ANYWHERE)]
    .filter(({ groups }) => /[:\uff1a]/.test(groups?.colon ?? ""))
    .map((match) => knownLabel(line, match));
  return [...known, ...boldLabels(line).filter(({ name }) => !knownName(name))]
    .filter(({ start }) => start >= from)
    .sort((a, b) => a.start - b.start);
}

function knownLabel(line: string, { 0: label, index: start, groups = {} }: RegExpExecArray): Label {
  const { open, name, close, colon, dash } = groups;
  CLOSING.lastIndex = start + label.length;
  const closing = (open && !close && CLOSING.exec(line)?.[0]) || "";
  return {
    name: knownName(name) ?? name,
    written: name,
    writtenAt: start + open.length,
    start,
    end: start + label.length + closing.length,
    isBold: open.startsWith("**"),
    joint: colon ? "colon" : dash ? "dash" : "none",
    isOpen: !!open && !close && !closing,
  };
}

function boldLabels(line: string): Label[] {
  return [...line.matchAll(BOLD_LABEL)].map(({ 0: label, 1: written, index: start }) => ({
    name: knownName(written) ?? written.trim().toLowerCase(),
    written,
    writtenAt: start + 2,
    start,
    end: start + label.length,
    isBold: true,
    joint: "colon",
    isOpen: false,
  }));
}
