// Written by `npm run generate`. Do not edit.

/** The base of the generated client: requests that poll through 202 responses, paged lists, and event streams. */
import { Connection, pause, retryAfterSeconds } from "./connection.js";
import { ArgumentError, ConnectionError } from "./errors.js";
import { readEventStream } from "./event-stream.js";

/** How long the service may hold a request open. The wait is short when the caller wants progress reports. */
const WAIT_SECONDS = { watched: 1, unwatched: 60 };
const RECONNECT_SECONDS = 1;
export class BaseClient {
  #connection;
  constructor(options) {
    this.#connection = new Connection(options);
  }
  /** The service's address, without a trailing slash. */
  get url() {
    return this.#connection.url;
  }
  /** Calls any route. A string is sent as it is, and any other `body` as JSON. */
  async request(method, path, body, options = {}) {
    const { signal, onProgress } = options;
    const headers = new Headers({
      Prefer: `wait=${onProgress ? WAIT_SECONDS.watched : WAIT_SECONDS.unwatched}`,
      ...(body !== undefined && { "Content-Type": "application/json" }),
    });
    for (const [name, value] of Object.entries(options.headers ?? {})) headers.set(name, value);
    const init = {
      method: method.toUpperCase(),
      headers,
      signal,
      body: typeof body === "string" ? body : JSON.stringify(body),
    };
    const accept = headers.get("Accept")?.match(/^text\/\w+/)?.[0];
    for (;;) {
      const askedMs = Date.now();
      const response = await this.#connection.send(path + queryOf(options), init);
      const answer = await this.#connection.read(response, accept, signal);
      if (response.status !== 202 || init.method !== "GET") return answer;
      onProgress?.(Object(answer));
      // The time that the service held the request counts towards the wait.
      await pause(Math.max(0, retryAfterSeconds(response) - (Date.now() - askedMs) / 1000), signal);
    }
  }
  /** Requests a paged list. `key` is the property of a page that holds its items. */
  pages(path, key, options = {}) {
    const read = (cursor) => this.request("GET", path, undefined, { ...options, cursor });
    const first = read(options.cursor);
    return Object.assign(first, {
      async *[Symbol.asyncIterator]() {
        for (let page = await first; ; page = await read(page.cursor)) {
          yield* page[key];
          if (!page.cursor) return;
        }
      },
    });
  }
  /**
   * Yields the events of a stream. The service ends a stream now and then, so this reconnects after the last
   * event.
   */
  async *stream(path, options = {}) {
    const { signal } = options;
    const headers = { ...options.headers, Accept: "text/event-stream" };
    for (let { cursor } = options; ; await pause(RECONNECT_SECONDS, signal)) {
      const response = await this.#connection.send(path + queryOf({ ...options, cursor }), {
        headers,
        signal,
      });
      if (!response.headers.get("Content-Type")?.startsWith(headers.Accept)) {
        await response.body?.cancel();
        throw new ConnectionError(`${this.url} answered with no stream of events. Check the address.`);
      }
      try {
        for await (const data of readEventStream(response)) {
          const event = JSON.parse(data);
          cursor = event.id;
          yield event;
        }
      } catch (error) {
        // This is how `fetch` reports a connection that broke.
        if (!(error instanceof TypeError)) throw error;
      }
    }
  }
}
/** Encodes one segment of a path. `.` and `..` are refused: a URL would resolve them, and reach another route. */
export function part(value) {
  const text = String(value ?? "");
  if (/^\.{0,2}$/.test(text)) throw new ArgumentError(`"${text}" cannot be a name or an id.`);
  return encodeURIComponent(text);
}
export function repositoryPath(repository) {
  const parts = String(repository).split("/");
  if (parts.length !== 2)
    throw new ArgumentError(`A repository is named as owner/name, and "${repository}" is not.`);
  return `/v1/repos/${parts.map(part).join("/")}`;
}
function queryOf({ signal, headers, onProgress, ...parameters }) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    const values = [value ?? []].flat().map(String);
    // The service splits a single value at its commas, but not the values of a repeated parameter.
    if (Array.isArray(value) && values.length === 1 && values[0].includes(",")) values.push(values[0]);
    for (const text of values) query.append(name, text);
  }
  return query.size > 0 ? `?${query}` : "";
}
