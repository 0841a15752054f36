/** Reads the fields from which dataclasses, attrs, pydantic, `NamedTuple` and `TypedDict` write a constructor. */
import type { Argument, ClassDefinition, Expression, PythonAssignment } from "../syntax/nodes.ts";
import type { PythonField, Traits } from "../traits.ts";
import { argumentsOf, dottedName, isConstant, keywordIn, lastName, textOf } from "./names.ts";
import type { Reading } from "./reading.ts";

const ATTRS = /^attrs?\.(?:s|attrs|attributes|define|frozen|mutable|dataclass)$/;
/** Without `auto_attribs`, these take no field from an annotation alone. */
const OLDER_ATTRS = /^(?:s|attrs|attributes)$/;
const SPECIFIER = /^(?:field|PythonField|ib|attrib|attr)$/;
/** Matches what lets a pydantic model take a field under another name, or fill one in. */
const PYDANTIC_REWRITE = /alias|\b(?:model|root)_validator\b/;
export const PYDANTIC_EXTRA = /\bextra["']?\s*[=:]\s*(?:["']|[\w.]*Extra\.)(allow|forbid|ignore)\b/;

export function makerOf(reading: Reading, decorator: Expression): Traits["maker"] {
  const name = reading.fullName(decorator.is === "call" ? decorator.callee : decorator);
  return name === "dataclasses.dataclass" ? "dataclass" : ATTRS.test(name) ? "attrs" : undefined;
}

/** A class with bases records its fields in any case, since a base in another file may make it a model. */
export function constructorTraits(reading: Reading, node: ClassDefinition, hasBases: boolean): Traits {
  const decorator = node.decorators.find((one) => makerOf(reading, one));
  const maker = decorator && makerOf(reading, decorator);
  const text = maker ? "" : reading.text(node);
  const extra = PYDANTIC_EXTRA.exec(text)?.[1];
  const assignments = node.body.filter(
    (statement): statement is PythonAssignment =>
      statement.is === "assign" && statement.targets[0].is === "name",
  );
  if (!maker && !hasBases && !assignments.some(({ annotation }) => annotation)) return { extra };
  const options = decorator ? argumentsOf(decorator) : node.args;
  const isConditional = node.body.some(({ is }) => is === "if" || is === "try");
  const isUnclear = ["init", "these", "field_transformer", "extra_items", "**"].some((name) =>
    keywordIn(options, name),
  );
  if (isConditional || isUnclear || PYDANTIC_REWRITE.test(text)) return { maker, extra, fields: null };
  const specified = assignments.filter(({ value }) => specifierOf(value));
  const byAnnotation =
    maker !== "attrs" ||
    (keywordIn(options, "auto_attribs")
      ? isOn(options, "auto_attribs")
      : !OLDER_ATTRS.test(lastName(decorator)) && specified.every(({ annotation }) => annotation));
  const statements = byAnnotation ? assignments.filter(({ annotation }) => annotation) : specified;
  const fields = fieldsOf(reading, node, statements, options, maker);
  return { maker, extra, fields: fields.length > 0 ? fields : undefined };
}

/** Reads the option `frozen` of a dataclass, an attrs class or a pydantic model. */
export function isFrozen(reading: Reading, node: ClassDefinition): boolean | undefined {
  const decorator = node.decorators.find((one) => makerOf(reading, one));
  if (decorator)
    return lastName(decorator) === "frozen" || isOn(argumentsOf(decorator), "frozen") || undefined;
  const config = node.body.find(
    (one): one is PythonAssignment => one.is === "assign" && lastName(one.targets[0]) === "model_config",
  );
  const options = [...node.args, ...argumentsOf(config?.value)];
  if (keywordIn(options, "frozen")) return isOn(options, "frozen");
  // Settings that are written in another way may thaw what a base has frozen.
  return config || node.body.some((one) => one.is === "class" && one.name.id === "Config")
    ? false
    : undefined;
}

function isOn(args: readonly Argument[], option: string): boolean {
  return isConstant(keywordIn(args, option), "True");
}

/** Returns the arguments of `field(…)` or its like. */
function specifierOf(value: Expression | undefined): readonly Argument[] | undefined {
  return value?.is === "call" && SPECIFIER.test(lastName(value)) ? value.args : undefined;
}

function fieldsOf(
  reading: Reading,
  node: ClassDefinition,
  statements: readonly PythonAssignment[],
  options: readonly Argument[],
  maker: Traits["maker"],
): PythonField[] {
  const decorators = node.body.flatMap((statement) =>
    statement.is === "def" ? statement.decorators.map(dottedName) : [],
  );
  const isPartial = !!keywordIn(options, "total") && !isOn(options, "total");
  let afterMarker = isOn(options, "kw_only");
  return statements.flatMap(({ targets, annotation, value }): PythonField[] => {
    const name = lastName(targets[0]);
    const type = annotation ? reading.text(annotation) : "";
    afterMarker ||= lastName(annotation) === "KW_ONLY";
    if (/\b(?:ClassVar|KW_ONLY)\b/.test(type)) return [];
    const args = specifierOf(value);
    const hasDefault = args
      ? args.some(
          ({ keyword, value: given }) =>
            /^(?:default|default_factory|factory|\*\*)$/.test(keyword ?? "default") &&
            !isConstant(given, "..."),
        )
      : !!value;
    const isOptional =
      hasDefault ||
      decorators.includes(`${name}.default`) ||
      /\bNotRequired\b|\bField\(/.test(type) ||
      (isPartial && !/\bRequired\b/.test(type));
    const isKeywordOnly = args && keywordIn(args, "kw_only") ? isOn(args, "kw_only") : afterMarker;
    const renamed =
      maker === "attrs" ? (textOf(keywordIn(args ?? [], "alias")) ?? name.replace(/^_+/, "")) : name;
    const parameter = isConstant(keywordIn(args ?? [], "init"), "False") ? "" : renamed;
    return [
      {
        name,
        optional: isOptional || undefined,
        keywordOnly: isKeywordOnly || undefined,
        parameter: parameter === name ? undefined : parameter,
      },
    ];
  });
}
