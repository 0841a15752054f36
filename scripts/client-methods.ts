/** Writes the client's methods and types from the service's OpenAPI document. */
import { docComment, type JsonSchema, nameIn, type TypeContext, typeOf } from "./json-schema.ts";

const REPOSITORY_PATH = "/v1/repos/{owner}/{name}";
const JSON_TYPE = "application/json";

type Content = Readonly<Record<string, { readonly schema?: JsonSchema }>>;

interface Operation {
  readonly operationId: string;
  readonly summary: string;
  readonly description?: string;
  readonly parameters?: readonly { name: string; in: string; required?: boolean; schema: JsonSchema }[];
  readonly requestBody?: { readonly required?: boolean; readonly content: Content };
  readonly responses: Readonly<Record<string, { readonly content?: Content }>>;
}

export interface OpenApi {
  readonly paths: Readonly<Record<string, Readonly<Record<string, Operation>>>>;
  readonly components: { readonly schemas: Readonly<Record<string, JsonSchema>> };
}

interface Method {
  readonly name: string;
  readonly comment: string;
  /** Each parameter as TypeScript declares it, such as `id: string`. */
  readonly parameters: readonly string[];
  readonly returns: string;
  /** The expression that the method returns. Without one, this is an overload of the next method. */
  readonly body?: string;
}

/** Returns the contents of `index.js`, `index.d.ts` and `types.d.ts`, unformatted. */
export function writeClient(api: OpenApi): Record<string, string> {
  const types = new TypeDeclarations(api.components.schemas);
  const methods = Object.entries(api.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([verb, operation]) =>
      methodsOf(verb.toUpperCase(), path, operation, types),
    ),
  );
  const errors = 'export { ArgumentError, ConnectionError, ProblemError } from "./errors.js";';
  const defined = methods.flatMap(({ name, parameters, body }) =>
    body ? `${name}(${parameters.map((text) => /^\w+/.exec(text)).join(", ")}) {\nreturn ${body};\n}` : [],
  );
  const declared = methods.map(
    ({ name, comment, parameters, returns }) =>
      `${docComment(comment)}${name}(${parameters.join(", ")}): ${returns};`,
  );
  return {
    "index.js": `import { BaseClient, part, repositoryPath } from "./base.js";\n\n${errors}\n
      export class Client extends BaseClient {\n${defined.join("\n")}\n}`,
    "index.d.ts": `import { BaseClient, type CallOptions, type Pages } from "./base.js";
      import type * as Api from "./types.js";\n
      export type { CallOptions, Pages } from "./base.js";
      export type { ClientOptions } from "./connection.js";
      ${errors}
      export type * from "./types.js";\n
      /** A method for each route, named by its \`operationId\`. \`repository\` is \`owner/name\`. */
      export declare class Client extends BaseClient {\n${declared.join("\n")}\n}`,
    "types.d.ts": types.text,
  };
}

function methodsOf(verb: string, path: string, operation: Operation, types: TypeDeclarations): Method[] {
  const { operationId: name, summary, description = "", requestBody, responses } = operation;
  const title = name[0].toUpperCase() + name.slice(1);
  const comment = `${summary}. \`${verb} ${path}\`. ${description}`.trim();
  const template = path.replace(REPOSITORY_PATH, "{repository}");
  const parts = [...template.matchAll(/\{(\w+)\}/g)].map(([, part]) => `${part}: string`);
  const target = `\`${template.replace(/\{(\w+)\}/g, (_, part) => `\${${part === "repository" ? "repositoryPath" : "part"}(${part})}`)}\``;

  const query = querySchema(operation);
  const optionsType = query ? `${types.name(`${title}Query`, query, true)} & CallOptions` : "CallOptions";
  const options = `options${query?.required?.length ? "" : "?"}: ${optionsType}`;
  const sent = requestBody?.content[JSON_TYPE]?.schema;
  const body = sent
    ? [`body${requestBody.required ? "" : "?"}: ${types.name(`${title}Body`, sent, true)}`]
    : [];
  const parameters = [...parts, ...body, options];
  const request = (given: string): string =>
    `this.request("${verb}", ${target}, ${sent ? "body" : "undefined"}, ${given})`;

  // To a GET, 202 means "ask again", which the client does by itself.
  const successes = Object.entries(responses).filter(
    ([status]) => /^2/.test(status) && (status !== "202" || verb !== "GET"),
  );
  const content = successes.find(([, { content }]) => content)?.[1].content ?? {};
  const schema = content[JSON_TYPE]?.schema;
  const answer = schema ? types.name(`${title}Answer`, schema, false) : "void";
  const list = schema && query?.properties?.cursor && types.listIn(schema);
  const item = `${answer}["${list}"][number]`;

  const methods: Method[] = [];
  if (responses[304]) {
    const conditional = `options: ${optionsType} & { headers: { "If-None-Match": string } }`;
    methods.push({
      name,
      comment,
      parameters: [...parts, conditional],
      returns: `Promise<${answer} | undefined>`,
    });
  }
  if (list) {
    methods.push({
      name,
      comment,
      parameters,
      returns: `Pages<${answer}, ${item}>`,
      body: `this.pages(${target}, "${list}", options)`,
    });
  } else {
    const returns = `Promise<${answer}${schema && responses[204] ? " | undefined" : ""}>`;
    methods.push({ name, comment, parameters, returns, body: request("options") });
  }
  if (content["text/markdown"]) {
    const asked = '{ ...options, headers: { ...options?.headers, Accept: "text/markdown" } }';
    methods.push({
      name: `${name}AsMarkdown`,
      comment,
      parameters,
      returns: "Promise<string>",
      body: request(asked),
    });
  }
  if (content["text/event-stream"] && list) {
    methods.push({
      name: name.replace(/^[a-z]+/, "stream"),
      comment,
      parameters,
      returns: `AsyncGenerator<${item}>`,
      body: `this.stream(${target}, options)`,
    });
  }
  return methods;
}

function querySchema({ parameters = [] }: Operation): JsonSchema | undefined {
  const query = parameters.filter((parameter) => parameter.in === "query");
  if (query.length === 0) return undefined;
  // A query holds only text, so the document describes a boolean as a string.
  const plain = (schema: JsonSchema): JsonSchema =>
    typeof schema.default === "boolean" || schema.enum?.toSorted().join() === "false,true"
      ? { type: "boolean", description: schema.description }
      : schema;
  return {
    type: "object",
    properties: Object.fromEntries(query.map(({ name, schema }) => [name, plain(schema)])),
    required: query.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Collects the type declarations that the methods need, each once. */
class TypeDeclarations {
  readonly #declarations = new Map<string, string>();

  constructor(private readonly named: OpenApi["components"]["schemas"]) {
    for (const [name, schema] of Object.entries(named)) this.#declare(name, schema, false);
  }

  get text(): string {
    return [...this.#declarations.keys()]
      .sort()
      .map((name) => this.#declarations.get(name))
      .join("\n\n");
  }

  /** Returns the type's name. Declares `schema` under `name`, unless it refers to a named schema. */
  name(name: string, schema: JsonSchema, isRequest: boolean): string {
    return `Api.${schema.$ref ? typeOf(schema, this.#context(isRequest)) : this.#declare(name, schema, isRequest)}`;
  }

  /** Returns the property that holds the items, if the schema is that of a page of a list. */
  listIn(schema: JsonSchema): string | undefined {
    const { properties = {} } = schema.$ref ? this.named[nameIn(schema.$ref)] : schema;
    return properties.cursor && Object.keys(properties).find((key) => properties[key].type === "array");
  }

  #declare(name: string, schema: JsonSchema, isRequest: boolean): string {
    const type = typeOf(schema, this.#context(isRequest));
    this.#declarations.set(name, `${docComment(schema.description)}export type ${name} = ${type};`);
    return name;
  }

  #context(isRequest: boolean): TypeContext {
    const hasDefaults = (name: string): boolean => JSON.stringify(this.named[name]).includes('"default":');
    return {
      isRequest,
      refer: (name) =>
        isRequest && hasDefaults(name) ? this.#declare(`${name}Input`, this.named[name], true) : name,
    };
  }
}
