/** Confirms that a model of Django or SQLAlchemy has lost a field, and that nothing takes the field's place. */
import { mapAll, ObjectTooLarge } from "../../../git/errors.ts";
import { joinPath } from "../../../git/path.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import { declarationsIn } from "../../hops.ts";
import { firstName, lastMember } from "../../reference.ts";
import type { Hop } from "../../resolution.ts";
import type { UseVerdict } from "../../verdict.ts";
import type { FileTree, MergeSides } from "../language.ts";
import type { PythonVerdict } from "./judge/model-fields.ts";

/** Matches what a field holds. An annotation of any other kind only describes what something else supplies. */
const FIELD = /(?:Field|\bForeignKey|\bColumn|\bmapped_column|\brelationship)\(\)$|\bMapped:$/;
/** With these options, SQLAlchemy takes columns from the database or from another definition of the table. */
const REFLECTING = ["autoload", "extend_existing"];

export function confirmLostField(
  sides: MergeSides,
  before: UseVerdict,
  { absent, ...after }: PythonVerdict,
): UseVerdict | undefined {
  if (!absent || before.fault) return undefined;
  const { name, isKeyword } = absent;
  const isOfModel = (field: Hop): boolean =>
    after.hops.some((hop) => hop.path === field.path && hop.name === firstName(field.name));
  const field = before.hops.findLast((hop) => lastMember(hop.name) === name && isOfModel(hop));
  if (!field || !isField(sides.own, field)) return undefined;
  const isReflected = REFLECTING.some((word) => sides.other.mentions(field.path, word));
  if (isReflected || mayBeReplaced(sides, name)) return undefined;
  const [misuse, advice] = [`adds a use of ${name}`, `do without ${name}`];
  return { ...after, fault: { is: "refused", lost: name, literal: isKeyword, misuse, advice } };
}

function isField(files: FileTree, hop: Hop): boolean {
  return declarationsIn(files, hop).some(({ holds }) => FIELD.test(holds?.name ?? ""));
}

/**
 * Whether the other side may supply the name in a new way. Both frameworks refuse a relation or an annotation that has a
 * field's name, so it must stand in a line that the side with the field lacks.
 */
function mayBeReplaced(sides: MergeSides, name: string): boolean {
  const { own, other } = sides;
  const paths = changedModules(sides, "");
  if (paths.length > BRANCH_FILES_MAX) return true;
  const quoted = `["']${name}["']`;
  // A field of another package may add others that start with its name, as `price` adds `price_currency`.
  const stem = name.slice(0, Math.max(0, name.lastIndexOf("_"))) || name;
  const supplies = new RegExp(
    [
      String.raw`\b${name}\s*(?::|=(?!=))`,
      String.raw`^\s*${stem}\s*=\s*(?!models\.)[\w.]*Field\(`,
      String.raw`\bdef ${name}\b`,
      String.raw`(?:related_\w*name|backref|to_attr|_to_class|setattr|add_property|pop)\b.*(?:${quoted}|%\()`,
      String.raw`^\s*${quoted}\s*(?:,|$)`,
      String.raw`${quoted}\s*:\s*[\w.]*(?:[A-Z]\w*|relationship|synonym|_property)\(`,
    ].join("|"),
  );
  // Django names the far end of a relation after the class that declares it.
  const namesake = new RegExp(String.raw`^\s*class ${name.replace(/_set$/, "")}\b`, "i");
  try {
    for (const files of [own, other]) files.prefetch(paths);
    return mapAll(paths, (path) => {
      const lines = other.lines(path);
      const old = own.isFile(path) ? own.lines(path) : [];
      const count = (all: readonly string[]): number => all.filter((line) => supplies.test(line)).length;
      const known = new Set(old);
      return (
        count(lines) > count(old) ||
        lines.some((line) => namesake.test(line) || (supplies.test(line) && !known.has(line)))
      );
    }).includes(true);
  } catch (error) {
    if (error instanceof ObjectTooLarge) return true;
    throw error;
  }
}

/** Returns the other side's Python files that differ from the own side's. A migration supplies nothing to a model. */
function changedModules(sides: MergeSides, folder: string): string[] {
  const { own, other } = sides;
  const { files, folders } = other.list(folder);
  const changed = (names: readonly string[]): string[] =>
    names
      .map((name) => joinPath(folder, name))
      .filter((path) => own.entry(path)?.oid !== other.entry(path)?.oid);
  return [
    ...changed(files.filter((name) => name.endsWith(".py"))),
    ...changed(folders.filter((name) => !/^(?:migrations|alembic)$/.test(name))).flatMap((path) =>
      changedModules(sides, path),
    ),
  ];
}
