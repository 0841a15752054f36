/** Synchronous work that yields wherever other work may go ahead of it. */
export type Steps<Result> = Generator<undefined, Result>;

/** Takes all the steps with no pause. */
export function withoutPause<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
