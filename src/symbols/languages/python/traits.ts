/**
 * What Python's extractor tells Python's judge, beyond the facts that all languages have.
 *
 * A reference may start at a built-in type, whose name is in angle brackets so that no declaration can have it:
 *
 * | Reference | `args` | Stands for |
 * | --- | --- | --- |
 * | `<list>:`, `<mapping>:` and so on | The type arguments | A value of that type |
 * | `<str>:` | Its text, if it is a literal | A string |
 * | `<record>:` | Its keys. The first may have its value as its `args` | A dict that is written out |
 * | `<callable>:` | Its result, and how many arguments it takes | A function that has no declaration |
 * | `<function>:` | Its result, its name, and its parameters as JSON | A function that is defined inside another |
 * | `<either>:` | The alternatives | A value that is known only if they all turn out to have one type |
 * | `<nothing>:` | | An item of an empty container that is one of those alternatives |
 * | `<union>:` | The members | A value of any of them |
 * | `<type>:` | A value | That value's type, as a class or an alias has it |
 * | `<self>:` | | The receiver of the method that returns it |
 * | `<super>:` | A value of each base | What `super()` returns |
 * | `<fixture>.name` | The test's instance | What pytest passes for that parameter |
 * | `<override>.name` | The instance | A method or an attribute, as a replacement for the one that it inherits |
 * | `<pause>` | The function, if it is not `async` | An `await`, an `async with` or an `async for` in a function |
 */
import type { Declaration, Signature } from "../../facts.ts";
import { type MaybeReference, MEMBER_SEPARATOR, type Reference } from "../../reference.ts";

/** Joins the name of an inner class to those of the classes and functions around it. */
export const NESTING = "/";

export const FIXTURE = "<fixture>";
export const OVERRIDE = "<override>";
export const PAUSE = "<pause>";

/** The step to what a loop takes from a value. */
export const ITEM = ".<item>";
export const AWAIT = ".<await>";
/** Starts the step that unpacks a value, which goes on with the number of targets and `>`. */
export const UNPACK = ".<unpack ";
/** Starts the step by which `for` or `with` needs a special method, which goes on with that method's name and `>`. */
export const NEEDS = ".<needs ";
/** The step to a value that the code has tested, so that it may be any one member of its union. */
export const TESTED = ".<tested>";
/** The same, where `isinstance` has ruled out a built-in class. A value that has only that class never gets there. */
export const RULED_OUT = ".<ruled out>";

/** The step from what a decorator returns to the same value, if that is an instance of a class. */
export const OBJECT = ".<object>";

/** Stands last among the keywords of a call whose result is dropped. */
export const DROPPED = "<dropped>";

/** Matches a reference that has only names, which is judged as a whole. Any other is judged by its last step. */
export const ONLY_NAMES = /^[^:(<[]*$/;

/** Each use of a local carries the local's whole reference, so no part of one may be longer than this. */
const PART_LENGTH_MAX = 600;

export function builtin(type: string, args?: readonly MaybeReference[]): Reference {
  return {
    name: `<${type}>${MEMBER_SEPARATOR}`,
    args: args?.some(Boolean) || type === "tuple" ? args : undefined,
  };
}

/** Returns a function that takes from `least` to `most` arguments. */
export function callableOf(result: MaybeReference, least: number, most: number): Reference {
  return builtin("callable", [result, { name: `${least} ${most}` }]);
}

export function innerFunction(
  name: string,
  { returns, takes, ...parameters }: Signature,
): Reference | undefined {
  const result = returns && isShort(returns) ? returns : null;
  return isShort(parameters)
    ? builtin("function", [result, { name }, { name: JSON.stringify(parameters) }])
    : undefined;
}

function isShort(part: object): boolean {
  return JSON.stringify(part).length <= PART_LENGTH_MAX;
}

/** Returns a member of the class `owner`, as a replacement for the one that it inherits. */
export function overrideOf(owner: string, member: string): Reference {
  return { name: `${OVERRIDE}.${member}`, args: [{ name: owner + MEMBER_SEPARATOR }] };
}

export const NONE = builtin("None");

/** A parameter of the constructor that a decorator or a base class writes. */
export interface PythonField {
  readonly name: string;
  readonly optional?: true;
  readonly keywordOnly?: true;
  /** The parameter's name, where it is not the field's. It is empty if the constructor does not take the field. */
  readonly parameter?: string;
}

export interface Traits {
  /** What a method is bound to, where that is not the instance. */
  readonly binds?: "class" | "nothing";
  /** Set for a function that has any annotation, and for a variable whose `holds` is its annotation. */
  readonly annotated?: true;
  /** Set for a function whose `returns` is its annotation. */
  readonly annotatesResult?: true;
  /** Set for an `async def` that is no generator. Its body runs only when its result is awaited. */
  readonly coroutine?: true;
  /** Set for a function under `lru_cache`, or another decorator whose name ends in `cache`. */
  readonly cached?: true;
  /** Set for a module's `__getattr__` whose result is declared as `object`. */
  readonly givesObject?: true;
  /** Set for a value in a class's body, which may be a descriptor. */
  readonly inClass?: true;
  /** Set for the parts of a property. A setter's `holds` is the value that it takes. */
  readonly accessor?: "getter" | "setter" | "deleter";
  /** The name under which pytest offers the function. Its `holds` is what a test gets. */
  readonly fixture?: string;

  /** Set for a variable that holds SQLAlchemy's base of models, or Flask's extension whose `Model` is one. */
  readonly modelBase?: true;

  /** The decorator that writes a class's constructor. */
  readonly maker?: "dataclass" | "attrs";
  /** It is `null` when the constructor takes them in a way that is not followed. */
  readonly fields?: readonly PythonField[] | null;
  /** Whether its fields refuse an assignment. It is unset when the class leaves that to its bases. */
  readonly frozen?: boolean;
  /** What a pydantic model does with a keyword that is no field. */
  readonly extra?: string;
  /** Set for a class that names `ABC` or `ABCMeta`, so that Python refuses to make an instance with an abstract method. */
  readonly checksAbstract?: true;
  /** The names in `__slots__`, if it lists them all and `__dict__` is not among them. */
  readonly slots?: readonly string[];
  /** Set when a metaclass or a decorator may change how the class is called. */
  readonly remade?: true;
  /** Set for a protocol: the members that a value must have. */
  readonly protocol?: readonly string[];
}

export function traitsOf({ traits }: Pick<Declaration, "traits">): Traits {
  return traits ?? {};
}

export function isSameReference(a: MaybeReference | undefined, b: MaybeReference | undefined): boolean {
  return a === b || (a?.name === b?.name && JSON.stringify(a) === JSON.stringify(b));
}

/** Returns the one value that all of these are, apart from those that are `None`. */
export function commonValue(values: readonly (Reference | undefined)[]): Reference | undefined {
  const [first, ...others] = values.filter((value) => value?.name !== NONE.name);
  return others.every((other) => isSameReference(first, other)) ? first : undefined;
}

/** Returns a value that may be any of these, apart from those that are `None`. */
export function eitherOf(values: readonly (Reference | undefined)[]): Reference | undefined {
  const common = commonValue(values);
  if (common || !values.every((value) => value !== undefined)) return common;
  const alternatives = values.filter(({ name }) => name !== NONE.name);
  return alternatives.length > 0 && isShort(alternatives) ? builtin("either", alternatives) : undefined;
}
