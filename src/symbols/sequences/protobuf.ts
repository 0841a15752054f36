/** Reads the numbers and names that the messages, enums and services of a `.proto` file take or reserve. */
import { groupBy } from "../../util/collections.ts";
import { LineIndex } from "../extraction/line-index.ts";
import { DoesNotParse } from "../facts.ts";
import type { ContentReader } from "../languages/language.ts";

/** A field, an enum's value, a nested definition, or a reserved name or range. */
export interface NumberClaim {
  readonly line: number;
  /** It is unset for a reserved range. */
  readonly name?: string;
  /** The first and the last number. It is unset for what has only a name. */
  readonly range?: readonly [number, number];
  readonly reserved?: true;
}

/** Two claims that `protoc` refuses to have together. */
export interface Collision {
  /** The message, enum or service, such as `Order.Line`. It is empty for the top level. */
  readonly scope: string;
  /** The number or the name that both claim. */
  readonly over: number | string;
  readonly claims: readonly [NumberClaim, NumberClaim];
  /** A number after all that the scope uses. Each collision of a scope has another. */
  readonly free?: number;
}

interface Scope {
  readonly name: string;
  readonly kind: string;
  readonly claims: NumberClaim[];
  allowsAliases?: boolean;
}

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|-?[\w.]+|\S/g;
const NUMBER_MAX = 2 ** 31 - 1;
/** Protocol Buffers keeps these field numbers for itself. */
const KEPT_NUMBERS: NumberClaim = { line: 0, range: [19_000, 19_999], reserved: true };
const COLLISIONS_MAX = 1000;

export function isProtobuf(path: string): boolean {
  return path.endsWith(".proto");
}

export const PROTOBUF_COLLISIONS: ContentReader<readonly Collision[]> = {
  id: "protobuf",
  read: (text) => scopesIn(text).flatMap(collisionsIn).slice(0, COLLISIONS_MAX),
};

function scopesIn(text: string): Scope[] {
  const lines = new LineIndex(text);
  const scopes: Scope[] = [{ name: "", kind: "file", claims: [] }];
  const open = [scopes[0]];
  let words: string[] = [];
  let line = 1;
  /** How deep the scan is in the brackets of an option, which declare nothing. */
  let skipping = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("//") || token.startsWith("/*")) continue;
    const scope = open[open.length - 1];
    if (skipping > 0 || token === "[" || (token === "{" && words[0] === "option")) {
      skipping += Number(token === "[" || token === "{") - Number(token === "]" || token === "}");
    } else if (token === "{") {
      scope.claims.push(...claimsOf(words, line));
      const inner = innerScope(scope, words, scopes);
      if (!scopes.includes(inner)) scopes.push(inner);
      open.push(inner);
      words = [];
    } else if (token === ";") {
      if (words.join(" ") === "option allow_alias = true") scope.allowsAliases = true;
      scope.claims.push(...claimsOf(words, line));
      words = [];
    } else if (token === "}") {
      open.pop();
      if (open.length === 0) throw new DoesNotParse(lines.lineAt(index));
      words = [];
    } else if (words.push(token) === 1) line = lines.lineAt(index);
  }
  if (open.length > 1 || skipping > 0) throw new DoesNotParse(lines.count);
  return scopes;
}

function innerScope(outer: Scope, words: readonly string[], scopes: readonly Scope[]): Scope {
  const [kind, own] = words;
  // The fields of a `oneof` are numbered with the rest of their message.
  if (kind === "oneof") return outer;
  if (kind === "extend")
    return (
      scopes.find((scope) => scope.kind === kind && scope.name === own) ?? { name: own, kind, claims: [] }
    );
  const name = words.includes("=") ? words[words.indexOf("=") - 1] : own;
  return { name: outer.name ? `${outer.name}.${name}` : (name ?? ""), kind, claims: [] };
}

function claimsOf(words: readonly string[], line: number): NumberClaim[] {
  const [first, second] = words;
  const equals = words.indexOf("=");
  if (equals > 0) {
    const number = numberOf(words[equals + 1]);
    const isField = first !== "option" && Number.isInteger(number);
    return isField ? [{ line, name: words[equals - 1], range: [number, number] }] : [];
  }
  if (/^(message|enum|service|rpc|oneof)$/.test(first)) return [{ line, name: second }];
  if (first !== "reserved" && first !== "extensions") return [];
  return words
    .slice(1)
    .join(" ")
    .split(" , ")
    .map((item) => {
      const [from, to = from] = item.split(" to ").map(numberOf);
      return Number.isInteger(from)
        ? { line, range: [from, to], reserved: true }
        : { line, name: item.replace(/["']/g, ""), reserved: true };
    });
}

function numberOf(word = ""): number {
  if (word === "max") return NUMBER_MAX;
  if (word.startsWith("-")) return -numberOf(word.slice(1));
  return /^0\d+$/.test(word) ? Number.parseInt(word, 8) : /^\d/.test(word) ? Number(word) : Number.NaN;
}

/** A reserved name is kept from fields and values, and a nested type may still have it. */
function mayCollide(...claims: NumberClaim[]): boolean {
  return !claims.some(({ reserved }) => reserved) || claims.every(({ reserved, range }) => reserved || range);
}

function collisionsIn({ name: scope, kind, claims, allowsAliases }: Scope): Collision[] {
  const found: Collision[] = [];
  for (const [name, [first, second]] of groupBy(claims, (claim) => claim.name))
    if (name !== undefined && second && mayCollide(first, second))
      found.push({ scope, over: name, claims: [first, second] });

  const ranges = claims
    .flatMap((claim) => (claim.range ? [{ claim, from: claim.range[0], to: claim.range[1] }] : []))
    .sort((a, b) => a.from - b.from);
  let free = ranges.findLast(({ claim }) => !claim.reserved)?.to ?? 0;
  const blocked = [...ranges.map(({ claim }) => claim), ...(kind === "enum" ? [] : [KEPT_NUMBERS])];
  const takeFree = (): number | undefined => {
    for (free++; free <= NUMBER_MAX; free++) {
      const last = blocked.find(({ range }) => range && range[0] <= free && free <= range[1])?.range?.[1];
      if (last === undefined) return free;
      free = last;
    }
    return undefined;
  };
  let widest = ranges[0];
  for (const next of ranges.slice(1)) {
    const [a, b] = [widest.claim, next.claim];
    // One field that is written twice is a repeated name, and another number would not mend it.
    const isExcused = !a.reserved && !b.reserved && (allowsAliases || a.name === b.name);
    if (next.from <= widest.to && !isExcused && found.length < COLLISIONS_MAX)
      found.push({ scope, over: next.from, claims: [a, b], free: takeFree() });
    if (next.to > widest.to) widest = next;
  }
  return found;
}
