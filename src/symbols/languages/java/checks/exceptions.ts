/** Checks that a checked exception is caught or declared where it is thrown, and thrown where it is caught. */
import { typeName } from "../lookup/assignability.ts";
import { constructorsOf, hopsTo, type JavaMember, type JavaType } from "../lookup/classes.ts";
import { fitsCount } from "../lookup/overloads.ts";
import type { JavaTypes } from "../lookup/types.ts";
import type { JavaValues } from "../lookup/values.ts";
import { type JavaCheck, lastName } from "../model.ts";
import { forbids, type JavaVerdict, UNDECIDED } from "./verdicts.ts";

type Exceptions = readonly (JavaType | undefined)[];

/** The assertions of JUnit, which declare no exception. */
const ASSERTION = /^(fail|assert(Not)?(Equals|Same|Null|True|False))$/;

export function thrownBy(types: JavaTypes, method: JavaMember): Exceptions {
  return (method.throws ?? []).map((text) => types.inMember(method, undefined, text));
}

/** Returns the qualified names of an exception and its supertypes, if all of them are known. */
function ancestryOf(types: JavaTypes, type: JavaType | undefined): string[] | undefined {
  const lineage = type?.declared && !type.bound ? types.lineage(type.declared) : undefined;
  return lineage?.isBlind || lineage?.outside.length
    ? undefined
    : lineage?.classes.map(({ qualified }) => qualified);
}

function isChecked(ancestry: readonly string[]): boolean {
  return !ancestry.includes("java.lang.RuntimeException") && !ancestry.includes("java.lang.Error");
}

/** Returns one of `thrown` that is sure to be checked, and that none of `handlers` may cover. */
export function unhandled(types: JavaTypes, thrown: Exceptions, handlers: Exceptions): JavaType | undefined {
  if (handlers.some((handler) => !handler || handler.bound)) return undefined;
  const handled = handlers.map((handler) => lastName(handler?.name ?? ""));
  return thrown.find((type) => {
    const ancestry = ancestryOf(types, type);
    return ancestry && isChecked(ancestry) && !ancestry.some((name) => handled.includes(lastName(name)));
  });
}

export function checkThrow(
  values: JavaValues,
  { value, handles = [] }: JavaCheck & { is: "throw" },
): JavaVerdict {
  const { types } = values;
  const thrown = unhandled(
    types,
    [values.typeOf(value)],
    handles.map((handler) => values.typeOf(handler)),
  );
  if (!thrown) return UNDECIDED;
  types.restOn(thrown.declared);
  return forbids(UNDECIDED, {
    kind: "signature_changed",
    symbol: typeName(thrown),
    misuse: `adds code that throws ${typeName(thrown)}, which is neither caught nor declared there`,
    advice: `catch ${typeName(thrown)}, or declare it`,
  });
}

/** The compiler refuses to catch a checked exception that the body of the `try` cannot throw. */
export function checkCatch(values: JavaValues, { type, sources }: JavaCheck & { is: "catch" }): JavaVerdict {
  const { types } = values;
  const caught = values.typeOf(type);
  const ancestry = ancestryOf(types, caught);
  if (!caught || !ancestry || !isChecked(ancestry) || /^java\.lang\.(Exception|Throwable)$/.test(caught.name))
    return UNDECIDED;
  const isRelated = (thrown: JavaType | undefined): boolean =>
    ancestry.includes(thrown?.name ?? "") || (ancestryOf(types, thrown)?.includes(caught.name) ?? true);
  if (sources.some((source) => exceptionsOf(values, source).some(isRelated))) return UNDECIDED;
  return forbids(UNDECIDED, {
    kind: "signature_changed",
    misuse: `adds a catch of ${typeName(caught)}, which its try can no longer throw`,
    advice: `drop the catch of ${typeName(caught)}`,
  });
}

/** Returns what some code may throw, with `undefined` where that is not known. */
function exceptionsOf(values: JavaValues, source: JavaCheck): Exceptions {
  const { types } = values;
  const ofEach = (methods: readonly JavaMember[]): Exceptions => {
    types.grounds.push(...methods.flatMap(hopsTo));
    return methods.flatMap((method) => thrownBy(types, method));
  };
  if (source.is === "throw") return [values.typeOf(source.value)];
  if (source.is === "new") {
    const declared = values.typeOf(source.type ?? null)?.declared;
    return declared && !declared.traits.generated ? ofEach(constructorsOf(declared)) : [undefined];
  }
  if (source.is !== "call") return [];
  const { methods } = values.methodsOf(source);
  const fitting = methods?.members.filter((method) => fitsCount(method, source.args.length)) ?? [];
  if (fitting.length === 0) return source.on === undefined && ASSERTION.test(source.name) ? [] : [undefined];
  return methods?.doubts.length ? [undefined] : ofEach(fitting);
}
