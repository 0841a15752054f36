// Written by `npm run generate`. Do not edit.

/** The base of the generated client: requests that poll through 202 responses, paged lists, and event streams. */
import { type ClientOptions } from "./connection.js";
export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly headers?: Readonly<Record<string, string>>;
  /** Called about once a second while the service works on a slow request. `total` is 0 while it is not known. */
  readonly onProgress?: (progress: { stage: string; done: number; total: number }) => void;
}
/** Await it for one page, or loop over it with `for await` for the items of all pages. */
export type Pages<Page, Item> = Promise<Page> & AsyncIterable<Item>;
/** Any key that is not in `CallOptions` is sent as a query parameter. */
type Options = CallOptions & Readonly<Record<string, unknown>>;
export declare class BaseClient {
  constructor(options: ClientOptions);
  /** The service's address, without a trailing slash. */
  get url(): string;
  /** Calls any route. A string is sent as it is, and any other `body` as JSON. */
  request<Answer = unknown>(method: string, path: string, body?: unknown, options?: Options): Promise<Answer>;
  /** Requests a paged list. `key` is the property of a page that holds its items. */
  protected pages(path: string, key: string, options?: Options): Pages<unknown, unknown>;
  /**
   * Yields the events of a stream. The service ends a stream now and then, so this reconnects after the last
   * event.
   */
  protected stream(path: string, options?: Options): AsyncGenerator<unknown>;
}
/** Encodes one segment of a path. `.` and `..` are refused: a URL would resolve them, and reach another route. */
export declare function part(value: string | number): string;
export declare function repositoryPath(repository: string): string;
