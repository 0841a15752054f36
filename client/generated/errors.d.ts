// Written by `npm run generate`. Do not edit.

/** The ways in which a call fails. */
/** The service refused the request, and said why. */
export declare class ProblemError extends Error {
  readonly status: number;
  /** A stable code, for programs. */
  readonly code: string;
  /** The cause and the remedy, for people. It is also the `message`. */
  readonly detail: string;
  /** Identifies the request in the service's log. */
  readonly requestId?: string | undefined;
  /** Set for a pause that the client did not wait out, whether the service asked for it or its git host. */
  readonly retryAfterSeconds?: number | undefined;
  readonly name = "ProblemError";
  constructor(
    status: number,
    /** A stable code, for programs. */
    code: string,
    /** The cause and the remedy, for people. It is also the `message`. */
    detail: string,
    /** Identifies the request in the service's log. */
    requestId?: string | undefined,
    /** Set for a pause that the client did not wait out, whether the service asked for it or its git host. */
    retryAfterSeconds?: number | undefined,
  );
}
/** No complete response came, or it was not Branchyard's. The request may or may not have taken effect. */
export declare class ConnectionError extends Error {
  readonly name = "ConnectionError";
  /** The HTTP status, when a response came that is not Branchyard's. */
  readonly status?: number;
  constructor(
    message?: string,
    options?: {
      cause?: unknown;
      status?: number;
    },
  );
}
/** An address, a token or a name that no request could carry. Nothing was sent. */
export declare class ArgumentError extends Error {
  readonly name = "ArgumentError";
}
