/** Takes a step on a value of a built-in type, such as from a list to its items. */
import { CALL, MEMBER_SEPARATOR } from "../../../reference.ts";
import { BUILTIN_MEMBERS, MEMBERS_OF, READ_ONLY_MEMBERS } from "../known-types.ts";
import { isLibraryClass, SHARED_MEMBER } from "../library-classes.ts";
import { AWAIT, ITEM } from "../traits.ts";
import { type Builtin, builtinValue, HIDDEN, type Value } from "./value.ts";

/** Matches the types that are classes, and no protocols that any class may meet. */
export const CONCRETE = /^(?:None|bool|int|float|complex|str|bytes|list|set|tuple|dict|record)$/;

export function throughBuiltin(owner: Builtin, step: string): Value {
  const { type, arg } = owner;
  const method = (result: Value): Value => builtinValue("callable", result);
  const isIndex = step.startsWith(".[");
  switch (type) {
    case "callable":
      return step === CALL ? arg(0) : HIDDEN;
    case "awaitable":
      if (step === AWAIT) return arg(0);
      if (/^\.(?:send|throw|close|cr_\w+)$/.test(step)) return HIDDEN;
      break;
    case "context":
      return step === ".__enter__" ? method(arg(0)) : HIDDEN;
    case "asyncContext":
      return step === ".__aenter__" ? method(builtinValue("awaitable", arg(0))) : HIDDEN;
    case "tuple":
      if (/^\.\[\d+\]$/.test(step)) return arg(Number(step.slice(2, -1)));
      if (step === ITEM || isIndex) return arg(-1);
      break;
    case "list":
    case "set":
    case "sequence":
    case "iterable":
    case "asyncIterable":
      if (step === ITEM || isIndex) return arg(0);
      if (!owner.isReadOnly && (step === ".pop" || step === ".popleft")) return method(arg(0));
      break;
    case "dict":
    case "record":
    case "mapping":
      if (step === ITEM || isIndex) return arg(isIndex ? 1 : 0);
      if (step === ".get" || (!owner.isReadOnly && (step === ".pop" || step === ".setdefault")))
        return method(arg(1));
      if (step === ".keys" || step === ".values")
        return method(builtinValue("iterable", arg(step === ".keys" ? 0 : 1)));
      if (step === ".items") return method(builtinValue("iterable", builtinValue("tuple", arg(0), arg(1))));
  }
  const member = /^\.(?!__)(\w+)$/.exec(step)?.[1];
  if (!member) return HIDDEN;
  if (lacksMember(owner, member))
    return {
      is: "missing",
      target: { is: "undeclared", name: type + MEMBER_SEPARATOR + member, scopes: [] },
    };
  const result = type === "str" || type === "bytes" ? resultOfText(type, member) : undefined;
  return result ? method(result) : HIDDEN;
}

function lacksMember({ type, isReadOnly }: Builtin, member: string): boolean {
  if (isReadOnly) return !READ_ONLY_MEMBERS[type].has(member);
  if (type === "None" || type === "awaitable") return true;
  if (isLibraryClass(type)) return BUILTIN_MEMBERS.has(member) && !SHARED_MEMBER.test(member);
  return CONCRETE.test(type) && !MEMBERS_OF[type].has(member);
}

/** Returns what a method of a `str` or of `bytes` gives. */
function resultOfText(type: string, method: string): Value | undefined {
  if (/^(?:format|join|lower|upper|title|[lr]?strip|replace|remove(?:pre|suf)fix)$/.test(method))
    return builtinValue(type);
  if (/^(?:r?split|splitlines)$/.test(method)) return builtinValue("list", builtinValue(type));
  if (/^(?:startswith|endswith)$/.test(method)) return builtinValue("bool");
  return /^(?:en|de)code$/.test(method) ? builtinValue(method === "encode" ? "bytes" : "str") : undefined;
}
