/** Visits classes, and the members of classes, interfaces and object literals. */

import type * as Babel from "@babel/types";
import { REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { CLAIMS } from "../declaration-merging.ts";
import { assignedFields, classMembers, classShape, declareMembers, propertyParameters } from "../members.ts";
import { dottedName, endOf, keyName, startOf, wellKnownSymbol } from "../syntax.ts";
import { localInstance } from "../terms/local-classes.ts";
import { STEPS } from "../terms/notation.ts";
import { asLocal, step } from "../terms/values.ts";
import { annotationOf, writtenType } from "../terms/written-types.ts";
import { visitFunction } from "./bindings.ts";
import { recordOverrides } from "./overrides.ts";
import { placeOf, visitGiven, visitInPlace } from "./places.ts";
import type { Place, SyntaxWalk } from "./walk.ts";

export function visitClass(walk: SyntaxWalk, node: Babel.Class): void {
  const name = node.id?.name ?? "the class";
  const shape = classShape(walk, node);
  // An interface of the same name adds its members to the class.
  const declared = node.type === "ClassDeclaration" && node.id ? declaredName(walk, name) : undefined;
  const merged = declared ? [{ name: declared }] : [];
  const provides = [...shape.provides, ...shape.requires.map(([member]) => member)];
  const bases = [...shape.bases.map(({ module, name }) => ({ module, name })), ...merged];
  const implementer = { ...shape, name, requires: [], provides, bases };
  const isAbstract = node.type === "ClassDeclaration" && (node.abstract || node.declare);

  walk.visitAll(node.decorators);
  walk.recorder.enter("block", startOf(node), endOf(node));
  if (node.type === "ClassExpression" && node.id) walk.recorder.define(name, startOf(node), REPEATABLE);
  walk.visit(node.typeParameters);
  walk.visit(node.superTypeParameters);
  const base = node.superClass && dottedName(node.superClass);
  if (node.superClass && base && !isAbstract) {
    walk.recorder.use(base, startOf(node.superClass), { implementer });
  } else walk.visit(node.superClass);
  for (const clause of node.implements ?? []) {
    if (clause.type !== "TSExpressionWithTypeArguments") continue;
    walk.recorder.use(dottedName(clause.expression) ?? "", startOf(clause), { implementer });
    walk.visit(clause.typeParameters);
  }
  if (walk.isTyped && !walk.isOutline) recordOverrides(walk, node);
  walk.recorder.defineImplicit("this");
  walk.recorder.defineImplicit("super");
  const { assigned } = walk;
  walk.assigned = new Map();
  const self = declared
    ? { name: declared + MEMBER_SEPARATOR }
    : walk.isTyped
      ? localInstance(shape)
      : undefined;
  // Plain JavaScript may call a static member that only a subclass has.
  const staticSelf = declared && walk.isTyped ? asLocal({ name: declared }) : undefined;
  visitMembers(
    walk,
    node.body,
    node.body.body,
    self && { self, base: shape.bases[0], isDeclared: !!declared, staticSelf },
  );
  walk.recorder.leave();
  if (declared && !walk.isUsesOnly) {
    const members = classMembers(walk, node, false);
    declareMembers(walk, declared, [...members, ...assignedFields(walk, members)]);
  }
  walk.assigned = assigned;
}

/** Returns the name by which the top level knows a class, unless the class is a local. */
function declaredName({ recorder, container }: SyntaxWalk, name: string): string | undefined {
  if (recorder.atTop) return name;
  return container.name && recorder.scope === container.scope ? recorder.reference(name)?.name : undefined;
}

/** Visits the body of a class, an interface or an object literal. */
export function visitMembers(
  walk: SyntaxWalk,
  body: Babel.Node,
  members: readonly Babel.Node[],
  owner?: {
    readonly self: Reference;
    readonly base?: Reference;
    readonly isDeclared: boolean;
    readonly staticSelf?: Reference;
  },
  /** Records a key of a literal, and returns the place of its value. */
  visitKey?: (member: Babel.Node, key: string) => Place | undefined,
): void {
  const self = owner?.self;
  const { inUndeclaredCode } = walk.recorder;
  const watched = members.length > 0 && walk.recorder.spansLines(startOf(body), endOf(body));
  const scope = watched ? walk.recorder.memberScope(startOf(body), endOf(body)) : undefined;
  for (const member of members) {
    if (!("key" in member)) {
      // An object's spread takes any value, unlike that of a list.
      walk.visit(member.type === "SpreadElement" ? member.argument : member);
      continue;
    }
    const computed = "computed" in member && member.computed;
    const name = keyName(member.key, computed);
    const isStatic = "static" in member && member.static;
    const claimed = name ?? wellKnownSymbol(member.key);
    if (scope && claimed !== undefined) {
      walk.recorder.define(
        isStatic ? `static ${claimed}` : claimed,
        startOf(member.key),
        claimOf(member),
        scope,
      );
    }
    if (scope && member.type === "ClassMethod")
      for (const [, id] of propertyParameters(member))
        walk.recorder.define(dottedName(id) ?? "", startOf(id), CLAIMS.member, scope);
    if (computed) walk.visit(member.key);
    // Each named member of a declared class's instances is a declaration of its own.
    if (owner?.isDeclared && name !== undefined && !isStatic) walk.recorder.inUndeclaredCode = false;
    const place = name === undefined ? undefined : visitKey?.(member, name);
    if (member.type === "ObjectProperty") visitInPlace(walk, member.value, place);
    else if ("params" in member) {
      walk.visitAll(member.decorators);
      walk.recorder.enter("block", startOf(member), endOf(member));
      walk.recorder.defineImplicit("super", owner?.base && !isStatic ? superOf(owner.base) : undefined);
      visitFunction(walk, member, { self: isStatic ? owner?.staticSelf : self, place });
      walk.recorder.leave();
    } else if (member.type === "TSMethodSignature") walk.visit(member);
    else {
      walk.recorder.enter("block", startOf(member), endOf(member));
      if (self && !isStatic) walk.recorder.defineImplicit("this", self);
      if ("decorators" in member) walk.visitAll(member.decorators);
      const annotation = annotationOf(member);
      walk.visit(annotation);
      const type = "optional" in member && member.optional ? null : writtenType(annotation, walk.recorder);
      if ("value" in member) visitGiven(walk, member.value as Babel.Node, placeOf(walk, type));
      walk.recorder.leave();
    }
    walk.recorder.inUndeclaredCode = inUndeclaredCode;
  }
}

/** `super` is called as the base class is, and has the members of its instances. */
function superOf(base: Reference): Reference | undefined {
  return asLocal(step({ module: base.module, name: base.name }, STEPS.base));
}

function claimOf(member: Babel.Node): NameClaim {
  const kind = "kind" in member ? member.kind : undefined;
  if (kind === "get" || kind === "set") return CLAIMS[kind];
  const isOverload = member.type === "TSDeclareMethod" || member.type === "TSMethodSignature";
  return isOverload ? REPEATABLE : CLAIMS.member;
}
