/** Visits classes, and the members of classes, interfaces and object literals. */
import type * as Babel from "@babel/types";
import { REPEATABLE } from "../../../extraction/fact-recorder.ts";
import type { NameClaim } from "../../../extraction/fragment.ts";
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { CLAIMS } from "../declaration-merging.ts";
import { classShape, membersOf } from "../outline.ts";
import { dottedName, endOf, keyName, startOf } from "../syntax.ts";
import { visitFunction } from "./bindings.ts";
import type { SyntaxWalk } from "./walk.ts";

export function visitClass(walk: SyntaxWalk, node: Babel.Class): void {
  const name = node.id?.name ?? "the class";
  const shape = classShape(node, walk.recorder);
  // An interface of the same name adds its members to the class.
  const merged = node.type === "ClassDeclaration" && node.id && walk.recorder.atTop ? [{ name }] : [];
  const provides = [...shape.provides, ...shape.requires.map(([member]) => member)];
  const implementer = { ...shape, name, requires: [], provides, bases: [...shape.bases, ...merged] };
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
  walk.recorder.defineImplicit("this");
  visitMembers(
    walk,
    node.body,
    node.body.body,
    merged.length > 0 ? { name: name + MEMBER_SEPARATOR } : undefined,
  );
  walk.recorder.leave();
  for (const member of merged.length > 0 ? membersOf(node, walk.recorder) : []) {
    walk.recorder.declarations.push({
      ...member,
      name: name + MEMBER_SEPARATOR + member.name,
      only: "inside",
    });
  }
}

/** Visits the body of a class, an interface or an object literal. */
export function visitMembers(
  walk: SyntaxWalk,
  body: Babel.Node,
  members: readonly Babel.Node[],
  self?: Reference,
): void {
  const watched = members.length > 0 && walk.recorder.spansLines(startOf(body), endOf(body));
  const scope = watched ? walk.recorder.memberScope(startOf(body), endOf(body)) : undefined;
  for (const member of members) {
    if (!("key" in member)) {
      walk.visit(member);
      continue;
    }
    const computed = "computed" in member && member.computed;
    const name = scope && keyName(member.key, computed);
    const isStatic = "static" in member && member.static;
    if (name !== undefined) {
      walk.recorder.define(isStatic ? `static ${name}` : name, startOf(member.key), claimOf(member), scope);
    }
    if (member.type === "ObjectProperty") {
      walk.visit(member);
      continue;
    }
    if (computed) walk.visit(member.key);
    if ("params" in member) {
      walk.visitAll(member.decorators);
      visitFunction(walk, member, isStatic ? undefined : self);
    } else if (member.type === "TSMethodSignature") walk.visit(member);
    else {
      walk.recorder.enter("block", startOf(member), endOf(member));
      if (self && !isStatic) walk.recorder.defineImplicit("this", self);
      walk.visitChildren(member, member.key);
      walk.recorder.leave();
    }
  }
}

function claimOf(member: Babel.Node): NameClaim {
  const kind = "kind" in member ? member.kind : undefined;
  if (kind === "get" || kind === "set") return CLAIMS[kind];
  const isOverload = member.type === "TSDeclareMethod" || member.type === "TSMethodSignature";
  return isOverload ? REPEATABLE : CLAIMS.member;
}
