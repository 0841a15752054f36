/** Turns the schema of the settings into the fields of forms, and a posted form back into a patch. */

import { z } from "zod";
import { HIDDEN } from "../../../settings/fields.ts";
import { Settings } from "../../../settings/schema.ts";
import type { Form } from "../../form.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;
export type SettingValues = Readonly<Record<string, unknown>>;

export interface SettingField {
  readonly key: string;
  /** Its name in the manual, such as `trains.label`. */
  readonly name: string;
  readonly control: "text" | "number" | "secret" | "checkbox" | "choice" | "choices" | "lines";
  readonly choices: readonly string[];
  readonly description: string;
  readonly fallback: unknown;
}

export interface SettingSection {
  /** The empty string stands for the settings at the top. */
  readonly key: string;
  readonly description: string;
  readonly fields: readonly SettingField[];
  /** Whether it is a list, with one form for each item. */
  readonly isList: boolean;
  /** Whether it, or an item of it, can be taken out whole. */
  readonly isOptional: boolean;
}

let sections: readonly SettingSection[] | undefined;

/** They are made on first use, to keep them out of the Worker's start-up time. */
export function settingSections(): readonly SettingSection[] {
  if (sections) return sections;
  const described = z.toJSONSchema(Settings, { unrepresentable: "any" });
  const whole = described.$defs?.Settings ?? described;
  const groups = propertiesOf(whole);
  const isSection = (schema: JsonSchema): boolean => schema.type === "object" || schema.type === "array";
  const top = groups
    .filter(([, schema]) => !isSection(schema))
    .map(([key, schema]) => fieldOf("", key, schema));
  sections = [
    { key: "", description: "Where the repository is", fields: top, isList: false, isOptional: false },
    ...groups
      .filter(([, schema]) => isSection(schema))
      .map(([key, schema]) => ({
        key,
        description: schema.description ?? "",
        fields: propertiesOf((schema.items as JsonSchema | undefined) ?? schema).map((field) =>
          fieldOf(key, ...field),
        ),
        isList: schema.type === "array",
        isOptional: schema.type === "array" || !whole.required?.includes(key),
      })),
  ];
  return sections;
}

function propertiesOf({ properties = {} }: JsonSchema): [string, JsonSchema][] {
  return Object.entries(properties as Record<string, JsonSchema>);
}

function fieldOf(section: string, key: string, schema: JsonSchema): SettingField {
  const { description = "", default: fallback } = schema;
  const { type, items, enum: own } = schema.anyOf?.[0] ?? schema;
  const item = items as JsonSchema | undefined;
  const choices = (own ?? item?.enum ?? (item?.const ? [item.const] : [])).map(String);
  const control = description.includes(HIDDEN)
    ? "secret"
    : type === "array"
      ? choices.length > 0
        ? "choices"
        : "lines"
      : type === "boolean"
        ? "checkbox"
        : type === "integer" || type === "number"
          ? "number"
          : choices.length > 0
            ? "choice"
            : "text";
  const name = section ? `${section}.${key}` : key;
  return {
    key,
    name,
    control,
    choices,
    description: description.replace(/\. Reads back as .*/, ""),
    fallback,
  };
}

/** Returns the values of the form that differ from the stored ones. `null` restores a default, or removes a secret. */
export function changesIn(form: Form, fields: readonly SettingField[], stored: SettingValues): SettingValues {
  const entries = fields.map((field) => [field.key, valueIn(form, field, stored[field.key])] as const);
  const plain = (value: unknown): string => JSON.stringify(value ?? null).replace(/^(false|\[\])$/, "null");
  return Object.fromEntries(entries.filter(([key, value]) => plain(value) !== plain(stored[key])));
}

/** Text that is no number stays text, so that the schema refuses it by name. */
function valueIn(form: Form, { name, control }: SettingField, stored: unknown): unknown {
  const text = form.optional(name);
  switch (control) {
    case "secret":
      return text ?? (form.optional(`remove ${name}`) ? null : stored);
    case "checkbox":
      return !!text;
    case "choices":
      return form.all(name);
    case "lines":
      return text?.split(/\s*\n\s*/) ?? null;
    case "number":
      return text && Number.isFinite(Number(text)) ? Number(text) : (text ?? null);
    default:
      return text ?? null;
  }
}
