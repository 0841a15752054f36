export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 422 | 429 | 500 | 502;

/** A refusal as plain data, which is how it crosses a Durable Object boundary. */
export interface ProblemData {
  readonly status: ProblemStatus;
  /** Stable, for programs. */
  readonly code: string;
  /** The cause and the remedy, for people. Never holds a secret. */
  readonly detail: string;
}

/** An expected failure. The API turns it into `application/problem+json`; any other error is a bug. */
export class Problem extends Error {
  constructor(
    readonly status: ProblemStatus,
    readonly code: string,
    detail: string,
  ) {
    super(detail);
  }

  static from({ status, code, detail }: ProblemData): Problem {
    return new Problem(status, code, detail);
  }

  get data(): ProblemData {
    return { status: this.status, code: this.code, detail: this.message };
  }
}

/** What a caller hears of a bug. */
export function internalError(): Problem {
  const detail =
    "Branchyard failed unexpectedly. Try again; if it fails again, the service's log says where.";
  return new Problem(500, "internal_error", detail);
}
