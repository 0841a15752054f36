/** The ways in which a call fails. */

/** The service refused the request, and said why. */
export class ProblemError extends Error {
  override readonly name = "ProblemError";

  constructor(
    readonly status: number,
    /** A stable code, for programs. */
    readonly code: string,
    /** The cause and the remedy, for people. It is also the `message`. */
    readonly detail: string,
    /** Identifies the request in the service's log. */
    readonly requestId?: string,
    /** Set for a pause that the client did not wait out, whether the service asked for it or its git host. */
    readonly retryAfterSeconds?: number,
  ) {
    super(detail);
  }
}

/** No complete response came, or it was not Branchyard's. The request may or may not have taken effect. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  /** The HTTP status, when a response came that is not Branchyard's. */
  readonly status?: number;

  constructor(message?: string, options?: { cause?: unknown; status?: number }) {
    super(message, options);
    this.status = options?.status;
  }
}

/** An address, a token or a name that no request could carry. Nothing was sent. */
export class ArgumentError extends Error {
  override readonly name = "ArgumentError";
}
