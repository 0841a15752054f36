// Written by `npm run generate`. Do not edit.

export interface ClientOptions {
  /** The service's address, such as `https://branchyard.example.workers.dev`. */
  readonly url: string;
  readonly token?: string;
  /** How long one request may wait in total for pauses that the service or its git host asks for. Default: 120. */
  readonly patienceSeconds?: number;
  /** Called before each wait of that kind, with the service's reason for it. */
  readonly onThrottle?: (seconds: number, reason?: string) => void;
  /** Default: the global `fetch`. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}
export declare class Connection {
  /** Has no trailing slash. */
  readonly url: string;
  constructor(options: ClientOptions);
  /** Returns a 2xx or 304 response, and throws for any other. */
  send(path: string, init: RequestInit): Promise<Response>;
  /** Returns the body: as text if it has the type `accept`, and otherwise parsed as JSON. */
  read(response: Response, accept?: string, signal?: AbortSignal): Promise<unknown>;
}
/** Reads `Retry-After`, which holds seconds or a date. Returns at least 1, so that no loop spins. */
export declare function retryAfterSeconds({ headers }: Response): number;
export declare function pause(seconds: number, signal?: AbortSignal | null): Promise<void>;
