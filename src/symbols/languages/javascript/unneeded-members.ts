/** Leaves out the members of a class or an interface that need not be parsed. Lines keep their numbers. */
import { hashText } from "../../../util/hash.ts";
import { countLineEnds } from "../../extraction/line-index.ts";
import { findShared } from "../pieces.ts";
import { cutJavaScript, type ScriptPiece } from "./cut.ts";
import { CALL_SIGNATURES_MAX } from "./members.ts";

/** Matches a type up to its first member. The groups are its keyword, and the indentation of its members. */
const TYPE_HEAD =
  /^(?:(?:export|default|declare|abstract) )*(class|interface)\b(?:(?:.*\r?\n){1,20}?(?![ \t]))??.*\{\s*\n(?=([ \t]+)\S)/;
const MEMBER_NAME =
  /^((?:(?:public|private|protected|declare|static|abstract|override|readonly|async|accessor|get|set) )*)\*?["'[]?([#\w$]*)/;
/** Matches the outer lines of a piece that has a decorator, or that may hold more members than one. */
const MORE_NAMES = /^@|\n[^{})\]>]|; *[\w#$]/;
/** A shorter interface is parsed sooner than it is cut. */
const SURPLUS_CHARACTERS_MIN = 4000;
const TYPE_PARAMETERS = /^[^<]*<(?:=>|[^<>]|<(?:=>|[^<>]|<[^<>]*>)*>)*>/;

/** Mostly one member, but the cut leaves some together. */
interface MemberPiece {
  readonly text: string;
  /** The lines that are not indented further than a member, apart from comments. Any member's name is on one of them. */
  readonly outer: string;
}

interface CutType {
  readonly head: string;
  /** Set for a class that extends or implements something. */
  readonly hasBases: boolean;
  readonly members: readonly MemberPiece[];
  readonly tail: string;
}

/**
 * Leaves out the members that two versions share. The uses in one member depend on no other, so only two things must stay:
 * a member whose name a new one may repeat, and the names that a class provides to its bases.
 */
export function withoutSharedMembers(versions: readonly ScriptPiece[]): string[] {
  const types = versions.flatMap((piece) => cutType(piece) ?? []);
  if (types.length < versions.length) return versions.map(({ text }) => text);
  const shared = findShared(
    types.map(({ members }) => members),
    ({ text }) => text,
  );
  const changed = types.flatMap(({ members }, side) => members.filter((_, index) => !shared[side][index]));
  const names = new Set(changed.flatMap(({ outer }) => possibleNames(outer)));
  const hasBases = types.some((type) => type.hasBases);
  return types.map(({ head, members, tail }, side) => {
    const written = new Set<string>();
    const body = members.map((member, index) => {
      const { outer } = member;
      if (!shared[side][index] || wordsOf(outer).some((word) => names.has(word))) return member.text;
      const standIn = hasBases ? providedBy(outer) : "";
      if (standIn === undefined) return member.text;
      // Overloads and accessors share a name, which must not look like a repeat.
      const isFirst = !written.has(standIn);
      written.add(standIn);
      return (isFirst ? standIn : "") + "\n".repeat(countLineEnds(member.text));
    });
    return head + body.join("") + tail;
  });
}

/** Leaves out an interface's call signatures once it has too many to follow. A hash stands for each, and keeps the digest true. */
export function withoutSurplusCalls(piece: ScriptPiece): string {
  const type =
    piece.text.length > SURPLUS_CHARACTERS_MIN && piece.text.includes("interface ") && cutType(piece);
  if (!type) return piece.text;
  let calls = 0;
  const members = type.members.map(({ text, outer }) =>
    isCallSignature(outer) && ++calls > CALL_SIGNATURES_MAX + 1
      ? `/*${hashText(text)}*/${"\n".repeat(countLineEnds(text))}`
      : text,
  );
  return type.head + members.join("") + type.tail;
}

function cutType({ text, codeStart }: ScriptPiece): CutType | undefined {
  const [head, keyword, indent] = TYPE_HEAD.exec(text.slice(codeStart)) ?? [];
  if (!head) return undefined;
  const [start, end] = [codeStart + head.length, text.lastIndexOf("\n}") + 1];
  const pieces = cutJavaScript(text.slice(start, end), indent);
  // A cut inside a member that is not indented as usual leaves a brace open.
  if (end < start || pieces.some(({ text }) => text.split("{").length !== text.split("}").length))
    return undefined;
  const [name] = head.split("<", 1);
  const hasBases =
    keyword === "class" && /\b(?:extends|implements)\b/.test(name + head.replace(TYPE_PARAMETERS, " "));
  const outerLine = new RegExp(String.raw`^(?!${indent}[ \t])[ \t]*[^\s/].*`, "gm");
  const members = pieces.map(({ text, codeStart }) => {
    const lines = text.slice(codeStart).match(outerLine) ?? [];
    return { text, outer: lines.map((line) => line.trim()).join("\n") };
  });
  return { head: text.slice(0, start), hasBases, members, tail: text.slice(end) };
}

function isCallSignature(outer: string): boolean {
  return /^[<(]/.test(outer) && !MORE_NAMES.test(outer);
}

function possibleNames(outer: string): string[] {
  if (isCallSignature(outer)) return [];
  const name = !MORE_NAMES.test(outer) && MEMBER_NAME.exec(outer)?.[2];
  return wordsOf(name || outer);
}

function wordsOf(text: string): string[] {
  return text.match(/[\w$]+/g) ?? [];
}

/** Returns a member that provides the same name and nothing else, if there can be one. */
function providedBy(outer: string): string | undefined {
  if (MORE_NAMES.test(outer)) return undefined;
  const [start = "", modifiers = "", name] = MEMBER_NAME.exec(outer) ?? [];
  const isPlain =
    start === modifiers + name && name && name !== "constructor" && !/abstract|static/.test(modifiers);
  return isPlain && /^[?!]?(?:[(<:;]| =)/.test(outer.slice(start.length)) ? ` ${name};` : undefined;
}
