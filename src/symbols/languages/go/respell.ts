import { blank } from "../../extraction/lezer.ts";

const PIECE =
  /\/\/.*|\/\*[\s\S]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\bfor\s+range\b|\b(?:true|false|nil)\b|\b(?:make|new)\b(?!\()|\b_\d|\r/g;

/**
 * Rewrites valid Go that Lezer's grammar refuses, without moving any offset. The grammar does not end a
 * statement at `true` or at a block comment, has no `for range` without variables, and reserves some built-in
 * names.
 */
export function respellGo(text: string): string {
  return text.replace(PIECE, (piece) => {
    if (piece.startsWith("/") || piece === "\r") return blank(piece);
    if (piece.startsWith("for")) return piece.replace("range", "     ");
    return /^\w/.test(piece) ? `X${piece.slice(1)}` : piece;
  });
}
