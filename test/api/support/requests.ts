/** Makes requests from an OpenAPI document's schemas: ones that fit them, and ones with a fault. */
import fc from "fast-check";
import { resolve } from "./openapi.ts";

/** None of these is a URL or names a host. */
const AWKWARD_TEXTS = [
  ...["x", "", " ", "a b", "a/b", "a,b", "..", "%", "%zz", "?#", "*", "[", "(a+)+$", "\\", "-x", "***"],
  ...["\0", "a\nb", "\r\n", "\u001b[31m", "\ud800", "é𝒳", "<b>", "'; --", "# A\n**Status:** Done"],
  ...["constructor", "__proto__", "0", "-1", "1e400", "9".repeat(30), "f".repeat(40), "y".repeat(5000)],
];
const AWKWARD_VALUES = [null, true, 0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308, [], [[]], [null], {}, { a: 1 }];
const NOT_JSON = ["{", "{,}", "nul", "\0", "[".repeat(100_000), Buffer.from([0xff, 0xfd])];
const NESTED = `${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`;

export class Requests {
  /**
   * @param known Values that exist, by the name of their field. A valid request is mostly made of these.
   * @param pin Rewrites each body just before it is sent.
   */
  constructor(document, random, known, pin) {
    Object.assign(this, { document, random, known, pin });
  }

  /** Makes one request. `given` holds known values for this operation alone, where `body` is a whole example body. */
  make({ path, inputs }, broken, given = {}) {
    const { random } = this;
    const known = { ...this.known, ...given };
    const values = new Map();
    for (const input of inputs.filter(({ required }) => required || random.percent(40))) {
      const isExample = input.in === "body" && given.body && random.percent(80);
      const value = isExample
        ? structuredClone(given.body)
        : this.#valid(input.schema, input.name, known, input.in === "path");
      values.set(input, value);
    }
    const faulty = broken && this.#chooseFaulty(inputs);
    if (faulty) values.set(faulty, this.#broken(values.get(faulty)));

    const request = { path, headers: {} };
    const query = new URLSearchParams();
    for (const [input, value] of values) {
      if (input.in === "body") request.body = this.#bodyOf(value, input === faulty);
      else if (input.in === "path") request.path = request.path.replace(`{${input.name}}`, segmentOf(value));
      else if (input.in === "header") request.headers[input.name] = textOf(value).replace(/[^ -~]/g, "");
      else for (const item of [value].flat()) query.append(input.name, textOf(item));
    }
    return { ...request, path: query.size > 0 ? `${request.path}?${query}` : request.path };
  }

  /** Picks the input to break. It is seldom the repository's name, which all routes check alike. */
  #chooseFaulty(inputs) {
    const own = inputs.filter((input) => input.in !== "path" || !["owner", "name"].includes(input.name));
    return this.random.pick(own.length > 0 && this.random.percent(90) ? own : inputs);
  }

  #valid(given, name, known, surely = false) {
    const { random } = this;
    const schema = resolve(this.document, given);
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return this.#valid(random.pick(choices), name, known, surely);
    if ("const" in schema) return schema.const;
    if (schema.enum) return random.pick(schema.enum);
    switch (random.pick([schema.type].flat())) {
      case "object":
        return Object.fromEntries(
          Object.entries(schema.properties ?? {})
            .filter(([key]) => schema.required?.includes(key) || random.percent(30))
            .map(([key, field]) => [key, this.#valid(field, key, known)]),
        );
      case "array": {
        const length = random.between(schema.minItems ?? 0, Math.min(schema.maxItems ?? 3, 3));
        return Array.from({ length }, () => this.#valid(schema.items, name, known));
      }
      case "integer":
      case "number": {
        const least = Math.max(schema.minimum ?? 0, -1);
        return random.pick([least, least + 1, least + 9, schema.maximum ?? 1e308]);
      }
      case "boolean":
        return random.percent(50);
      case "string":
        return known[name] && (surely || random.percent(85)) ? random.pick(known[name]) : this.#text(schema);
      default:
        return null;
    }
  }

  #text({ pattern, format, minLength = 0, maxLength = 10_000 }) {
    if (format === "date-time") return "2026-01-31T09:00:00Z";
    const seed = this.random.below(2 ** 30);
    // fast-check does not support lookaheads.
    if (pattern && !pattern.includes("(?"))
      return fc.sample(fc.stringMatching(new RegExp(pattern.replace(/\/i$/, ""))), { seed, numRuns: 1 })[0];
    if (this.random.percent(50)) return "word";
    const texts = [...AWKWARD_TEXTS, "z".repeat(maxLength)];
    return this.random.pick(texts.filter(({ length }) => length >= minLength && length <= maxLength));
  }

  /** Returns the value with one fault, at any depth. */
  #broken(value) {
    const { random } = this;
    const keys = typeof value === "object" && value ? Object.keys(value) : [];
    if (keys.length === 0 || random.percent(10))
      return random.pick(random.percent(60) ? AWKWARD_TEXTS : AWKWARD_VALUES);
    if (Array.isArray(value) && random.percent(20)) return Array(20_000).fill(random.pick([0, "", {}]));
    if (!Array.isArray(value) && random.percent(15)) return { ...value, [random.pick(AWKWARD_TEXTS)]: 1 };
    const key = random.pick(keys);
    return Object.assign(structuredClone(value), {
      [key]: random.percent(15) ? undefined : this.#broken(value[key]),
    });
  }

  #bodyOf(value, faulty) {
    if (faulty && this.random.percent(15)) return this.random.pick([...NOT_JSON, NESTED]);
    return JSON.stringify(this.pin(value));
  }
}

function textOf(value) {
  return (typeof value === "string" ? value : JSON.stringify(value ?? null)).slice(0, 5000).toWellFormed();
}

/** A segment that is empty or all dots would lead to another route. A bad escape is sent as it is. */
function segmentOf(value) {
  const text = textOf(value);
  return text.startsWith("%") ? text : encodeURIComponent(/^\.*$/.test(text) ? `${text}-` : text);
}
