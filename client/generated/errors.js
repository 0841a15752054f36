// Written by `npm run generate`. Do not edit.

/** The ways in which a call fails. */
/** The service refused the request, and said why. */
export class ProblemError extends Error {
  status;
  code;
  detail;
  requestId;
  retryAfterSeconds;
  name = "ProblemError";
  constructor(
    status,
    /** A stable code, for programs. */
    code,
    /** The cause and the remedy, for people. It is also the `message`. */
    detail,
    /** Identifies the request in the service's log. */
    requestId,
    /** Set for a pause that the client did not wait out, whether the service asked for it or its git host. */
    retryAfterSeconds,
  ) {
    super(detail);
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.requestId = requestId;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}
/** No complete response came, or it was not Branchyard's. The request may or may not have taken effect. */
export class ConnectionError extends Error {
  name = "ConnectionError";
  /** The HTTP status, when a response came that is not Branchyard's. */
  status;
  constructor(message, options) {
    super(message, options);
    this.status = options?.status;
  }
}
/** An address, a token or a name that no request could carry. Nothing was sent. */
export class ArgumentError extends Error {
  name = "ArgumentError";
}
