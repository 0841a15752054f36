/** The state that the visitors share while they walk one syntax tree. */
import type { Node } from "@babel/types";
import type { Declaration } from "../facts.ts";
import type { LexicalScope, Recorder } from "../recorder.ts";

/** The top level or the body of a namespace: a scope whose declarations others can name. */
export interface Container {
  readonly scope: LexicalScope;
  readonly exports: LexicalScope;
  readonly declarations: Declaration[];
  /** In ambient code everything is exported. */
  readonly ambient: boolean;
}

export interface Walk {
  readonly recorder: Recorder;
  container: Container;
  /** Whether the walk is inside a `try` with a `catch`, where a loaded module is allowed to be absent. */
  readonly guarded: boolean;
  /** The name of the function whose overloads came last. */
  lastOverload: string | undefined;
  visit(node: Node | null | undefined): void;
  visitAll(nodes: readonly (Node | null)[] | null | undefined): void;
  visitChildren(node: Node, except?: Node | null): void;
}

/** Makes the recorder's current scope a container. */
export function newContainer(recorder: Recorder, declarations: Declaration[], ambient: boolean): Container {
  const { scope } = recorder;
  const exports = recorder.atTop ? recorder.fileScope("exports") : recorder.members(scope.start, scope.end);
  return { scope, exports, declarations, ambient };
}
