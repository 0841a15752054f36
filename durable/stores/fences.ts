import { Problem } from "../../src/util/problem.ts";

/** Goes with each write of a pass. A pass that a restart has replaced holds a lower number, and is refused. */
export interface Fence {
  readonly phase: string;
  readonly number: number;
}

export function fencedOut(): Problem {
  return new Problem(
    409,
    "pass_replaced",
    "A later pass over this phase has begun, and carries on from here.",
  );
}
