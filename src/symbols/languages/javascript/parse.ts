/** Parses TypeScript and JavaScript with Babel. */
import type { ParserOptions, ParserPlugin } from "@babel/parser";
import type { Program } from "@babel/types";
import { babel } from "../../extraction/parsers.cjs";
import { DoesNotParse } from "../../facts.ts";

export type JavaScriptDialect = "js" | "ts" | "tsx" | "dts";

const COMMON: ParserPlugin[] = ["decorators", "decoratorAutoAccessors", "deprecatedImportAssert"];
const PLUGINS: Record<JavaScriptDialect, ParserPlugin[]> = {
  js: ["jsx", ...COMMON],
  ts: ["typescript", ...COMMON],
  tsx: ["typescript", "jsx", ...COMMON],
  dts: [["typescript", { dts: true }], ...COMMON],
};

/** These options accept both modules and scripts, since no fact depends on the difference. */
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

/**
 * Babel's errors about code that is still well formed. The rules need to see repeated names in particular.
 */
const TOLERATED =
  /^(VarRedeclaration|Duplicate|ParamDupe|Strict|InvalidPrivateFieldResolution|UnsupportedParameterDecorator|AbstractPropertyHasInitializer)/;

/** TypeScript lets a rest parameter have decorators, and Babel does not. They are blanked out, which keeps all offsets. */
const REST_DECORATORS = /@[\w$.]{1,80}(?:\([^()\n]{0,200}\))?(?=[ \t]+\.\.\.[\w$])/g;

/** Every element has a closing tag or closes itself. White space or a comment may stand inside those marks. */
const MAY_END_JSX = /<\s*\/|\/\s*>|(?<![/*])\/\s+\/\//;

export function parseProgram(text: string, dialect: JavaScriptDialect): Program {
  // Babel backtracks by throwing errors, and capturing their stacks would waste time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return (dialect === "ts" && parseAsTsx(text)) || parseWith(text, dialect);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const plain =
      dialect === "js" ? text : text.replace(REST_DECORATORS, (found) => " ".repeat(found.length));
    if (plain !== text) return parseProgram(plain, dialect);
    throw new DoesNotParse((error as { loc?: { line: number } }).loc?.line ?? 1, error);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function parseWith(text: string, dialect: JavaScriptDialect): Program {
  const { program, errors } = babel().parse(text, { ...OPTIONS, plugins: PLUGINS[dialect] });
  const fatal = errors?.find((error) => !TOLERATED.test(error.reasonCode));
  if (fatal) throw fatal;
  return program;
}

/**
 * Babel has a class for each grammar, and V8 warms up much sooner on one of them than on two. The grammar with JSX
 * reads plain TypeScript alike, unless that has an assertion such as `<Shape>value`, or wrongly has JSX.
 */
function parseAsTsx(text: string): Program | undefined {
  try {
    const program = parseWith(text, "tsx");
    return MAY_END_JSX.test(text) && holdsJsx(program) ? undefined : program;
  } catch {
    return undefined;
  }
}

function holdsJsx(node: object): boolean {
  if ("type" in node && (node.type === "JSXElement" || node.type === "JSXFragment")) return true;
  for (const key in node) {
    const child: unknown = node[key as keyof typeof node];
    if (typeof child === "object" && child && key !== "loc" && holdsJsx(child)) return true;
  }
  return false;
}
