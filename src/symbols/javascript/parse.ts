import { type ParserOptions, type ParserPlugin, parse } from "@babel/parser";
import type { Program } from "@babel/types";
import { DoesNotParse } from "../facts.ts";

export type Dialect = "js" | "ts" | "tsx" | "dts";

const COMMON: ParserPlugin[] = ["decorators", "decoratorAutoAccessors", "deprecatedImportAssert"];
const PLUGINS: Record<Dialect, ParserPlugin[]> = {
  js: ["jsx", ...COMMON],
  ts: ["typescript", ...COMMON],
  tsx: ["typescript", "jsx", ...COMMON],
  dts: [["typescript", { dts: true }], ...COMMON],
};

/** One pass reads both modules and scripts, since nothing here turns on the difference. */
const OPTIONS: ParserOptions = {
  sourceType: "module",
  strictMode: false,
  attachComment: false,
  errorRecovery: true,
  createImportExpressions: true,
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
  allowNewTargetOutsideFunction: true,
};

/** Complaints about well-formed code. Repeats in particular are what the rules look for. */
const TOLERATED =
  /^(VarRedeclaration|Duplicate|ParamDupe|Strict|InvalidPrivateFieldResolution|UnsupportedParameterDecorator)/;

export function parseProgram(text: string, dialect: Dialect): Program {
  // Babel tries one reading after another, and each that fails makes an error whose stack nobody reads.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const { program, errors } = parse(text, { ...OPTIONS, plugins: PLUGINS[dialect] });
    const fatal = errors?.find((error) => !TOLERATED.test(error.reasonCode));
    if (fatal) throw fatal;
    return program;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new DoesNotParse((error as { loc?: { line: number } }).loc?.line ?? 1);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
