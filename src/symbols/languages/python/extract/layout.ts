/** How Python's functions look, and which of their bodies an outline can do without. */
import type { FunctionLayout } from "../../../extraction/function-bodies.ts";

/** Matches a statement that may give a class or the module a name, or tell something about all their names. */
const DEFINES_NAMES =
  /\b(?:global|class)[ \t\\]|\b(?:yield|setattr|__dict__|__setattr__|__all__|globals|locals|vars|sys\.modules|pytestmark|extra)\b|alias/;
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
      DEFINES_NAMES.test(body) ||
      (!head.includes("->") && RETURNS_VALUE.test(body)) ||
      (!/\bdef test/.test(head) && STUB_END.test(body.slice(body.lastIndexOf("\n")))) ||
      mayStoreInReceiver(head, body)
    );
  },
  // A function may hide a built-in one, and a class needs at least one statement.
  standIn: (head, body) => (mayStoreInReceiver(head, body) ? undefined : `${/^[^([]*/.exec(head)}(): 0`),
};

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

/** Whether a method may assign to an attribute of its first parameter. */
function mayStoreInReceiver(head: string, body: string): boolean {
  const receiver = /^[ \t][^(]*\(\s*(\w+)/.exec(head)?.[1];
  if (!receiver) return false;
  for (const [, before, name, after] of body.matchAll(/(\bas\s+)?\b(\w+)\.\w+(\s*(?:[,:)\]]|=(?!=)|in\b))?/g))
    if (name === receiver && (before || after)) return true;
  return false;
}
