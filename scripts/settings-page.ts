/** Writes the tables of `docs/settings.md` from the settings' schema. */
import type { JsonSchema } from "./json-schema.ts";

const GENERATED = /(<!-- generated.*-->\n)[\s\S]*(<!-- end of generated -->)/;
const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: "Text",
  integer: "Whole number",
  number: "Number",
  boolean: "`true`, `false`",
};

/** Returns `page` with the part between its two markers regenerated. */
export function writeSettingsPage(page: string, settings: JsonSchema): string {
  if (!GENERATED.test(page)) throw new Error("docs/settings.md has lost the markers of its generated part.");
  const groups = Object.entries(settings.properties ?? {}).flatMap(([key, schema]) => {
    const group = schema.items ?? schema;
    if (!group.properties) return [];
    return `## \`${key}\`\n\n${schema.description}.\n\n${table(schema.items ? `${key}[].` : `${key}.`, group)}`;
  });
  const text = [table("", settings, (schema) => !(schema.items ?? schema).properties), ...groups].join(
    "\n\n",
  );
  return page.replace(GENERATED, (_, start, end) => `${start}\n${text}\n\n${end}`);
}

function table(
  prefix: string,
  { properties = {}, required = [] }: JsonSchema,
  shown = (_: JsonSchema) => true,
): string {
  const rows = Object.entries(properties)
    .filter(([, schema]) => shown(schema))
    .map(([key, schema]) => {
      if (!schema.description) throw new Error(`The setting ${prefix}${key} has no description.`);
      const [meaning, described] = schema.description.split(/\.? Default: /);
      const stated = schema.default == null ? undefined : `\`${JSON.stringify(schema.default)}\``;
      const defaultText = required.includes(key) ? "Required" : (stated ?? described ?? "none");
      return [
        `\`${prefix}${key}\``,
        valuesOf(schema),
        defaultText[0].toUpperCase() + defaultText.slice(1),
        meaning,
      ];
    });
  return [["Key", "Value", "Default", "Meaning"], Array(4).fill("---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function valuesOf(schema: JsonSchema): string {
  if (schema.anyOf) return valuesOf(schema.anyOf[0]);
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.items) return `List of ${valuesOf(schema.items).toLowerCase()}`;
  const [type = ""] = [schema.type ?? []].flat();
  return `${TYPE_WORDS[type] ?? type}${schema.minimum === undefined ? "" : `, from ${schema.minimum}`}`;
}
