/** Checks calls of methods and constructors, method references, and assignments. */
import { OPAQUE } from "../../../resolution.ts";
import { isNumber, refuses, typeName } from "../lookup/assignability.ts";
import {
  constructorsOf,
  enclosing,
  has,
  hopsTo,
  isInterface,
  type JavaClass,
  type JavaMember,
  type JavaType,
  outerOf,
} from "../lookup/classes.ts";
import { type JavaCandidates, mayUse } from "../lookup/members.ts";
import {
  applicable,
  fitsCount,
  holdsOwnType,
  likeliest,
  parameterAt,
  refusedArgument,
} from "../lookup/overloads.ts";
import { isSameClass, lambdaMethods } from "../lookup/signatures.ts";
import type { JavaTypes } from "../lookup/types.ts";
import type { JavaValues } from "../lookup/values.ts";
import { isPrimitive, type JavaCheck, type JavaValue } from "../model.ts";
import { thrownBy, unhandled } from "./exceptions.ts";
import { onPrimitive, verdictOnMember } from "./names.ts";
import {
  forbids,
  hides,
  type JavaVerdict,
  nameOf,
  needsInstance,
  reaches,
  UNDECIDED,
  unless,
  wrongType,
} from "./verdicts.ts";

type Arguments = readonly (JavaType | undefined)[];

/** The last parameters of these methods have the type arguments of the interface that is named here. */
const STORING_METHODS: ReadonlyMap<string, string> = new Map([
  ["add", "java.util.Collection"],
  ["put", "java.util.Map"],
  ["putIfAbsent", "java.util.Map"],
]);

export function checkCall(values: JavaValues, call: JavaCheck & { is: "call" }): JavaVerdict {
  const { on, methods } = values.methodsOf(call);
  // A call without any hop counts as one on a value of unknown type, which the rule for lost methods takes up.
  const outside = { target: OPAQUE, hops: values.place.owner ? hopsTo(values.place.owner) : [] };
  if (!methods) {
    const verdict = onPrimitive(on, call.name);
    return verdict.fault || !(on?.type ?? on?.package) ? verdict : outside;
  }
  const verdict =
    methods.members.length === 0 || methods.isImported
      ? verdictOnMember(call.name, on, methods)
      : verdictOnCall(values, methods, call.args, call.handles);
  const isOnSuper = typeof call.on === "object" && call.on?.is === "super";
  const isAbstract = isOnSuper && methods.members.every((one) => has(one, "abstract"));
  if (isAbstract && verdict.found && !verdict.fault)
    return unless(methods.doubts, hasNoBody(verdict, nameOf(verdict.found)));
  return verdict.target.is === "opaque" && verdict.hops.length === 0 ? { ...verdict, ...outside } : verdict;
}

function hasNoBody(verdict: JavaVerdict, name: string): JavaVerdict {
  return forbids(verdict, {
    kind: "signature_changed",
    did: `makes ${name} abstract`,
    misuse: "adds a call of it through super",
    advice: `do without the call of ${name}`,
  });
}

function verdictOnCall(
  values: JavaValues,
  { members, hidden, doubts, hops, receiver, needsStatic }: JavaCandidates,
  written: readonly JavaValue[],
  handles: readonly JavaValue[] = [],
): JavaVerdict {
  const { types } = values;
  const args = written.map((value) => values.typeOf(value));
  const fitting = applicable(types, members, receiver, args);
  if (fitting.length === 0) {
    const [unreachable] = applicable(types, hidden, receiver, args);
    for (const type of [receiver, ...args]) types.restOn(type?.declared);
    return unless(doubts, unreachable ? hides(unreachable, hops) : misfit(values, members, receiver, args));
  }
  const chosen = likeliest(types, fitting, receiver, args);
  const method = chosen[0] ?? fitting[0];
  const verdict = reaches(method, hops);
  if (fitting.some(({ owner }) => !owner.file)) {
    const stored =
      fitting.every(({ owner }) => !owner.file) && refusedEntry(types, method.name, receiver, args);
    if (stored) return unless(doubts, mistyped(types, ...stored));
    const callbacks = fitting.map((one) => types.inMember(one, receiver, one.callback ?? "?"));
    const isRefused = args[0]?.name === "lambda" && callbacks.every((type) => refuses(types, type, args[0]));
    if (!isRefused) return verdict;
    const misuse = `adds a method reference that no longer fits ${method.name}`;
    const advice = `give ${method.name} a lambda in place of the method reference`;
    return unless(doubts, forbids(verdict, { kind: "signature_changed", misuse, advice }));
  }
  if (needsStatic && !fitting.some((one) => has(one, "static")))
    return unless(doubts, needsInstance(method, hops));
  if (isAmbiguous(values, chosen, receiver, args)) {
    const overload = method.is === "constructor" ? "constructor" : nameOf(method);
    const advice = `cast the null, to say which ${overload} is meant`;
    const [did, misuse] = [`adds an overload of ${nameOf(method)}`, "adds a call that is now ambiguous"];
    return unless(doubts, forbids(verdict, { kind: "signature_changed", did, misuse, advice }));
  }
  if (!fitting.every(({ throws }) => throws)) return verdict;
  const handlers = handles.map((handler) => values.typeOf(handler));
  const thrown = fitting.map((one) => unhandled(types, thrownBy(types, one), handlers));
  if (!thrown.every(Boolean)) return verdict;
  const exception = typeName(thrown[0]);
  types.restOn(thrown[0]?.declared);
  return unless(
    doubts,
    forbids(verdict, {
      kind: "signature_changed",
      did: `makes ${nameOf(method)} throw ${exception}`,
      misuse: `adds a call that neither catches nor declares ${exception}`,
      advice: `catch ${exception}, or declare it`,
    }),
  );
}

/** Returns the wanted and the given type of what a collection or a map of the JDK refuses to store. */
function refusedEntry(
  types: JavaTypes,
  name: string,
  on: JavaType | undefined,
  args: Arguments,
): [JavaType | undefined, JavaType | undefined] | undefined {
  const holder = STORING_METHODS.get(name);
  const wanted = (holder && on && types.asSuper(on, holder)?.args) || [];
  // An index may come before an element.
  const given = args.slice(-wanted.length);
  const index = wanted.findIndex((type, at) => refuses(types, type, given[at]));
  return index < 0 ? undefined : [wanted[index], given[index]];
}

function misfit(
  { types }: JavaValues,
  methods: readonly JavaMember[],
  on: JavaType | undefined,
  args: Arguments,
): JavaVerdict {
  const method = methods.find((one) => fitsCount(one, args.length)) ?? methods[0];
  const index = fitsCount(method, args.length) ? refusedArgument(types, method, on, args) : -1;
  const wanted = index < 0 ? undefined : types.inMember(method, on, parameterAt(method, index) ?? "?");
  const onLambda = args[index]?.name === "lambda" ? verdictOnLambda({ types }, wanted) : undefined;
  const [name, takes] = [nameOf(method), method.takes?.map((text) => text.replace(/['^#]/g, "")).join(", ")];
  const shown = takes?.replaceAll("+", "? extends ").replaceAll("-", "? super ");
  const verdict = forbids(reaches(method), {
    kind: "signature_changed",
    did: `changes the parameters of ${name}`,
    misuse: `adds a call of ${name} that no longer fits`,
    advice: wanted
      ? `give ${typeName(wanted)} in place of ${typeName(args[index])}`
      : `make the call fit ${method.name}(${shown})${methods.length > 1 ? ", or another overload" : ""}`,
  });
  return onLambda ?? verdict;
}

/** Returns the fault of a lambda whose interface has more than one abstract method. */
function verdictOnLambda(
  { types }: Pick<JavaValues, "types">,
  wanted: JavaType | undefined,
): JavaVerdict | undefined {
  const declared = wanted?.declared;
  const methods = (declared?.file && isInterface(declared) && lambdaMethods(types, declared)) || [];
  types.grounds.push(...methods.flatMap(hopsTo));
  if (!declared || methods.length < 2) return undefined;
  return forbids(reaches(declared), {
    kind: "missing_member",
    did: `gives ${declared.name} a second abstract method`,
    misuse: `adds a lambda for ${declared.name}`,
    advice: `write a class that implements ${methods.map(({ name }) => name).join(" and ")}`,
  });
}

/** Whether two overloads differ only where the argument is `null`, and neither is more specific there. */
function isAmbiguous(
  { types }: JavaValues,
  methods: readonly JavaMember[],
  on: JavaType | undefined,
  args: Arguments,
): boolean {
  if (methods.length !== 2 || methods.some((method) => has(method, "varargs"))) return false;
  const [first, second] = methods.map((method) =>
    (method.takes ?? []).map((text) => types.inMember(method, on, text)),
  );
  const differing = args.flatMap((_, index) =>
    isSameClass(first[index], second[index]) === "yes" ? [] : [index],
  );
  const isUnrelated = (index: number): boolean =>
    refuses(types, first[index], second[index]) && refuses(types, second[index], first[index]);
  return (
    differing.length > 0 && differing.every((index) => args[index]?.name === "null" && isUnrelated(index))
  );
}

export function checkCreation(values: JavaValues, check: JavaCheck & { is: "new" }): JavaVerdict {
  const { types, place } = values;
  const receiver = values.typeOf(check.type ?? { is: "super" });
  const declared = receiver?.declared;
  if (!declared?.file || declared.traits.generated) return UNDECIDED;
  const obstacle = check.partial ? undefined : obstacleToNew(values, declared);
  if (obstacle) {
    const [did, misuse] = [`makes ${declared.name} ${obstacle.is}`, `adds code that creates one with new`];
    return forbids(reaches(declared), { kind: "signature_changed", did, misuse, advice: obstacle.advice });
  }
  const all = constructorsOf(declared);
  const isReachable = (one: JavaMember): boolean =>
    has(one, "protected")
      ? !!check.partial || declared.file?.package === place.file.package
      : mayUse(types, place, one, declared);
  const [members, hidden] = [all.filter(isReachable), all.filter((one) => !isReachable(one))];
  if (members.length === 0) return hidden.length > 0 ? hides(hidden[0]) : UNDECIDED;
  return verdictOnCall(
    values,
    { members, hidden, doubts: [], hops: [], receiver },
    check.args,
    check.handles,
  );
}

function obstacleToNew(
  { types, place }: JavaValues,
  declared: JavaClass,
): { is: string; advice: string } | undefined {
  if (has(declared, "abstract") || isInterface(declared) || declared.traits.is === "enum") {
    const is = declared.traits.is === "class" ? "abstract" : `an ${declared.traits.is}`;
    return { is, advice: `get a ${declared.name} in another way than by new` };
  }
  const outer = has(declared, "static") ? undefined : outerOf(declared);
  const hasOuter = (around: JavaClass): boolean => {
    const { classes, isBlind } = types.lineage(around);
    return isBlind || classes.some(({ qualified }) => qualified === outer?.qualified);
  };
  if (!outer || enclosing(place.owner).some(hasOuter)) return undefined;
  return { is: "an inner class", advice: `create it on an instance of ${outer.name}` };
}

export function checkReference(values: JavaValues, receiver: JavaValue, name: string): JavaVerdict {
  const meaning = values.meaningOf(receiver);
  // An array or a generic type is recorded as a value, although it stands for the type.
  const methods = values.membersOn({ type: meaning.type }, "method", name);
  return methods ? verdictOnMember(name, meaning, methods) : UNDECIDED;
}

export function checkAssignment(
  values: JavaValues,
  { value, into, branch }: JavaCheck & { is: "assignment" },
): JavaVerdict {
  const { types } = values;
  const wanted = values.typeOf(into);
  // The body of a lambda may have no value.
  if (!wanted && typeof into === "object" && into?.is === "returned") return UNDECIDED;
  const given = values.typeOf(value);
  // The other branch may widen a number before it is boxed.
  if (branch && isNumber(given) && !isPrimitive(wanted?.name ?? "")) return UNDECIDED;
  if (!refuses(types, wanted, given, true)) return UNDECIDED;
  const verdict = mistyped(types, wanted, given);
  return (given?.name === "lambda" && verdictOnLambda(values, wanted)) || verdict;
}

function mistyped(types: JavaTypes, wanted: JavaType | undefined, given: JavaType | undefined): JavaVerdict {
  if (holdsOwnType([given])) types.restOn(given?.declared);
  return wrongType(typeName(wanted), typeName(given));
}
