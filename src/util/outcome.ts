/** An error loses its class on the way out of a Durable Object, so a refusal crosses as a value. */
import { isProblem, type ProblemData, problemData, problemFrom } from "./problem.ts";

export type Outcome<Value> = { readonly value: Value } | { readonly problem: ProblemData };

export function attempt<Value>(work: () => Value): Outcome<Value> {
  try {
    return { value: work() };
  } catch (error) {
    return refused(error);
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ("problem" in outcome) throw problemFrom(outcome.problem);
  return outcome.value;
}

export function attemptAsync<Value>(work: () => Promise<Value>): Promise<Outcome<Value>> {
  return Promise.resolve()
    .then(work)
    .then((value) => ({ value }), refused);
}

/** Any other error is a bug, and is thrown on. */
function refused(error: unknown): { readonly problem: ProblemData } {
  if (isProblem(error)) return { problem: problemData(error) };
  throw error;
}
