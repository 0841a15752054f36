/** Writes a JSON Schema as a TypeScript type. It covers only the keywords that zod emits. */

export interface JsonSchema {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly const?: unknown;
  readonly anyOf?: readonly JsonSchema[];
  readonly oneOf?: readonly JsonSchema[];
  readonly allOf?: readonly JsonSchema[];
  readonly items?: JsonSchema;
  readonly prefixItems?: readonly JsonSchema[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: JsonSchema | boolean;
  readonly required?: readonly string[];
  readonly default?: unknown;
  readonly description?: string;
  readonly minimum?: number;
}

export interface TypeContext {
  /** A request may leave out a key that has a default. A response always has it. */
  readonly isRequest: boolean;
  /** Returns the name of the type that stands for a named schema. */
  refer(name: string): string;
}

export function typeOf(schema: JsonSchema, context: TypeContext): string {
  const each = (schemas: readonly JsonSchema[]): string[] =>
    schemas.map((one) => `(${typeOf(one, context)})`);
  if (schema.$ref) return context.refer(nameIn(schema.$ref));
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(each(choices))].join(" | ");
  if (schema.allOf) return each(schema.allOf).join(" & ");
  if (typeof schema.type === "object")
    return each(schema.type.map((type) => ({ ...schema, type }))).join(" | ");
  switch (schema.type) {
    case "object":
      return objectType(schema, context);
    case "array":
      if (schema.prefixItems) return `[${each(schema.prefixItems).join(", ")}]`;
      return `${context.isRequest ? "readonly " : ""}(${typeOf(schema.items ?? {}, context)})[]`;
    case "integer":
      return "number";
    default:
      return schema.type ?? "unknown";
  }
}

export function nameIn(reference: string): string {
  return reference.slice(reference.lastIndexOf("/") + 1);
}

export function docComment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll("*/", "*\\/")} */\n` : "";
}

function objectType(
  { properties = {}, required = [], additionalProperties }: JsonSchema,
  context: TypeContext,
): string {
  const members = Object.entries(properties).map(([key, schema]) => {
    const present = required.includes(key) || (!context.isRequest && "default" in schema);
    return `${docComment(schema.description)}${JSON.stringify(key)}${present ? "" : "?"}: ${typeOf(schema, context)};`;
  });
  const rest = typeof additionalProperties === "object" && typeOf(additionalProperties, context);
  if (members.length === 0) return `Record<string, ${rest || "unknown"}>`;
  return `{\n${members.join("\n")}\n}${rest ? ` & Record<string, ${rest}>` : ""}`;
}
