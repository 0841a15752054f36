/**
 * Reads settings from the command line: as key=value, from the environment, from standard input, or from a
 * file.
 */
import type { Command } from "commander";
import type { Client } from "../../client/generated/index.js";
import { parseJson, readJsonObject, readText, repeated } from "../terminal/input.ts";
import { Failure } from "../util/failure.ts";

export interface SettingsOptions {
  readonly file?: string;
  readonly env?: string[];
  readonly stdin?: string;
  readonly unset?: string[];
}

/** The part of a JSON Schema that says how to parse a value. */
interface ValueSchema {
  readonly type?: string | string[];
  readonly items?: ValueSchema;
  readonly properties?: Record<string, ValueSchema>;
}

type Tree = Record<string, unknown>;

export function addSettingsOptions(command: Command): Command {
  return command
    .argument("[key=value...]", "such as base=main or branches.exclude=a,b")
    .option("--env <key=VARIABLE>", "take a secret from the environment; may be repeated", repeated)
    .option("--stdin <key>", "take a secret from standard input")
    .option("--file <path>", "start from this JSON file; - is standard input");
}

/** Returns the settings from all sources as one object, in which `null` unsets a key. */
export async function readSettings(
  client: Client,
  pairs: readonly string[],
  options: SettingsOptions,
): Promise<Tree> {
  const { file, env = [], stdin, unset = [] } = options;
  if (file === "-" && stdin)
    throw new Failure("Standard input can be read once. Give --stdin or --file -, not both.");
  const settings = file === undefined ? {} : await readJsonObject(file);
  const texts = [...pairs.map(split), ...env.map(split).map(([key, name]) => [key, variable(name, key)])];
  if (stdin) texts.push([stdin, (await readText("-")).trim()]);
  if (texts.length + unset.length === 0) return settings;

  // Use the service's own schema, so that the keys of a newer service work too.
  const { components } = await client.getOpenApi();
  const root = (components as { schemas: { Settings: ValueSchema } }).schemas.Settings;
  const changes: (readonly string[])[] = [...texts, ...unset.map((key) => [key])];
  return changes.reduce(
    (tree, [key, text]) => withValue(tree, key, readValue(text, key, schemaOf(root, key))),
    settings,
  );
}

/** Returns each setting as its dotted key and the text that would set it. */
export function flatten(value: unknown, key = ""): [string, string][] {
  if (typeof value === "string") return [[key, value]];
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return [[key, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([name, item]) => flatten(item, key ? `${key}.${name}` : name));
}

/** Splits `key=value`. The error does not quote the argument, which may be a secret typed in the wrong place. */
function split(pair: string): [string, string] {
  const at = pair.indexOf("=");
  if (at < 1) throw new Failure("Write each setting as key=value, such as base=main.");
  return [pair.slice(0, at), pair.slice(at + 1)];
}

function variable(name: string, key: string): string {
  const value = process.env[name];
  if (!value)
    throw new Failure(`The variable for ${key} is not set. Give --env its name, with no $, and export it.`);
  return value;
}

function schemaOf(root: ValueSchema, key: string): ValueSchema {
  return key.split(".").reduce(({ properties = {} }, name, depth, names) => {
    if (Object.hasOwn(properties, name)) return properties[name];
    const parent = names.slice(0, depth).join(".");
    const known = Object.keys(properties).join(", ");
    const remedy = known
      ? `${parent ? `The keys of ${parent}` : "The keys"} are ${known}.`
      : `Set ${parent} as a whole.`;
    throw new Failure(`There is no setting ${key}. ${remedy}`);
  }, root);
}

function readValue(text: string | undefined, key: string, { type, items }: ValueSchema): unknown {
  if (text === undefined) return null;
  if ([type].flat().includes("string")) return text;
  if (items?.type === "string" && !text.startsWith("[")) return text.split(/ *, */).filter(Boolean);
  // A malformed number or boolean is sent as text, so that the service's error explains it.
  if (type !== "array" && type !== "object" && !/^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(text))
    return text;
  return parseJson(text, `The value of ${key}`);
}

function withValue(tree: Tree | undefined, key: string, value: unknown): Tree {
  const [name, ...rest] = key.split(".");
  return {
    ...tree,
    [name]: rest.length > 0 ? withValue(tree?.[name] as Tree, rest.join("."), value) : value,
  };
}
