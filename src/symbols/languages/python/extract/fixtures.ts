/** Tells which functions are pytest's fixtures, and which parameters ask for one. */
import { MEMBER_SEPARATOR, type Reference } from "../../../reference.ts";
import type { Expression, FunctionDefinition } from "../syntax/nodes.ts";
import { FIXTURE } from "../traits.ts";
import { argumentsOf, dottedName, itemsOf, keywordIn, lastName, textOf } from "./names.ts";
import type { OwnerClass, Reading } from "./reading.ts";

export function fixtureName({ name, decorators }: FunctionDefinition): string | undefined {
  const decorator = decorators.find((one) => lastName(one) === "fixture");
  return decorator && (textOf(keywordIn(argumentsOf(decorator), "name")) ?? name.id);
}

/** Adds the parameters that the decorators fill. It returns `null` if they may fill any. */
export function parametrizedBy(
  decorators: readonly Expression[],
  outer: readonly string[] | null,
): string[] | null {
  const names = outer && [...outer];
  for (const decorator of decorators) {
    const dotted = dottedName(decorator.is === "call" ? decorator.callee : decorator) ?? "";
    if (!/(?:^|\.)(?:mark\.\w+|fixture)$/.test(dotted)) return null;
    if (!dotted.endsWith("parametrize")) continue;
    const [first] = argumentsOf(decorator);
    for (const item of first ? itemsOf(first.value) : []) {
      const text = textOf(item);
      if (text === undefined || (first.keyword ?? "argnames") !== "argnames") return null;
      names?.push(...text.split(/[\s,]+/));
    }
  }
  return names;
}

/** Records the fixture that each parameter of a test or a fixture asks for, and returns them. */
export function fixturesOf(
  reading: Reading,
  node: FunctionDefinition,
  owner?: OwnerClass,
): (Reference | undefined)[] {
  const own = fixtureName(node);
  const isTest =
    node.name.id.startsWith("test") && (owner ? /^Test\w*$/.test(owner.name) : reading.scope === reading.top);
  const filled = own || isTest ? parametrizedBy(node.decorators, reading.place.parametrized) : null;
  const args = owner ? [{ name: owner.name + MEMBER_SEPARATOR }] : undefined;
  return node.parameters.map(({ name, kind, fallback }, index) => {
    // A fixture that asks for its own name gets the one that it replaces.
    const isOther = fallback || kind === "*" || kind === "**" || (owner && index === 0) || name.id === own;
    if (!filled || isOther || filled.includes(name.id)) return undefined;
    const fixture = { name: `${FIXTURE}.${name.id}`, args };
    reading.use(fixture, name);
    return fixture;
  });
}
