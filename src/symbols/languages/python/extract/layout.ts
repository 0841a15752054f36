/** How Python's functions look, and which of their bodies an outline can do without. */
import type { FunctionLayout } from "../../../extraction/function-bodies.ts";
import { COMPUTED_MEMBERS } from "./classes.ts";
import { PYDANTIC_EXTRA } from "./fields.ts";
import { DYNAMIC_NAMES } from "./index.ts";

/** Matches code that may give a class or the module a name, or tell something about all their names or about a result. */
const DEFINES_NAMES = new RegExp(
  [
    /[\n;:][ \t]*(?:global|class)[ \t\\]|\b(?:yield|pytestmark)\b|\b(?<!monkeypatch\.)setattr\b|alias/,
    DYNAMIC_NAMES,
    COMPUTED_MEMBERS,
    PYDANTIC_EXTRA,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** Matches what may follow one target of several: commas, other targets and closing brackets. */
const MORE_TARGETS = /(?:\s*[)\]]|\s*,(?:[\s*([]*\w(?:[\w.]|\[[^\]\n]*\]|\([^)\n]*\))*)?){0,50}/;
/** Matches code that may store in an attribute: by `=`, by an annotation, by `for` or by `as`. */
const STORES_IN_ATTRIBUTE = new RegExp(
  String.raw`\.\w+\b${MORE_TARGETS.source}[ \t\\]*(?:=(?!=)|\bin\b)|[\n;:][ \t]*\w+\.\w+[ \t]*:|\bas\s*[([]|\bas\s+\w+\.\w`,
);
const RETURNS_VALUE = /\breturn[ \t(]/;
/** Matches the end of a body that may be only a docstring, `...` or `pass`. */
const STUB_END = /(?:["']|\.\.\.|pass)[ \t\r]*(?:#.*)?$/;

const REST_OF_HEAD = /.*(?:(?:(?<=[(,])\r?\n|\r?\n(?=[ \t]*\))).*){0,100}:$/;
const DECORATORS = /(?:@.*\r?\n(?:[ \t)\]].*\r?\n){0,200}){0,20}/;
/** Matches a decorator that lets a name be defined again, or a string that may run past the head. */
const BEARS_ON_OTHERS = /overload|register|[gs]etter|deleter|"""|'''/;

export const FUNCTIONS: FunctionLayout = {
  head: new RegExp(`^([ \\t]*)(?:async )?def ${REST_OF_HEAD.source}`, "gm"),
  braced: false,
  comment: "#",
  quote: /"""|'''/g,
  declares(head, body) {
    return (
      !isWhole(head) ||
      DEFINES_NAMES.test(body) ||
      (!head.includes("->") && RETURNS_VALUE.test(body)) ||
      (!/\bdef test/.test(head) && STUB_END.test(body.slice(body.lastIndexOf("\n")))) ||
      mayDeclareAttribute(head, body)
    );
  },
  // A function may hide a built-in one, and a class needs at least one statement.
  standIn: (head, body) => (mayDeclareAttribute(head, body) ? undefined : onlyName(head)),
};

/** The same functions, for a reader that learns the attributes of classes from the outline. */
export const NAMED_FUNCTIONS: FunctionLayout = { ...FUNCTIONS, standIn: onlyName };

/** A top-level class or function, with its decorators. The rest of the file needs only its name. */
export const DEFINITIONS: FunctionLayout = {
  ...FUNCTIONS,
  head: new RegExp(`^()${DECORATORS.source}(?:class|def|async def) ${REST_OF_HEAD.source}`, "gm"),
  declares: () => true,
  standIn(head, body) {
    const name = /^(?:class|def|async def) (\w+)[(:[]/m.exec(head)?.[1];
    return name && !BEARS_ON_OTHERS.test(head) && !body.includes("pytestmark")
      ? `def ${name}(): 0`
      : undefined;
  },
};

/** Whether the function is a method, and may give its class an attribute. */
function mayDeclareAttribute(head: string, body: string): boolean {
  return /^[ \t]/.test(head) && STORES_IN_ATTRIBUTE.test(body);
}

/** A comment among the parameters may end in a colon, and so look like the end of the head. */
function isWhole(head: string): boolean {
  return !head.includes("#") || head.split("(").length === head.split(")").length;
}

function onlyName(head: string): string | undefined {
  return isWhole(head) ? `${/^[^([]*/.exec(head)}(): 0` : undefined;
}
