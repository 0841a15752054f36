/** Extracts from an OpenAPI document what users' programs can rely on, and finds the changes that break it. */
import { fieldsOf, operationsOf } from "./openapi.ts";

const OPTIONAL = "optional";

/** Maps each route to its fields' paths, with their types or values. A path that starts with a status is in a response. */
export function contractOf(document) {
  const routes = operationsOf(document).map(({ name, operationId, inputs, responses }) => {
    const words = new Map([["operationId", new Set([operationId])]]);
    const add = (given, root, isRequired) => {
      for (const { at, schema, required } of fieldsOf(document, given, root, isRequired)) {
        const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
        const kinds = values?.map((value) => `=${value}`) ?? [schema.type ?? "any"].flat();
        words.set(at, new Set([...(required ? [] : [OPTIONAL]), ...(words.get(at) ?? []), ...kinds]));
      }
    };
    for (const input of inputs)
      add(input.schema, input.in === "body" ? "body" : `${input.in} ${input.name}`, input.required ?? false);
    for (const [status, { content = {}, headers = {} }] of Object.entries(responses)) {
      if (status === "default") continue;
      add({}, `${status} status`, true);
      for (const [type, { schema }] of Object.entries(content))
        add(schema, `${status} ${type.split("/")[1]}`, true);
      for (const [header, { schema }] of Object.entries(headers))
        add(schema, `${status} header ${header}`, true);
    }
    return [name, Object.fromEntries([...words].map(([at, each]) => [at, [...each].join(" ")]))];
  });
  return Object.fromEntries(routes.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function breaksOf(before, now) {
  return Object.entries(before).flatMap(([route, promised]) => {
    if (!now[route]) return `${route} is gone`;
    const places = new Set([...Object.keys(promised), ...Object.keys(now[route])]);
    return [...places].flatMap((at) => {
      const what = breakAt(at, promised, now[route]);
      return what ? `${route}: ${at} ${what}` : [];
    });
  });
}

function breakAt(at, before, now) {
  const [was, is] = [before[at]?.split(" "), now[at]?.split(" ")];
  const isAnswer = /^\d/.test(at);
  if (!is) return "is gone";
  // A new field may be required if the object that holds it is new too.
  const holder = at.replace(/(\[\]|\.[^.[]+)$/, "");
  if (!was)
    return !isAnswer && !is.includes(OPTIONAL) && (holder === at || before[holder]) && "is new and required";
  if (!isAnswer && was.includes(OPTIONAL) && !is.includes(OPTIONAL)) return "is now required";
  const weakened = isAnswer && [OPTIONAL, "null"].find((word) => is.includes(word) && !was.includes(word));
  if (weakened) return `may now be ${weakened === OPTIONAL ? "absent" : "null"}`;
  const lost = was.filter(
    (word) => !is.includes(word) && word !== OPTIONAL && !(isAnswer && word === "null"),
  );
  return lost.length > 0 && `is no longer ${lost.join(" ")}`;
}
