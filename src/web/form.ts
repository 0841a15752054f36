import { readBytes } from "../api/body.ts";
import type { Context } from "../api/route.ts";
import { decodeText } from "../git/bytes.ts";
import { REQUEST_BYTES_MAX } from "../limits.ts";
import { Problem } from "../util/problem.ts";

/** The fields of a form that was posted. */
export class Form {
  readonly #fields: URLSearchParams;

  constructor(encoded = "") {
    this.#fields = new URLSearchParams(encoded);
  }

  /** Reads the request's form. Refuses one that a page of another origin sent. */
  static async read(context: Context): Promise<Form> {
    const form = new Form(decodeText(await readBytes(context.req.raw, REQUEST_BYTES_MAX)));
    if (isSameOrigin(context)) return form;
    const detail = "This form did not come from the dashboard, so nothing was done. Send it from this site.";
    throw new Problem(403, "cross_site_request", detail);
  }

  /** Returns a field, or the empty string if it is absent. A browser's CRLF line ends become LF. */
  text(name: string): string {
    return this.#fields.get(name)?.replaceAll("\r\n", "\n") ?? "";
  }

  /** Returns every value of a field that may stand more than once. */
  all(name: string): string[] {
    return this.#fields.getAll(name);
  }

  valuesExcept(names: readonly string[]): string[] {
    return [...this.#fields].flatMap(([name, value]) => (names.includes(name) ? [] : value));
  }

  get encoded(): string {
    return String(this.#fields);
  }

  /** Returns a field trimmed, or `undefined` if it was left blank. */
  optional(name: string): string | undefined {
    return this.text(name).trim() || undefined;
  }
}

/** Browsers send `Sec-Fetch-Site` only over HTTPS and to loopback, and `Origin` with every POST. */
function isSameOrigin({ req }: Context): boolean {
  const site = req.header("Sec-Fetch-Site");
  if (site) return site === "same-origin";
  return URL.parse(req.header("Origin") ?? "")?.host === new URL(req.url).host;
}
