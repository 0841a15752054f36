/** What the checker must know of declarations and calls, and other languages have no word for. */
import type { CallArguments, Declaration } from "../../facts.ts";

export interface ScriptTraits {
  /** Set for a member of a class that an instance may lack. The shape of an interface tells that itself. */
  readonly isOptional?: true;
  /** Set for a `readonly` member, and for a getter. */
  readonly isReadonly?: true;
  /** Set for what `let` or `var` declares. */
  readonly isVariable?: true;
  /** Set for a class that `new` refuses. */
  readonly isAbstract?: true;
  /** Set for a class whose shape is open only because its instances take any key. Its static members are all known. */
  readonly isIndexed?: true;
  /** Set for a call signature of a type that also has construct signatures, which are not kept. */
  readonly hasConstructSignatures?: true;
  /** Set for an import or an export that passes on no value. */
  readonly passesOnlyType?: true;
  /** Set for an alias that joins its own members with other types. Unlike an interface's bases, those may be unions. */
  readonly isIntersection?: true;
}

export interface ScriptCall extends CallArguments {
  readonly isNew?: true;
}

const NO_TRAITS: ScriptTraits = {};

export function traitsOf({ traits }: Declaration): ScriptTraits {
  return traits ?? NO_TRAITS;
}
