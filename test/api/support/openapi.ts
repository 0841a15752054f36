/** Reads an OpenAPI document. */

/** Lists the document's operations. `inputs` holds an operation's parameters and its body, in one shape. */
export function operationsOf(document) {
  return Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([verb, operation]) => {
      const { parameters = [], requestBody } = operation;
      const method = verb.toUpperCase();
      const body = requestBody && {
        in: "body",
        name: "body",
        required: requestBody.required,
        schema: requestBody.content["application/json"].schema,
      };
      const inputs = body ? [...parameters, body] : parameters;
      return { ...operation, name: `${method} ${path}`, method, path, parameters, inputs };
    }),
  );
}

/** Returns the schema with its `$ref` followed and the parts of its `allOf` merged. */
export function resolve(document, { $ref, allOf, ...own }) {
  const parts = $ref ? [document.components.schemas[$ref.split("/").at(-1)]] : (allOf ?? []);
  const all = [...parts.map((part) => resolve(document, part)), own];
  const whole = Object.assign({}, ...all);
  if (!whole.properties) return whole;
  const properties = Object.assign({}, ...all.map((part) => part.properties));
  return { ...whole, properties, required: all.flatMap((part) => part.required ?? []) };
}

/** Yields a schema and every schema in it, each with its path. The choices of a union share one path. */
export function* fieldsOf(document, given, at, required = true) {
  const schema = resolve(document, given);
  const choices = schema.anyOf ?? schema.oneOf;
  if (!choices) yield { at, schema, required };
  for (const choice of choices ?? []) yield* fieldsOf(document, choice, at, required);
  if (schema.items) yield* fieldsOf(document, schema.items, `${at}[]`);
  for (const [name, field] of Object.entries(schema.properties ?? {}))
    yield* fieldsOf(document, field, `${at}.${name}`, schema.required?.includes(name) ?? false);
}
