/** The state that the visitors share while they walk one syntax tree. */
import type { Node } from "@babel/types";
import type { FactRecorder, LexicalScope } from "../../../extraction/fact-recorder.ts";
import type { Declaration } from "../../../facts.ts";

/** The top level or the body of a namespace: a scope whose declarations others can name. */
export interface DeclarationContainer {
  readonly scope: LexicalScope;
  readonly exports: LexicalScope;
  readonly declarations: Declaration[];
  /** In ambient code everything is exported. */
  readonly ambient: boolean;
}

export interface SyntaxWalk {
  readonly recorder: FactRecorder;
  container: DeclarationContainer;
  /** Whether the walk is inside a `try` with a `catch`, where a loaded module is allowed to be absent. */
  readonly guarded: boolean;
  /** The name of the function whose overloads came last. */
  lastOverload: string | undefined;
  visit(node: Node | null | undefined): void;
  visitAll(nodes: readonly (Node | null)[] | null | undefined): void;
  visitChildren(node: Node, except?: Node | null): void;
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
