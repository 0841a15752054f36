/** Visits a class, and tells what other code can rely on in it: its bases, its members and its constructor. */
import { REPEATABLE, UNIQUE } from "../../../extraction/fact-recorder.ts";
import type { Declaration, TypeShape } from "../../../facts.ts";
import { extend, MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { knownBaseOf } from "../known-types.ts";
import type { ClassDefinition, Expression } from "../syntax/nodes.ts";
import { NESTING, ONLY_NAMES, type Traits } from "../traits.ts";
import { visit, visitDecorators, visitType } from "./expressions.ts";
import { constructorTraits, isFrozen, makerOf } from "./fields.ts";
import { parametrizedBy } from "./fixtures.ts";
import { withGenerics } from "./functions.ts";
import { itemsOf, keywordIn, lastName, textOf } from "./names.ts";
import type { OwnerClass, Reading } from "./reading.ts";
import { visitBlock } from "./statements.ts";
import { plainValueOf } from "./values.ts";

/** Base classes that contribute no members. */
const EMPTY_BASES = wordSet("object ABC Generic");
/** Decorators that neither add members nor change the constructor. */
const HARMLESS_DECORATOR =
  /^(?:\w+\.)*(?:total_ordering|final|runtime_checkable|unique|verify|deprecated|skip\w*|mark\.\w+|patch(?:\.\w+)?)(?:\(|$)/;
/** Matches code that gives an instance attributes by computed names. */
export const COMPUTED_MEMBERS =
  /\b(?:self|cls)\.__dict__\s*(?:\[|=|\|=|\.update|\.setdefault)|\bvars\(self\)[.[]|__setattr__\(|\blocals\(\)[.[]|(?:=|\bself,)\s*locals\(\)|\bself\.__class__\s*=[^=]/;

export function visitClass(reading: Reading, node: ClassDefinition): void {
  visitDecorators(reading, node.decorators);
  const name = reading.place.prefix + node.name.id;
  const isInner = name !== node.name.id;
  const outline = withGenerics(reading, node, () => readClass(reading, node, name));
  if (isInner) reading.recorder.declarations.push(reading.describe(name, node.name, node, outline));
  reading.bind(
    node.name,
    node,
    isInner ? { holds: { name }, traits: { inClass: true } satisfies Traits } : outline,
    reading.place.conditional || node.name.id === "_" ? REPEATABLE : UNIQUE,
  );
}

function readClass(reading: Reading, node: ClassDefinition, name: string): Partial<Declaration> {
  for (const { keyword, value } of node.args) (keyword ? visit : visitType)(reading, value);
  const listed = node.args.filter(({ keyword }) => !keyword || keyword === "*").map(({ value }) => value);
  const protocols = listed.filter((base) => isProtocolBase(reading, base));
  const written = listed.filter((base) => !EMPTY_BASES.has(lastName(base)) && !protocols.includes(base));
  const references = written.map((base) => baseOf(reading, base));
  const bases = references.filter((base) => base !== undefined);
  const isProtocol = protocols.length > 0;
  const members = readBody(reading, node, {
    name,
    isProtocol,
    bases: bases.length === written.length ? bases.map((base) => extend(base, MEMBER_SEPARATOR)) : undefined,
  });
  const metaclass = lastName(keywordIn(node.args, "metaclass"));
  const isRemade =
    bases.length < written.length ||
    (keywordIn(node.args, "metaclass") && metaclass !== "ABCMeta") ||
    node.decorators.some((one) => !makerOf(reading, one) && !HARMLESS_DECORATOR.test(reading.text(one)));
  const isDynamic =
    members.some((member) => /^__getattr(?:ibute)?__$/.test(member.name)) ||
    COMPUTED_MEMBERS.test(reading.text(node));
  const shape: TypeShape = {
    requires: members.filter(({ abstract }) => abstract).map((member) => [member.name, member.line]),
    provides: [...new Set(members.filter(({ abstract }) => !abstract).map((member) => member.name))],
    bases,
    open: isRemade || isDynamic || undefined,
  };
  const checksAbstract = metaclass === "ABCMeta" || listed.some((base) => lastName(base) === "ABC");
  const isAbstract = shape.requires.length > 0 || isProtocol || checksAbstract;
  for (const [index, base] of references.entries())
    if (base && !isAbstract && !base.name.startsWith("<"))
      reading.use(base, written[index], {
        implementer: { ...shape, name: node.name.id },
        checked: reading.checking(written[index]),
      });

  for (const member of members)
    reading.recorder.declarations.push({ ...member, name: name + MEMBER_SEPARATOR + member.name });
  const own = members.filter((member) => member.name === "__init__");
  const traits: Traits = {
    ...constructorTraits(reading, node, bases.length > 0),
    frozen: isFrozen(reading, node),
    checksAbstract: checksAbstract || undefined,
    slots: slotsOf(reading, node),
    remade: isRemade || undefined,
    protocol: isProtocol
      ? [...new Set(members.map((member) => member.name))].filter(
          (member) => !/^__(?:slots|init)__$/.test(member),
        )
      : undefined,
  };
  const isEnum = written.some((base) => /Enum$/.test(lastName(base)));
  // The class repeats its constructor's signatures, so that a change of them counts as a change of the class.
  const signatures = own.length > 0 ? own.flatMap((member) => member.signatures ?? []) : undefined;
  return { shape, signatures, traits, variants: isEnum ? variantsOf(reading, node) : undefined };
}

/** Other classes have this name too, such as that of `asyncio`. That of `typing` may come through a module such as `compat`. */
function isProtocolBase(reading: Reading, base: Expression): boolean {
  const name = reading.fullName(base.is === "subscript" ? base.object : base);
  return /(?:typing|types|compat)\w*\.Protocol$/.test(name);
}

function baseOf(reading: Reading, written: Expression): Reference | undefined {
  const node = written.is === "subscript" ? written.object : written;
  if (node.is !== "name" && node.is !== "attribute") return undefined;
  const known = knownBaseOf(reading.fullName(node), lastName(node));
  if (known) return { name: `<${known}>` };
  const value = plainValueOf(reading, node);
  return value && ONLY_NAMES.test(value.name) ? value : undefined;
}

function readBody(
  reading: Reading,
  node: ClassDefinition,
  known: Omit<OwnerClass, "scope" | "members" | "assigned">,
): Declaration[] {
  const members: Declaration[] = [];
  const parametrized = parametrizedBy(node.decorators, reading.place.parametrized);
  reading.inScope("class", node, new Map(), () => {
    const owner = { ...known, scope: reading.scope, members, assigned: new Set<string>() };
    reading.inPlace({ owner, prefix: known.name + NESTING, conditional: false, parametrized }, () =>
      visitBlock(reading, node.body),
    );
  });
  for (const slot of slotListsOf(node).flatMap(itemsOf)) {
    const name = textOf(slot);
    if (name && !members.some((member) => member.name === name))
      members.push(reading.describe(name, slot, slot));
  }
  return members;
}

/** Returns the values that a class's body assigns to `__slots__`. */
function slotListsOf({ body }: ClassDefinition): Expression[] {
  return body.flatMap((one) =>
    one.is === "assign" && lastName(one.targets[0]) === "__slots__" ? (one.value ?? []) : [],
  );
}

function slotsOf(reading: Reading, node: ClassDefinition): string[] | undefined {
  const [listed] = slotListsOf(node);
  if (!listed || !node.decorators.every((one) => HARMLESS_DECORATOR.test(reading.text(one))))
    return undefined;
  // Another statement may add to them.
  if (reading.text(node).match(/(?<!\.)__slots__/g)?.length !== 1) return undefined;
  const names = itemsOf(listed).map((slot) => textOf(slot) ?? "__dict__");
  return names.includes("__dict__") ? undefined : names;
}

/** Returns an enum's members, without those that are another name for an earlier one. */
function variantsOf(reading: Reading, { body }: ClassDefinition): Declaration["variants"] {
  const seen = new Set<string>();
  return body.flatMap((node) => {
    if (node.is !== "assign" || !node.value || node.value.is === "lambda") return [];
    const [name, value] = [lastName(node.targets[0]), reading.text(node.value)];
    const isMember =
      !name.startsWith("_") &&
      !seen.has(value) &&
      !/^(?:nonmember|property|\w+method)$/.test(lastName(node.value));
    seen.add(name);
    if (node.value.is !== "call") seen.add(value);
    return isMember && name ? [[name, reading.lines.lineAt(node.start)] as const] : [];
  });
}
