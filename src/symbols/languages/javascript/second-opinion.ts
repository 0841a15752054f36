/** Asks a second parser, Sucrase, about source that Babel refuses. It is far more lenient, and also reads Flow. */
import type { Transform } from "sucrase";
import { sucrase } from "../../extraction/parsers.cjs";
import type { DoesNotParse } from "../../facts.ts";
import { syntaxError } from "../../proof/tokens.ts";
import type { ProvenFault } from "../language.ts";
import type { JavaScriptDialect } from "./parse.ts";

const SYNTAX: Record<JavaScriptDialect, Transform[]> = {
  js: ["jsx", "flow"],
  ts: ["typescript"],
  tsx: ["typescript", "jsx"],
  dts: ["typescript"],
};

/** What both parsers may refuse although some tool accepts it: newer Flow, and what only a script may hold. */
const FOREIGN = /@(no)?flow\b|^\s*<!--|\b(var|function) await\b/m;

/** Returns the fault if both parsers stop at the same line. */
export function findJavaScriptFault(
  text: string,
  dialect: JavaScriptDialect,
  { line, cause }: DoesNotParse,
): ProvenFault | undefined {
  // Babel knows the syntax of proposals, and names the plugin that would read it.
  if (!(cause instanceof SyntaxError) || "missingPlugin" in cause || FOREIGN.test(text)) return undefined;
  try {
    sucrase().transform(text, {
      transforms: SYNTAX[dialect],
      disableESTransforms: true,
      jsxRuntime: "preserve",
    });
    return undefined;
  } catch (error) {
    if ((error as { loc?: { line: number } }).loc?.line !== line) return undefined;
    const what = cause.message.replace(/\.? \(\d+:\d+\)$|\. [\s\S]*/, "");
    return syntaxError(line, what[0].toLowerCase() + what.slice(1));
  }
}
