/** What a judge says of one use. */
import type { CallArguments, Signature } from "./facts.ts";
import type { DeclaredTarget, Hop, Resolution, ValueType } from "./resolution.ts";

export interface TypeMismatch {
  readonly wanted: ValueType;
  readonly given: ValueType;
  /** The variable, if it is used after a move and its type cannot be copied. */
  readonly moved?: string;
}

/** A member that a type requires of its implementers, or a variant that it requires a match to handle. */
export interface RequiredMember {
  readonly member: string;
  /** The type that requires the member. `path` and `line` say where. */
  readonly owner: string;
  /** How a person would speak of that type, if not by its name. */
  readonly shownOwner?: string;
  readonly path: string;
  readonly line: number;
}

/** A use that breaks a rule of its language, in the words of that language's `judge`. */
export interface ForbiddenUse {
  readonly is: "forbidden";
  readonly kind: "missing_symbol" | "signature_changed" | "missing_member" | "missing_case";
  /** The declaration that forbids the use, and what a side did if it is the one that changed that declaration. */
  readonly at?: Hop;
  readonly did?: string;
  /** The name for the finding, where it is not that of `at`. */
  readonly symbol?: string;
  /** What the using side did. Like `did`, it follows a branch's name. */
  readonly misuse: string;
  readonly advice: string;
  /** Set when the use works in some of the project's builds. */
  readonly isOfSomeBuilds?: true;
  /** The file that says what those builds turn on, and the settings there that the use needs. */
  readonly settings?: { readonly path: string; readonly names: readonly string[] };
}

/** A write to a variable that cannot be changed. `did` and `misuse` each follow a branch's name. */
export interface RefusedWrite {
  readonly is: "immutable";
  readonly variable: string;
  readonly did: string;
  readonly misuse: string;
  readonly advice: string;
}

export type UseFault =
  | ForbiddenUse
  | RefusedWrite
  /** The use fails unless something outside the repository makes it right. `Language.confirm` decides. */
  | { readonly is: "doubtful" }
  /** The import leads to nothing in this tree, which may also be so for the standard library. */
  | { readonly is: "nowhere" }
  | { readonly is: "undeclared" }
  /** The call fits none of the callee's signatures. */
  | { readonly is: "misfit"; readonly callee: DeclaredTarget }
  /** The implementer lacks a required member. `lacker` names it where the use does not, as in a call. */
  | { readonly is: "incomplete"; readonly lacking: RequiredMember; readonly lacker?: string }
  /**
   * The type `lacker` is given as an interface, and does not have these methods as that requires them. Without a
   * `lacker`, a literal without keys has too few or too many values for these fields. The hops name every requirement.
   */
  | { readonly is: "unmet"; readonly members: readonly RequiredMember[]; readonly lacker?: string }
  /** The match lacks a variant of its subject's type. */
  | { readonly is: "unhandled"; readonly lacking: RequiredMember }
  /**
   * An argument, or a value that is assigned or returned, has a type that the compiler refuses there. With `isSure`, any
   * declaration on the way that is lost, new or changed is cause enough.
   */
  | { readonly is: "mistyped"; readonly mismatch: TypeMismatch; readonly isSure?: true }
  /**
   * A language's own `judge` refuses the use. `misuse` says what the using side did, and follows a branch's name.
   * `lost` is the key or the case that the use names and its type lacks. `literal` is set when that is a key, even if the
   * use is a call.
   */
  | {
      readonly is: "refused";
      readonly misuse: string;
      readonly advice: string;
      readonly lost?: string;
      readonly literal?: true;
      /** The member that was sought in vain. Unlike `lost`, it is also set where the type is one of the language's own. */
      readonly lacking?: string;
      /** Set when the judge also knows the types of locals, so that a changed local is cause enough. */
      readonly seesLocals?: true;
    };

export interface UseVerdict extends Resolution {
  readonly fault?: UseFault;
  /** Set by a language that tells the way to the name, in `hops`, from the other declarations that it has read. */
  readonly grounds?: readonly Hop[];
  /** Set when a method was looked up by its name alone, because its receiver's type is not known. */
  readonly guessed?: true;
  /** Set when the source does not tell the type of the value whose member is used. */
  readonly isUntyped?: boolean;
  /** Set when a type lacks a member and no compiler checks the use, so that the value may have the member all the same. */
  readonly mayHaveMore?: boolean;
}

/** Returns the name or the member for want of which a use fails, if that is its fault. */
export function lackingName({ target, fault }: UseVerdict): string | undefined {
  if (fault && target.is === "undeclared") return target.name;
  return fault?.is === "refused" ? fault.lacking : undefined;
}

/** Whether a call has as many arguments as the signature takes, under the names that it knows. */
export function fits(signature: Signature, { count, keywords: given = [] }: CallArguments): boolean {
  const { required, positional, rest, names = [], keywords = [], anyKeyword } = signature;
  if (count > positional && !rest) return false;
  for (let index = count; index < required; index++) if (!given.includes(names[index])) return false;
  const isTaken = (name: string): boolean =>
    names.includes(name)
      ? names.indexOf(name) >= count
      : !!anyKeyword || keywords.some(([keyword]) => keyword === name);
  return (
    given.every(isTaken) && keywords.every(([keyword, isRequired]) => !isRequired || given.includes(keyword))
  );
}
