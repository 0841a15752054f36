/** What the facts of a Java file hold beyond those of every language. */
import type { Declaration, Use } from "../../facts.ts";

/**
 * A type as the source writes it, without spaces and annotations, such as `Map<String,Kettle>[]`.
 *
 * | Form | Stands for |
 * | --- | --- |
 * | `?` | A type that is not known |
 * | `+Kettle`, `-Kettle` | `? extends Kettle`, `? super Kettle` |
 * | `'T`, `^T` | A type parameter of a class, and of a method |
 * | `#Shop.open.Door` | A local or anonymous class, by the name of its declaration |
 */
export type JavaTypeText = string;

export const UNKNOWN_TYPE = "?";
export const STRING = "java.lang.String";
export const OBJECT = "java.lang.Object";

/** An expression, as far as its type depends on it. A string is a value of that type, and `null` is not known. */
export type JavaValue =
  | null
  | JavaTypeText
  | JavaName
  | JavaCall
  /** `type` is what stands before the keyword, as in `Outer.this`. */
  | { readonly is: "this" | "super"; readonly type?: JavaTypeText }
  /** An element of an array or of an `Iterable`. */
  | { readonly is: "element"; readonly on: JavaValue }
  /** The result of arithmetic, which has the wider type of its two operands. */
  | { readonly is: "arithmetic"; readonly on: JavaValue; readonly other: JavaValue }
  /** `count` is unset for a method reference that is not followed. */
  | { readonly is: "lambda"; readonly count?: number }
  | JavaReference
  /** The parameter at `index` of the lambda that is the argument at `position` of the call `on`. */
  | { readonly is: "parameter"; readonly on: JavaCall; readonly position: number; readonly index: number }
  /** The exception that a lambda may throw, where `on` is the call that takes it or the type that it is given. */
  | { readonly is: "thrown"; readonly on: JavaCall | JavaTypeText }
  /** What a lambda must return, where `on` is the type that it is given or the call that takes it at `position`. */
  | { readonly is: "returned"; readonly on: JavaCall | JavaTypeText; readonly position: number }
  /** A local of the class `from`, seen in a class inside it. An inherited field of that name would hide it. */
  | { readonly is: "captured"; readonly name: string; readonly on: JavaValue; readonly from: string };

/** A field, a type or a package. Without `on`, it is looked up in the enclosing scopes. */
export interface JavaName {
  readonly is: "name";
  readonly name: string;
  readonly on?: JavaValue;
}

/** A method reference. For a constructor, `on` is the type and `name` is `new`. */
export interface JavaReference {
  readonly is: "reference";
  readonly name: string;
  readonly on: JavaValue;
}

export interface JavaCall {
  readonly is: "call";
  readonly name: string;
  readonly on?: JavaValue;
  readonly args: readonly JavaValue[];
}

export type JavaOperandKind = "a number" | "an array" | "an Iterable" | "an AutoCloseable";

/** The ways to use two values whose types must suit each other. `instanceof` counts as a cast. */
export type JavaPairing = "+" | "==" | "cast";

/** What must hold for one piece of code to compile. */
export type JavaCheck =
  | { readonly is: "import"; readonly name: string; readonly member?: string }
  | { readonly is: "type"; readonly type: JavaTypeText; readonly arity?: number }
  | (JavaName & { readonly assigned?: true })
  /** `handles` are the exceptions that are caught or declared there. It holds `?` where they are not known. */
  | (JavaCall & { readonly handles?: readonly JavaValue[] })
  | {
      readonly is: "new";
      /** It is unset for `super(…)`. */
      readonly type?: JavaTypeText;
      readonly args: readonly JavaValue[];
      readonly handles?: readonly JavaValue[];
      /** Set where the class may be abstract: for `this(…)`, an enum's constant and an anonymous class. */
      readonly partial?: true;
    }
  | JavaReference
  | { readonly is: "throw"; readonly value: JavaValue; readonly handles?: readonly JavaValue[] }
  /** `sources` are all the calls, creations and `throw` statements in the body of the `try`. */
  | { readonly is: "catch"; readonly type: JavaTypeText; readonly sources: readonly JavaCheck[] }
  /** `branch` is set for one of the two values of a conditional expression. */
  | { readonly is: "assignment"; readonly value: JavaValue; readonly into: JavaValue; readonly branch?: true }
  | { readonly is: "operand"; readonly on: JavaValue; readonly needs: JavaOperandKind }
  | { readonly is: "pair"; readonly by: JavaPairing; readonly on: JavaValue; readonly other: JavaValue }
  /** `methods` makes the check a new one when the class gains or loses a method. */
  | { readonly is: "class"; readonly methods: number }
  | { readonly is: "override"; readonly name: string; readonly method: JavaMemberTraits }
  /** `assigns` are the names before each `=` in a constructor that calls no other. */
  | { readonly is: "constructor"; readonly assigns: readonly string[] }
  | { readonly is: "annotation"; readonly type: JavaTypeText; readonly elements: readonly string[] }
  | { readonly is: "element"; readonly type: JavaTypeText; readonly name: string }
  | { readonly is: "label"; readonly on: JavaValue; readonly name: string }
  | {
      readonly is: "switch";
      readonly on: JavaValue;
      readonly constants: readonly string[];
      readonly types: readonly JavaTypeText[];
    }
  | { readonly is: "pattern"; readonly type: JavaTypeText; readonly count: number };

/** A check and where it stands: in which class, and whether in static code. */
export type PlacedJavaCheck = JavaCheck & { readonly in?: string; readonly static?: true };

export interface JavaUse extends Use {
  readonly check: PlacedJavaCheck;
}

export interface JavaClassTraits {
  readonly is: "class" | "interface" | "enum" | "record" | "annotation";
  /** Those that are written and those that are implied. */
  readonly modifiers: readonly string[];
  /** Each type parameter with its bound. */
  readonly parameters?: readonly (readonly [name: string, bound: JavaTypeText])[];
  /** The superclass comes first. An anonymous class has one base, which may be an interface. */
  readonly bases: readonly JavaTypeText[];
  readonly permits?: readonly JavaTypeText[];
  /** The name of the class around it. */
  readonly outer?: string;
  /** How many components a record has. */
  readonly components?: number;
  /** Changes when the class gains or loses an abstract method, which concerns every class below it. */
  readonly abstracts?: number;
  /** The final fields that each constructor must assign. */
  readonly blanks?: readonly string[];
  /** Set when Lombok adds accessors and constructors to the class, or may add anything. */
  readonly generated?: "usual" | "anything";
  /** For a functional interface of the JDK, the types of its method's parameters. */
  readonly lambda?: readonly JavaTypeText[];
}

export interface JavaMemberTraits {
  readonly is: "field" | "method" | "constructor";
  /** Beside Java's own, `override` stands for that annotation and `varargs` for a last parameter with dots. */
  readonly modifiers: readonly string[];
  /** A field's type, or a method's result. */
  readonly type: JavaTypeText;
  /** The types of the parameters. They are unset for a method of the JDK, whose calls are never refused. */
  readonly takes?: readonly JavaTypeText[];
  readonly throws?: readonly JavaTypeText[];
  /** For a method of the JDK, the functional interface that it takes. */
  readonly callback?: JavaTypeText;
}

/**
 * A class is named `Outer.Inner`, a member `Outer.Inner:member`, and a constructor `Outer.Inner:Inner`. An import
 * has an `alias` and no traits.
 */
export interface JavaDeclaration extends Declaration {
  readonly traits?: JavaClassTraits | JavaMemberTraits;
}

export function isMemberTraits(traits: JavaClassTraits | JavaMemberTraits): traits is JavaMemberTraits {
  return "type" in traits;
}

const PRIMITIVE = /^(boolean|byte|char|short|int|long|float|double|void)$/;

export function isPrimitive(name: string): boolean {
  return PRIMITIVE.test(name);
}

export function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

/** Returns a type without its type arguments. */
export function erased(type: JavaTypeText): JavaTypeText {
  return type.replace(/<.*>/, "");
}
