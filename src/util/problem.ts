export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 422 | 429 | 500 | 502;

/** A problem as plain data, for storing it or sending it to a client. */
export interface ProblemData {
  readonly status: ProblemStatus;
  /** A stable name for programs to match on. */
  readonly code: string;
  /** The cause and the remedy, for people. It never holds a secret. */
  readonly detail: string;
}

/**
 * An expected failure, which the API turns into `application/problem+json`. Any other error is a bug.
 *
 * A problem that a Durable Object throws reaches the caller with its name, message and fields, but without its
 * class. So this class has no methods, and `isProblem` takes the place of `instanceof`.
 */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly status: ProblemStatus,
    readonly code: string,
    detail: string,
    /** How long the caller should wait before it tries again. */
    readonly retryAfterSeconds?: number,
  ) {
    super(detail);
  }
}

export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "Problem";
}

const TRANSIENT_CODES =
  /^(git_host_(unreachable|timeout|error)|truncated_answer|not_a_git_host|corrupt_pack|forge_(unavailable|rate_limited)|too_many_questions|board_busy|pass_replaced)$/;

/** Whether a failure ends by itself. Any other lasts until a person acts. */
export function isTransient({ code }: Problem): boolean {
  return TRANSIENT_CODES.test(code);
}

/** For `promise.catch`: returns a problem as a value, and throws any other error again. */
export function keepProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  throw error;
}

export function problemData({ status, code, message }: Problem): ProblemData {
  return { status, code, detail: message };
}

export function problemFrom({ status, code, detail }: ProblemData): Problem {
  return new Problem(status, code, detail);
}

/** The problem that a client is shown in place of a bug. */
export function internalError(): Problem {
  const detail =
    "Branchyard failed unexpectedly. Try again; if it fails again, the service's log says where.";
  return new Problem(500, "internal_error", detail);
}
