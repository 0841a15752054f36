/** The state that the visitors share while they walk one syntax tree. */

import type * as Babel from "@babel/types";
import type { FactRecorder, LexicalScope } from "../../../extraction/fact-recorder.ts";
import type { Declaration, Signature, TypeShape } from "../../../facts.ts";
import type { MaybeReference, Reference } from "../../../reference.ts";
import type { Narrowing } from "../terms/narrowing.ts";

/** The top level or the body of a namespace: a scope whose declarations others can name. */
export interface DeclarationContainer {
  readonly scope: LexicalScope;
  readonly exports: LexicalScope;
  readonly declarations: Declaration[];
  /** In ambient code everything is exported. */
  readonly ambient: boolean;
  /** The dotted name of a namespace that the top level can name. */
  readonly name?: string;
}

/** The function that the walk is in. */
export interface FunctionFrame {
  /** Set outside all functions. */
  readonly isTop?: true;
  /** Set for the callback of a `describe`. */
  readonly isSuite?: true;
  /** Set for a constructor, and for an arrow function in one, which it may call at once. */
  readonly isConstructor?: boolean;
  /** The place of what the function returns. */
  readonly result?: Place;
  /** The last statement of its body. */
  readonly last?: Babel.Node;
  /** The values that it returns, when its result is to be inferred. */
  readonly returns?: MaybeReference[];
}

/** The constructs that can stand inside the simpler ones, whose files therefore cannot import them. */
export interface NestedVisitors {
  visitFunction(
    walk: SyntaxWalk,
    node: Callable,
    context: { place?: Place; result?: Reference; isSuite?: true },
  ): void;
  visitCall(walk: SyntaxWalk, node: Babel.CallExpression, place: Place): void;
  visitMembers(
    walk: SyntaxWalk,
    body: Babel.Node,
    members: readonly Babel.Node[],
    owner: undefined,
    visitKey: (member: Babel.Node, key: string) => Place | undefined,
  ): void;
  signatureOf(walk: SyntaxWalk, node: Callable): Signature;
  classOutline(walk: SyntaxWalk, node: Babel.Class): DeclarationOutline;
  interfaceShape(
    walk: SyntaxWalk,
    members: readonly Babel.TSTypeElement[],
    bases: readonly Babel.Node[],
  ): TypeShape;
}

export interface SyntaxWalk {
  readonly nested: NestedVisitors;
  readonly recorder: FactRecorder;
  /** Whether the file is TypeScript, so that a compiler checks its types. */
  readonly isTyped: boolean;
  /** Whether only the declarations are wanted, so that most bodies can be passed over. */
  readonly isOutline: boolean;
  /** Whether only the uses and the names are wanted, so that the top level's declarations need no outline. */
  readonly isUsesOnly: boolean;
  frame: FunctionFrame;
  narrowing: Narrowing;
  /** Whether the walk is in the `default` clause of a `switch`. */
  inDefault: boolean;
  /** The inferred results of the functions that have been visited. */
  readonly results: Map<Babel.Node, Reference>;
  /** The fields that the current class assigns to `this`, in plain JavaScript. */
  assigned: Map<string, { readonly node: Babel.Node; readonly holds: MaybeReference }>;
  container: DeclarationContainer;
  /** Whether the walk is inside a `try` with a `catch`, where a loaded module is allowed to be absent. */
  readonly guarded: boolean;
  /** The name of the function whose overloads came last. */
  lastOverload: string | undefined;
  visit(node: Babel.Node | null | undefined): void;
  visitAll(nodes: readonly (Babel.Node | null)[] | null | undefined): void;
  visitChildren(node: Babel.Node, except?: Babel.Node | null): void;
}

/** Makes the recorder's current scope a container. */
export function newContainer(
  recorder: FactRecorder,
  declarations: Declaration[],
  ambient: boolean,
): DeclarationContainer {
  const { scope } = recorder;
  const exports = recorder.atTop
    ? recorder.fileScope("exports")
    : recorder.memberScope(scope.start, scope.end);
  return { scope, exports, declarations, ambient };
}

export interface Place {
  /** Set for a variable, whose known type may lack the `null` or `undefined` that it takes. */
  readonly mayBeEmpty?: true;
  readonly type: Reference;
  /** Set where the compiler lets a literal have more keys than its type, as in the result of a callback. */
  readonly isLoose?: boolean;
  /** Set for the result of an `async` function, which may also be given a promise of its type. */
  readonly awaits?: boolean;
}

export type Callable = Babel.Function | Babel.TSDeclareFunction | Babel.TSDeclareMethod;

export type DeclarationOutline = Pick<
  Declaration,
  "signatures" | "shape" | "children" | "alias" | "holds" | "variants" | "generics" | "traits"
>;
