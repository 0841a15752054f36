import { blank } from "../../extraction/lezer.ts";

const PIECES = [
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/,
  /^[ \t]*(?:async[ \t]+)?with\b|^[ \t]+case(?= +[^=.:, ])|\bas\b|\blambda\b|\byield\b(?=[ \t]*(?:[\r\n#);\]]|$))/,
  /(?<![\w.])\d+\.(?!\w)|(?<=\w)\(\)|,\s*\/(?=\s*[,:])|\\\r?\n|\{\}|\[\]|[()[\]{}:,\n]/,
  /(?<=\w\[|\*\w+: )\*(?=\w)|(?<=, )\*(?=[\w.]+\])/,
];
const PIECE = new RegExp(PIECES.map(({ source }) => source).join("|"), "gm");

/**
 * Rewrites valid Python that Lezer's grammar refuses, without moving any offset. The grammar has no bare
 * `yield`, no `1.`, no `/` among a lambda's parameters, no empty pattern, no `*` in a type, and
 * few forms of `with`. So `with a as b, c:` becomes `if a in b < c:`, and the extractor recognizes that `in`
 * from the original text.
 */
export function respellPython(text: string): string {
  let depth = 0;
  let header: "with" | "case" | undefined;
  let inLambda = false;
  return text.replace(PIECE, (piece) => {
    if (/^[#"'\\]/.test(piece)) return piece;
    if (piece === "as") return header === "with" ? "in" : piece;
    if (piece === ",") return header === "with" && depth === 0 ? "<" : piece;
    if (piece === "yield") return "None ";
    if (piece === "()") return header === "case" ? ".a" : piece;
    if (piece === "{}" || piece === "[]") return header === "case" ? '""' : piece;
    if (piece === "*") return " ";
    if (/^\d/.test(piece)) return piece.replace(".", "j");
    if (piece.startsWith(",")) return inLambda ? blank(piece) : piece;
    if (piece === "lambda" || piece === ":") inLambda = piece === "lambda";
    if ("([{".includes(piece)) depth++;
    else if (")]}".includes(piece)) depth = Math.max(0, depth - 1);
    else if (depth === 0 && piece !== "lambda") header = /(with|case)$/.exec(piece)?.[0] as typeof header;
    return piece.endsWith("with") ? piece.replace(/\S.*/, (words) => "if".padEnd(words.length)) : piece;
  });
}
